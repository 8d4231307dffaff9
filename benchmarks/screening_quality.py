"""How well screening labels and flags: `python -m benchmarks.screening_quality [PART]...`."""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy import signal

from benchmarks import harness
from benchmarks.harness import CURATOR, PEERS, report, scratch
from benchmarks.screening_audio import AUDIO, mixed, practice_wavs, rows, unheard
from curator.audio.decode import decode_blocks
from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from curator.screening.inspection import screen_sound
from curator.screening.results import Screening
from training.recordings import Row, split


def _measured(samples: Floats) -> Screening:
    return screen_sound([(samples * 0.02).astype(np.float32)])


def _flagged(kind: str, clips: Iterable[Floats]) -> list[bool]:
    return [any(flag.kind == kind for flag in _measured(clip).flags) for clip in clips]


def _share(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)} ({np.mean(hits):.1%})"


def _scores(chosen: list[Row]) -> dict[str, float]:
    with scratch() as folder:
        with (folder / "manifest.csv").open("w", encoding="utf-8", newline="") as manifest:
            writer = csv.DictWriter(manifest, list(chosen[0]))
            writer.writeheader()
            writer.writerows(row | {"path": AUDIO / row["path"]} for row in chosen)
        scorer = sys.executable, PEERS / "score_screen.py", "--audio", folder, "--seed"
        seeds = [json.loads(harness.measure(*scorer, n, "--", *CURATOR, "inspect", "--json").out) for n in range(3)]
    return {kind: float(np.mean([seed[kind] for seed in seeds])) for kind in seeds[0]}


def timeline() -> None:
    for kind, share in _scores(rows()).items():
        target, met = ("at least 0.93", share >= 0.93) if kind == "whisper" else ("at most 0.02", share <= 0.02)
        report(f"Real {kind} called whisper", f"{share:.3f}", target, met)


def held_out() -> None:
    closed = [row for row in rows() if row["kind"] == "sound" and row["open"] != "yes"]
    for name, chosen in (("Held-out open", split(rows())[1]), ("Never trainable", closed)):
        for kind, share in _scores(chosen).items():
            report(f"{name} {kind} called whisper", f"{share:.3f}", "at most 0.02", share <= 0.02)


def _audible_whisper(path: Path) -> float:
    """Return the share of the loud tenths of a second that are called whisper."""
    samples = np.concatenate(list(decode_blocks(path)))
    level = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600).std(axis=1)
    called = np.zeros(len(level), bool)
    for span in screen_sound([samples]).spans:
        called[round(span.start * 10) : round(span.end * 10)] = span.label == "whisper"
    return float(called[level > np.percentile(level, 95) * 10 ** (-15 / 20)].mean())


def languages() -> None:
    found = defaultdict(list)
    for path in practice_wavs():
        found[path.stem.split("-")[0]].append(_audible_whisper(path))
    shares = {language: 100 * np.mean(each) for language, each in found.items()}
    figure = ", ".join(f"{language} {share:.1f}%" for language, share in shares.items())
    report("Simulated whisper found", figure, "within 10 points", max(shares.values()) - min(shares.values()) <= 10)


def music() -> None:
    whispers = list(unheard("whisper", 10).values())
    hits = _flagged("music", (mixed(voice, tune, 15) for voice in whispers for tune in unheard("music").values()))
    report("Held-out music 15 dB under real whisper flagged", _share(hits), "at least 90%", bool(np.mean(hits) >= 0.9))
    sounds = unheard("sound").values()
    clean = {
        "real whisper": whispers,
        "voiced speech": [*unheard("voiced", 10).values(), *unheard("speech").values()],
        "whisper over a sound": (mixed(whispers[n % len(whispers)], sound, 15) for n, sound in enumerate(sounds)),
    }
    alarms = {name: _flagged("music", clips) for name, clips in clean.items()}
    for name, each in alarms.items():
        report(f"Music flag on {name}", _share(each))
    pooled = [alarm for each in alarms.values() for alarm in each]
    report("Music flag on all clips without music", _share(pooled), "at most 5%", bool(np.mean(pooled) <= 0.05))


def faults() -> None:
    voices = [*unheard("whisper", 17).values(), *unheard("voiced", 17).values()]
    pink = signal.lfilter([1], [1, -0.9], np.random.default_rng(0).standard_normal(60 * RATE)).astype(np.float32)
    telephone = signal.ellip(8, 0.5, 70, 3600, fs=RATE, output="sos")
    spoilers = {
        "noise": lambda voice: mixed(voice, pink, 3),
        "clipping": lambda voice: voice.clip(*np.percentile(voice, [1, 99])),
        "narrow_bandwidth": lambda voice: signal.sosfilt(telephone, voice),
        "loop": lambda voice: np.r_[voice, voice[123:], voice],
    }
    practice = [{flag.kind for flag in screen_sound(decode_blocks(path)).flags} for path in practice_wavs()]
    for kind, spoil in spoilers.items():
        hits, alarms = _flagged(kind, map(spoil, voices)), _flagged(kind, voices)
        unspoiled = _share([kind in kinds for kinds in practice])
        report(f"Flag {kind}", f"planted {_share(hits)}; as recorded {_share(alarms)}; practice corpus {unspoiled}")


PARTS = {part.__name__: part for part in (timeline, held_out, languages, music, faults)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
