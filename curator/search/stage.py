"""`search`: fill the catalog with candidates, or say what that would take."""

from collections.abc import Iterable
from dataclasses import dataclass

from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.rules.languages import language_codes
from curator.search.channels import channel_queries
from curator.search.plan import Search, calls_needed, days_needed, load_searches
from curator.search.queries import Query, queries_for
from curator.search.run import SearchResult, SearchRun
from curator.youtube.key import KEY_VARIABLE, api_key
from curator.youtube.quota import Meter

KEYLESS = (
    f"{KEY_VARIABLE} is not set, so the search goes through yt-dlp and cities are ignored. "
    "Each licence is confirmed when its video is fetched, before any download."
)


@dataclass(frozen=True)
class SearchPreview:
    searches: list[Search]
    uses_quota: bool
    calls: tuple[int, int]  # the fewest and the most
    days: tuple[int | None, int | None]  # of quota; None where the daily quota is zero
    calls_left_today: int
    calls_a_day: int


def search(
    project: ProjectFolder,
    languages: Iterable[str] = (),
    channel: str | None = None,
    *,
    limit: int | None = None,
    again: bool = False,
    reporter: Reporter = SILENT,
) -> SearchResult:
    """Go on with the plan for these languages, or for all, or list one channel. `limit` counts search calls."""
    key = api_key()
    queries = _queries(project, languages, channel, key, reporter)
    with project.exclusive("search"):
        run = SearchRun(project, queries, limit, reporter, again=again)
        if key:
            run.through_api(key)
        else:
            run.through_pages()
    run.result.queries_left = sum(each.is_open for each in run.planned)
    return run.result


def preview_search(
    project: ProjectFolder,
    languages: Iterable[str] = (),
    channel: str | None = None,
    *,
    again: bool = False,
    reporter: Reporter = SILENT,
) -> SearchPreview:
    """Return the plan that `search` would go on with, and its cost."""
    key, meter = api_key(), Meter(project)
    queries = _queries(project, languages, channel, key, reporter)
    with project.reading() as db:
        planned = load_searches(db, queries, again=again)
    left, a_day = meter.left("search"), meter.limits["search"]
    fewest, most = calls_needed(planned) if key else (0, 0)
    days = days_needed(fewest, left, a_day), days_needed(most, left, a_day)
    return SearchPreview(planned, bool(key), (fewest, most), days, left, a_day)


def _queries(
    project: ProjectFolder, languages: Iterable[str], channel: str | None, key: str | None, reporter: Reporter
) -> list[Query]:
    known = project.settings.languages
    codes = list(language_codes(languages, known))
    if not key:
        reporter.note(KEYLESS)
    if channel is not None:
        return channel_queries(project, channel, codes, key)
    return [query for code in codes or known for query in queries_for(code, known[code], "api" if key else "page")]
