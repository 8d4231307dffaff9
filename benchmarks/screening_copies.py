"""Are re-uploads linked, and nothing else? `python -m benchmarks.screening_copies`."""

import json
import os
import time
from itertools import cycle
from pathlib import Path

import ffmpeg
import numpy as np

from benchmarks.harness import CURATOR, measure, report, scratch
from benchmarks.screening_audio import AUDIO, mixed, practice_wavs, unheard
from curator.audio import wav
from curator.audio.decode import decode_blocks
from curator.audio.fingerprint import PITCHES, fingerprints_at
from curator.rules.spans import RATE

CODECS = (
    (".m4a", {"acodec": "aac", "b:a": "48k", "aac_coder": "fast"}),
    (".opus", {"acodec": "libopus", "b:a": "24k", "compression_level": 0}),
    (".mp3", {"acodec": "libmp3lame", "b:a": "32k", "compression_level": 9}),
)
REAL_WHISPER = ("s05-en", "s05-hi", "s09-zh")
SPEEDS = (0.94, 1.05, 0.97, 1.06, 0.95, 1.01, 1.03)
CHANGES = {
    "at the same speed": lambda _: "anull",
    "resampled to another speed": lambda speed: f"aresample={RATE},asetrate={round(RATE * speed)},aresample={RATE}",
    "at another tempo, with the pitch kept": lambda speed: f"atempo={speed}",
}


def _reuploads(folder: Path, originals: list[Path]) -> None:
    rng = np.random.default_rng(0)
    for original, (suffix, options), speed in zip(originals, cycle(CODECS), cycle(SPEEDS)):
        for kind, change in enumerate(CHANGES.values()):
            cut = ffmpeg.input(str(original), ss=rng.uniform(0, 30), t=45)
            copy = folder / f"{original.stem}.again{kind}{suffix}"
            cut.output(str(copy), af=f"volume=-9dB,{change(speed)}", **options).run(quiet=True)


def _same_backing(folder: Path, originals: list[Path]) -> None:
    """Write different people over one track, in step, after the same 20 s of it alone."""
    tune = np.resize(next(iter(unheard("music").values())), 200 * RATE)
    for original in originals:
        voice = np.concatenate([np.zeros(20 * RATE, np.float32), *decode_blocks(original)])
        sound = mixed(voice, tune, 10)
        wav.write_blocks(folder / f"{original.stem}.wav", [(sound * 20_000 / np.abs(sound).max()).astype(np.int16)])


def _links(project: Path, files: list[Path]) -> set[frozenset[str]]:
    measure(*CURATOR, "init", project)
    measure(*CURATOR, "-C", project, "add", *files, "--language", "en", "--license", "CC-BY-4.0")
    clips = [json.loads(line) for line in measure(*CURATOR, "-C", project, "screen", "--json").out.splitlines()]
    names = {clip["id"]: clip["name"] for clip in clips}
    return {frozenset((clip["name"], names[other])) for clip in clips for other in clip["copies"]}


def main() -> None:
    os.environ["CURATOR_SKIP_CHECKS"] = "language,voice"
    originals = [*practice_wavs(), *(AUDIO / "whisper" / f"{name}.opus" for name in REAL_WHISPER)]
    with scratch() as folder:
        _reuploads(folder, originals)
        links = _links(folder / "project", [*originals, *folder.glob("*.again*")])
    true = [link for link in links if len({name.split(".")[0] for name in link}) == 1]
    with_original = [name for link in true for name in link if sum(".again" in name for name in link) == 1]
    for kind, change in enumerate(CHANGES):
        linked = sum(f".again{kind}" in name for name in with_original)
        figure = f"{linked} of {len(originals)}"
        report(f"Re-uploads linked, {change}", figure, "at least 98%", linked >= 0.98 * len(originals))
    false = sorted(sorted(link) for link in links.difference(true))
    report("False links", f"{len(false)} {false or ''}", "none", not false)
    with scratch() as folder:
        _same_backing(folder, originals[:48:4])
        links = _links(folder / "project", list(folder.glob("*.wav")))
    report("Links among 12 people with one intro and one backing track", str(len(links)), "none", not links)
    started, wavs = time.process_time(), practice_wavs()[:10]
    seconds = sum(fingerprints_at(PITCHES, path)[0].samples for path in wavs) / RATE
    cost = 1000 * (time.process_time() - started) / seconds
    report("Fingerprints at every pitch, spectrum included", f"{cost:.2f} ms a second", "under 0.5", cost < 0.5)


if __name__ == "__main__":
    main()
