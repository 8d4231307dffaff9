"""Are re-uploads linked, and nothing else? `python -m benchmarks.screening_copies`."""

import json
from pathlib import Path

import ffmpeg
import numpy as np

from benchmarks.harness import CURATOR, measure, report, scratch
from benchmarks.screening_audio import AUDIO, mixed, practice_wavs, unheard
from curator.audio import wav
from curator.audio.decode import decode_blocks
from curator.rules.spans import RATE

CODECS = (
    (".m4a", {"acodec": "aac", "b:a": "48k", "aac_coder": "fast"}),
    (".opus", {"acodec": "libopus", "b:a": "24k", "compression_level": 0}),
    (".mp3", {"acodec": "libmp3lame", "b:a": "32k", "compression_level": 9}),
)
REAL_WHISPER = ("s05-en", "s05-hi", "s09-zh")


def _reuploads(folder: Path, originals: list[Path]) -> None:
    rng = np.random.default_rng(0)
    for number, original in enumerate(originals):
        suffix, options = CODECS[number % len(CODECS)]
        cut = ffmpeg.input(str(original), ss=rng.uniform(0, 30))
        cut.output(str(folder / f"{original.stem}.again{suffix}"), af="volume=-9dB", **options).run(quiet=True)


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
    originals = [*practice_wavs(), *(AUDIO / "whisper" / f"{name}.opus" for name in REAL_WHISPER)]
    with scratch() as folder:
        _reuploads(folder, originals)
        links = _links(folder / "project", [*originals, *folder.glob("*.again.*")])
    true = [link for link in links if len({name.split(".")[0] for name in link}) == 1]
    report("Re-uploads linked", f"{len(true)} of {len(originals)}", "at least 98%", len(true) >= 0.98 * len(originals))
    false = sorted(sorted(link) for link in links.difference(true))
    report("False links", f"{len(false)} {false or ''}", "none", not false)
    with scratch() as folder:
        _same_backing(folder, originals[:48:4])
        links = _links(folder / "project", list(folder.glob("*.wav")))
    report("Links among 12 people with one intro and one backing track", str(len(links)), "none", not links)


if __name__ == "__main__":
    main()
