"""Measure files that belong to no project."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.audio.decode import decode_blocks
from curator.errors import CuratorError
from curator.progress import Failures, track
from curator.screening.measure import measure
from curator.screening.measurements import Measurements
from curator.workers import each_finished, pool


def inspect_files(
    files: Sequence[str], pictures: Sequence[Path | None], failures: Failures
) -> list[Measurements | None]:
    """Return each file's measurements, or None for one that failed, and draw the pictures that are asked for."""
    found: list[Measurements | None] = [None] * len(files)
    jobs = [(index, Path(file), picture) for index, (file, picture) in enumerate(zip(files, pictures, strict=True))]
    with pool() as executor:
        for (index, _, _), outcome in track(each_finished(executor, _inspect, jobs), "Inspecting", len(jobs)):
            if isinstance(outcome, CuratorError):
                failures.add(files[index], outcome)
            else:
                found[index] = outcome
    return found


def _inspect(job: tuple[int, Path, Path | None]) -> Measurements:
    _, path, picture = job
    measured, _ = measure(decode_blocks(path))
    if picture:
        from curator.screening.picture import draw

        draw(path, measured, picture)
    return measured


def picture_paths(files: Sequence[str], folder: Path) -> Iterator[Path]:
    """Name a picture for each file, numbering namesakes so that none replaces another."""
    taken: dict[str, int] = {}
    for file in files:
        stem = Path(file).stem
        count = taken[stem.casefold()] = taken.get(stem.casefold(), 0) + 1
        yield folder / f"{stem}.screening{count if count > 1 else ''}.png"
