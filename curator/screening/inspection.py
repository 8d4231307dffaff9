"""Screen files that belong to no project."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curator.audio.decode import decode_blocks
from curator.audio.spectrum import Floats
from curator.errors import CuratorError
from curator.reporting import SILENT, Failure, Reporter
from curator.screening.analyses import ANALYSES
from curator.screening.checks import WITHOUT_A_MODEL, Models, analyse, summarise
from curator.screening.pool import analysis_pool
from curator.screening.recording import spooled
from curator.screening.results import Screening
from curator.workers import each_finished


@dataclass(frozen=True)
class Inspected:
    screenings: tuple[Screening | None, ...]  # one for each file; None for one that failed
    failures: tuple[Failure, ...]


@dataclass(frozen=True, eq=False)
class _Job:
    file: str
    picture: Path | None
    models: Mapping[str, Any]


def inspect_files(files: Sequence[str], pictures: Sequence[Path | None] = (), reporter: Reporter = SILENT) -> Inspected:
    """Screen each file, and draw it if a picture is named for it."""
    models = Models(reporter)
    models.find(ANALYSES)
    jobs = [_Job(*given, models.found) for given in zip(files, pictures or [None] * len(files), strict=True)]
    found, failures = {}, []
    with analysis_pool(len(jobs), None, reporter) as executor:
        for job, outcome in reporter.track(each_finished(executor, _inspect, jobs), "Inspecting", len(jobs)):
            if isinstance(outcome, CuratorError):
                reporter.failure(job.file, outcome)
                failures.append(Failure(job.file, str(outcome)))
            else:
                found[job] = outcome
    return Inspected(tuple(map(found.get, jobs)), tuple(failures))


def screen_sound(blocks: Iterable[Floats], models: Mapping[str, Any] | None = None) -> Screening:
    """Screen 16 kHz mono sound in this process: by default, with the analyses that need no model."""
    with spooled(blocks) as recording:
        return summarise(analyse(recording, models or dict.fromkeys(WITHOUT_A_MODEL), {}))


def _inspect(job: _Job) -> Screening:
    screening = screen_sound(decode_blocks(Path(job.file)), job.models)
    if job.picture:
        from curator.screening.picture import draw

        draw(Path(job.file), screening, job.picture)
    return screening


def picture_paths(files: Sequence[str], folder: Path) -> Iterator[Path]:
    """Name a picture for each file, numbering namesakes so that none replaces another."""
    taken: dict[str, int] = {}
    for file in files:
        stem = Path(file).stem
        count = taken[stem.casefold()] = taken.get(stem.casefold(), 0) + 1
        yield folder / f"{stem}.screening{count if count > 1 else ''}.png"
