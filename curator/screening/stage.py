"""Screen the clips of a project. Workers measure; only this process writes the catalog."""

import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Row

from curator.catalog import copies, screenings
from curator.errors import CuratorError
from curator.progress import Failures, track
from curator.project import ProjectFolder
from curator.screening.measurements import DETECTOR_VERSION, Measurements

SAVE_EVERY_SECONDS = 2  # one clip's landmarks touch most pages of the index, so several share a transaction

Finished = tuple[Row[Any], Measurements, bytes]  # a clip, its measurements and its fingerprint


def screen_missing(
    project: ProjectFolder, clip_ids: Iterable[str] | None = None, scheduler: str | None = None
) -> Failures:
    """Screen those of the clips, or of all, that need it. One that fails is named, and the rest are done."""
    with project.reading() as db:
        waiting = screenings.unscreened(db, DETECTOR_VERSION)
    if clip_ids is not None:
        wanted = set(clip_ids)
        waiting = [clip for clip in waiting if clip.id in wanted]
    return _screen(project, waiting, scheduler) if waiting else Failures()


def _screen(project: ProjectFolder, clips: list[Row[Any]], scheduler: str | None) -> Failures:
    from curator.screening.measure import measure_working_copy
    from curator.workers import each_finished, pool

    failures = Failures()
    longest_first = sorted(clips, key=lambda clip: -clip.samples)  # so that no core is left with a long one at the end
    jobs = {(project.store.path(clip.id), clip.sha256): clip for clip in longest_first}
    unsaved: list[Finished] = []
    save_at = 0.0
    with pool(scheduler) as executor:
        for job, outcome in track(each_finished(executor, measure_working_copy, jobs), "Screening", len(jobs)):
            if isinstance(outcome, CuratorError):
                failures.add(jobs[job].name, outcome)
            else:
                unsaved.append((jobs[job], *outcome))
            if time.monotonic() >= save_at:
                _save(project, unsaved)
                unsaved, save_at = [], time.monotonic() + SAVE_EVERY_SECONDS
    _save(project, unsaved)
    return failures


def _save(project: ProjectFolder, finished: list[Finished]) -> None:
    from curator.screening.copies import Screened, link

    with project.writing() as db:
        copies.hold_index_in_memory(db)
        for clip, measured, fingerprint in finished:
            if screenings.has_audio(db, clip.id, clip.sha256):  # it may have been withdrawn meanwhile
                link(db, Screened(clip.id, measured, fingerprint))
                text = measured.model_dump_json()
                screenings.save_screening(db, clip.id, clip.sha256, measured.detector, measured.whisper_seconds, text)
