"""Does linking slow down as the index fills? `python -m benchmarks.screening_copies_scale [HOURS]`.

The clips are three minutes of simulated whisper, each spliced afresh from pieces of 0.1 to 0.3 s, so
that no two share a stretch while their landmarks stay as common as real ones.
"""

import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np

from benchmarks.harness import report, scratch
from benchmarks.screening_audio import practice_wavs
from curator.audio import wav
from curator.audio.fingerprint import PITCHES, Fingerprinter
from curator.audio.spectrum import HOP, Floats, spectrogram
from curator.catalog import clips, copies, sources
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.screening.analyses.whisper import Timeline
from curator.screening.linking import link
from curator.screening.results import Screening
from curator.screening.stored import save_screening

SECONDS = 180
FRAMES = SECONDS * RATE // HOP
COPIES = 200


def _spliced(spectrum: Floats) -> Iterator[Floats]:
    for seed in count():
        rng = np.random.default_rng(seed)
        starts, lengths = rng.integers(0, len(spectrum) - 15, FRAMES // 5), rng.integers(5, 16, FRAMES // 5)
        yield spectrum[np.concatenate([*map(np.arange, starts, starts + lengths)])[:FRAMES]]


def _link(project: ProjectFolder, name: str, spectrum: Floats) -> tuple[float, int]:
    """Return the CPU seconds that linking a new clip takes, and how many links are stored by then."""
    fingerprinter, samples = Fingerprinter(PITCHES), len(spectrum) * HOP
    fingerprinter.add(spectrum)
    fingerprints, seconds = [*map(bytes, fingerprinter.finish(samples))], samples / RATE
    with project.writing() as db:
        clip_id = clips.create_clip(db, sources.save_source(db, f"file:{name}", name), "en", None, None)
        clips.update_clip(db, clip_id, samples=samples, sha256=name)
        clip = clips.get_clip(db, clip_id)
    started = time.process_time()
    link(project, clip, Timeline(seconds=seconds), fingerprints)
    took = time.process_time() - started
    with project.writing() as db:
        save_screening(db, clip, Screening(seconds=seconds, whisper_seconds=0))
        return took, len(copies.stored_overlaps(db))


def _report(name: str, runs: list[tuple[float, int]]) -> None:
    tenth = len(runs) // 10
    first, last = (1000 * np.mean([took for took, _ in part]) / SECONDS for part in (runs[:tenth], runs[-tenth:]))
    figure = f"{first:.2f} ms a second in the first tenth, {last:.2f} in the last; {runs[-1][1]} links stored"
    report(f"Linking {name}", figure, "under 0.3 in the last", bool(last < 0.3))


def _spectrum(path: Path) -> Floats:
    return spectrogram(wav.read_span(path, 0, 90 * RATE) * np.float32(1 / wav.FULL_SCALE))


def main(hours: float = 100) -> None:
    spliced = _spliced(np.concatenate([_spectrum(path) for path in practice_wavs()]))
    with scratch() as folder:
        project, different = ProjectFolder.create(folder / "different"), islice(spliced, round(hours * 3600 / SECONDS))
        _report(f"{hours:g} h", [_link(project, str(number), each) for number, each in enumerate(different)])
        project, once = ProjectFolder.create(folder / "copies"), next(spliced)
        _report(f"{COPIES} copies", [_link(project, str(number), once[number:]) for number in range(COPIES)])


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
