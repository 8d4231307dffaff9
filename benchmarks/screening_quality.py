"""How well screening labels and flags: `python -m benchmarks.screening_quality [PART]...`."""

import csv
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
from scipy import signal

from benchmarks import harness
from benchmarks.harness import CURATOR, PEERS, report, scratch
from benchmarks.screening_audio import AUDIO, mixed, practice_wavs, rows, unheard
from curator.audio.decode import decode_blocks
from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from curator.screening.measure import Measured, measure
from curator.screening.results import Stretch
from training.recordings import Row, split

TRIGGERS = ("smacking", "clicking", "chewing", "typing", "keyboard", "pages", "paper", "brush", "slime", "light-rain")


def _measured(samples: Floats) -> Measured:
    return measure([(samples * 0.02).astype(np.float32)])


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


def _covered(stretches: Iterable[Stretch], start: float, end: float) -> float:
    return sum(max(0, min(end, each.end) - max(start, each.start)) for each in stretches) / (end - start)


def asmr() -> None:
    scores = json.loads(harness.measure(sys.executable, PEERS / "score_asmr.py", AUDIO / "asmr").out)
    found = scores["words_found"]
    report("Words of real ASMR found", f"{found:.3f} {scores['each']}", "at least 0.9", found >= 0.9)


def timeline() -> None:
    for kind, share in _scores(rows()).items():
        target, met = ("at least 0.95", share >= 0.95) if kind == "whisper" else ("at most 0.02", share <= 0.02)
        report(f"Real {kind} called whisper", f"{share:.3f}", target, met)


def held_out() -> None:
    closed = [row for row in rows() if row["kind"] == "sound" and row["open"] != "yes"]
    for name, chosen in (("Held-out open", split(rows())[1]), ("Never trainable", closed)):
        for kind, share in _scores(chosen).items():
            report(f"{name} {kind} called whisper", f"{share:.3f}", "at most 0.02", share <= 0.02)


def _audible_whisper(samples: Floats, heard: Floats) -> float:
    """Return the share of the samples' loud tenths of a second that are called whisper in what is heard."""
    level = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600).std(axis=1)
    called = np.zeros(len(level), bool)
    for span in _measured(heard / heard.std()).spans:
        called[round(span.start * 10) : round(span.end * 10)] = span.label == "whisper"
    return float(called[level > np.percentile(level, 95) * 10 ** (-15 / 20)].mean())


def triggers() -> None:
    sounds = [sound for name, sound in unheard("sound").items() if Path(name).stem.endswith(TRIGGERS)]
    whispers = unheard("whisper", 10, 20).values()
    shares = [_audible_whisper(voice, mixed(voice, sound, -3)) for voice in whispers for sound in sounds]
    report("Real whisper found under a real trigger sound 3 dB louder", f"{np.mean(shares):.3f} in {len(shares)} clips")


def slips() -> None:
    """Put a person's loudest two seconds of voice into their own whisper."""
    whispers, missed = unheard("whisper", 5, 10), []
    for name, voice in unheard("voiced", 2).items():
        if (whisper := whispers.get(name.replace("voiced", "whisper"))) is not None:
            slip = max((voice[at:][: 2 * RATE] for at in range(0, len(voice) - 2 * RATE, RATE // 4)), key=np.std)
            spans = _measured(np.r_[whisper, slip / slip.std(), whisper]).spans
            start = len(whisper) / RATE
            missed.append(_covered((span for span in spans if span.label == "whisper"), start, start + 2))
    report("Two seconds of voice amid whisper called whisper", f"{np.mean(missed):.3f} over {len(missed)} people")


def languages() -> None:
    found = defaultdict(list)
    for path in practice_wavs():
        samples = np.concatenate(list(decode_blocks(path)))
        found[path.stem.split("-")[0]].append(_audible_whisper(samples, samples))
    shares = {language: 100 * np.mean(each) for language, each in found.items()}
    figure = ", ".join(f"{language} {share:.1f}%" for language, share in shares.items())
    report("Simulated whisper found", figure, "within 10 points", max(shares.values()) - min(shares.values()) <= 10)


def beds() -> None:
    """Lay ten seconds of held-out music under the middle of real whisper."""
    tunes, whispers = unheard("music").values(), unheard("whisper", 10, 26).values()
    for decibels in (10, 20):
        found, spilled = [], []
        for number, (voice, tune) in enumerate(product(whispers, tunes)):
            clip, start = np.resize(voice, 26 * RATE), number % 4 * 8 * RATE
            bed = tune[start : start + 10 * RATE]
            clip[8 * RATE : 18 * RATE] += bed / bed.std() * 10 ** (-decibels / 20)
            flags = [flag for flag in _measured(clip).flags if flag.kind == "music"]
            found.append(_covered(flags, 8, 18))
            spilled.append(26 * _covered(flags, 0, 26) - 10 * found[-1])
        figure = f"{np.mean(found):.3f} of its time, and {np.mean(spilled):.1f} s beside it, in {len(found)} clips"
        report(f"Music {decibels} dB under real whisper flagged", figure)


def false_music() -> None:
    whispers = list(unheard("whisper", 10).values())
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
    practice = [{flag.kind for flag in measure(decode_blocks(path)).flags} for path in practice_wavs()]
    for kind, spoil in spoilers.items():
        hits, alarms = _flagged(kind, map(spoil, voices)), _flagged(kind, voices)
        unspoiled = _share([kind in kinds for kinds in practice])
        report(f"Flag {kind}", f"planted {_share(hits)}; as recorded {_share(alarms)}; practice corpus {unspoiled}")


PARTS = {
    part.__name__: part for part in (asmr, timeline, held_out, triggers, slips, languages, beds, false_music, faults)
}

if __name__ == "__main__":
    os.environ["CURATOR_SKIP_CHECKS"] = "language,voice"
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
