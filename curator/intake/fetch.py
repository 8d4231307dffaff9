"""Download the candidates that searches found, and the working copies that were lost."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from curator.catalog import candidates
from curator.catalog.clips import clips_with_audio, find_clip, get_clip
from curator.errors import CuratorError
from curator.intake.downloads import Downloads, downloading
from curator.intake.order import FetchOrder
from curator.intake.remote import Target
from curator.intake.report import IntakeReport, IntakeResult
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.rules.consensus import State
from curator.rules.languages import language_codes
from curator.rules.records import Clip
from curator.text import counted
from curator.workers import thread_pool


def fetch(
    project: ProjectFolder,
    clips: Sequence[str] = (),
    *,
    languages: Iterable[str] = (),
    limit: int | None = None,
    retry: bool = False,
    cookies: Path | None = None,
    during_pause: Callable[[list[str]], object] | None = None,
    reporter: Reporter = SILENT,
) -> IntakeReport:
    """Fetch the named clips, or else the next `limit` in these languages; `retry` takes only those that failed.

    At a pause between two videos, `during_pause` gets the ids of the clips stored since its last call.
    """
    codes, report = set(language_codes(languages, project.settings.languages)), IntakeReport()
    # Two at once would double the pace.
    with project.exclusive("fetch"), downloading(project, cookies, report, reporter) as downloads:
        downloads.during_pause = during_pause
        if clips:
            _fetch_named(downloads, clips)
            return report
        _fetch_next(downloads, codes, limit, retry)
    with project.reading() as db:
        if left := candidates.count_candidates(db, codes):
            reporter.note(f"{counted(left, 'candidate')} left to fetch.")
    return report


def _fetch_named(downloads: Downloads, typed: Sequence[str]) -> None:
    with downloads.project.reading() as db:
        named = [get_clip(db, find_clip(db, each)) for each in typed]
    for clip in named:
        if clip.kind == "file":
            error = CuratorError("It was added from a file.", "To restore it, `curator add` that file again.")
            downloads.report.fail(clip.name, error, downloads.reporter)
    downloads.get_each([Target.of_clip(clip) for clip in named if clip.kind != "file"])


def _fetch_next(downloads: Downloads, languages: set[str], limit: int | None, retry: bool) -> None:
    project, batch, reporter = downloads.project, downloads.batch, downloads.reporter

    def in_languages(found: list[Clip]) -> list[Clip]:
        return [clip for clip in found if not languages or clip.language in languages]

    def not_postponed(found: list[Clip]) -> list[Clip]:
        return [clip for clip in found if not batch.is_postponed(clip.key)]

    with project.reading() as db:
        fetched = clips_with_audio(db)
        waiting = [] if limit == 0 else in_languages(candidates.unfetched(db, State.CANDIDATE))
        if retry:
            waiting = [clip for clip in waiting if batch.is_postponed(clip.key)]
            waiting += in_languages(candidates.unfetched(db, State.FAILED))
    lost = [] if retry else _lost(project, in_languages(fetched), reporter)
    postponed = batch.in_turn((clip for clip in lost + waiting if batch.is_postponed(clip.key)), lambda clip: clip.key)
    order = FetchOrder(not_postponed(waiting), fetched)
    downloads.on_failure = order.failed
    limit = len(waiting) if limit is None else min(limit, len(waiting))
    queue = _in_order(not_postponed(lost), order, postponed, limit, downloads)
    for clip in reporter.track(queue, "Fetching", len(lost) + limit):
        downloads.get(Target.of_clip(clip))
        if downloads.report.stopped_by:
            break


def _lost(project: ProjectFolder, fetched: list[Clip], reporter: Reporter) -> list[Clip]:
    """Return the clips whose working copy is missing or damaged, but for those that `clean` freed and still may."""
    needed = [clip for clip in fetched if not (clip.cleaned and clip.state == State.REJECTED)]
    checked = [clip for clip in needed if clip.can_be_fetched]
    with thread_pool() as threads:
        intact = reporter.track(threads.map(project.store.is_intact, checked), "Checking working copies", len(checked))
        return [clip for is_whole, clip in zip(intact, checked, strict=True) if not is_whole]


def _in_order(
    lost: list[Clip], order: FetchOrder, postponed: list[Clip], limit: int, downloads: Downloads
) -> Iterator[Clip]:
    """Yield the lost clips, and candidates until `limit` new ones are stored. A failure does not count."""
    results = downloads.report.results

    def wants_more() -> bool:
        if results[IntakeResult.NEW] + 1 >= limit:
            downloads.finish_conversion()  # the clip that is being converted may be the last
        return results[IntakeResult.NEW] < limit

    yield from lost
    while wants_more() and (clip := order.take()):
        yield clip
    yield from (clip for clip in postponed if clip.sha256 or wants_more())
