"""Download the candidates that searches found, and the working copies that were lost."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from curator.catalog import clips, intake
from curator.errors import CuratorError
from curator.intake.downloads import Downloads, downloading
from curator.intake.order import Clip, FetchOrder
from curator.intake.remote import Target
from curator.intake.report import Report, Result
from curator.intake.working_copies import is_intact
from curator.progress import say, track
from curator.project import ProjectFolder
from curator.rules.consensus import State
from curator.rules.languages import language_code
from curator.text import counted
from curator.workers import core_count


@dataclass(frozen=True)
class Wanted:
    clips: tuple[str, ...] = ()  # as typed; with any, the other fields do not apply
    languages: tuple[str, ...] = ()
    limit: int | None = None
    retry: bool = False


def fetch(project: ProjectFolder, wanted: Wanted, cookies: Path | None = None) -> Report:
    with project.exclusive("fetch"):  # two at once would double the pace
        return _fetch_named(project, wanted.clips, cookies) if wanted.clips else _fetch_next(project, wanted, cookies)


def _fetch_named(project: ProjectFolder, typed: tuple[str, ...], cookies: Path | None) -> Report:
    with project.reading() as db:
        named = [clips.get_clip(db, clips.find_clip(db, each)) for each in typed]
    report = Report()
    with downloading(project, report, cookies) as downloads:
        for clip in track(named, "Fetching", len(named)):
            if clip.kind == "file":
                error = CuratorError("It was added from a file.", "To restore it, `curator add` that file again.")
                report.failures.add(clip.name, error)
            elif not report.stopped_by:
                downloads.get(Target.of_clip(clip))
    return report


def _fetch_next(project: ProjectFolder, wanted: Wanted, cookies: Path | None) -> Report:
    languages = {language_code(each, project.settings.languages) for each in wanted.languages}

    def chosen(found: list[Clip]) -> list[Clip]:
        return [clip for clip in found if not languages or clip.language in languages]

    with project.reading() as db:
        fetched = intake.with_audio(db)
        candidates = chosen(intake.unfetched(db, State.FAILED if wanted.retry else State.CANDIDATE))
    lost = [] if wanted.retry else _lost(project, chosen(fetched))
    order, report = FetchOrder(candidates, fetched), Report()
    limit = len(candidates) if wanted.limit is None else min(wanted.limit, len(candidates))

    with downloading(project, report, cookies, lambda target: order.failed(target.clip_id)) as downloads:
        for clip in track(_turns(lost, order, limit, downloads), "Fetching", len(lost) + limit):
            downloads.get(Target.of_clip(clip))
            if report.stopped_by:
                break
    with project.reading() as db:
        if left := len(chosen(intake.unfetched(db, State.CANDIDATE))):
            say(f"{counted(left, 'candidate')} left to fetch.")
    return report


def _lost(project: ProjectFolder, fetched: list[Clip]) -> list[Clip]:
    """Return the clips whose working copy is missing or damaged, but for those that `clean` freed and still may."""
    needed = [clip for clip in fetched if not (clip.cleaned and clip.state == State.REJECTED)]
    checked = [clip for clip in needed if intake.can_be_fetched_again(clip)]
    threads = ThreadPoolExecutor(core_count())
    try:
        intact = track(threads.map(partial(is_intact, project), checked), "Checking working copies", len(checked))
        return [clip for is_whole, clip in zip(intact, checked, strict=True) if not is_whole]
    finally:
        threads.shutdown(cancel_futures=True)


def _turns(lost: list[Clip], order: FetchOrder, limit: int, downloads: Downloads) -> Iterator[Clip]:
    """Yield clips until `limit` new ones are stored. A failure does not count."""
    yield from lost
    results = downloads.report.results
    while True:
        if results[Result.NEW] + 1 >= limit:
            downloads.settle()  # the clip that is being converted may be the last
        if results[Result.NEW] >= limit or (clip := order.take()) is None:
            return
        yield clip
