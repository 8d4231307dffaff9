"""Carry out a search plan, through the API or through YouTube's own result pages."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from curator.catalog import searches
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import Failure, Reporter
from curator.rules.names import video_key
from curator.search import hits, refresh
from curator.search.plan import Search, SearchPlan, calls_needed, load_searches
from curator.search.queries import Query
from curator.text import counted
from curator.youtube.batch import Batch
from curator.youtube.errors import Gone, Inconclusive, QuotaSpent, Refused
from curator.youtube.quota import Meter
from curator.youtube.videos import Video

if TYPE_CHECKING:
    from curator.youtube.api import Api, SearchPage
    from curator.youtube.downloader import Downloader

RESULTS_A_PAGE = 50
KEYLESS_RESULTS = 100


@dataclass
class SearchResult:
    calls: int = 0
    candidates: int = 0
    people: int = 0
    filtered: Counter[str] = field(default_factory=Counter)  # by reason
    queries_left: int = 0
    failures: list[Failure] = field(default_factory=list)
    quota_spent: QuotaSpent | None = None
    stopped_by: CuratorError | None = None  # why the remaining pages were not read


class SearchRun:
    def __init__(
        self, project: ProjectFolder, queries: list[Query], limit: int | None, reporter: Reporter, *, again: bool
    ) -> None:
        self.result = SearchResult()
        self._project = project
        self._reporter = reporter
        self._batch = Batch(project)
        self._skipped: set[str] = set()
        self._limit = limit
        self._restarted: set[str] = set()
        with project.writing() as db:
            self.planned = load_searches(db, queries, again=again)
            for search in self.planned:
                if again and search.calls:
                    search.save(db)  # so that a run without `--again` goes on with them

    def through_api(self, key: str) -> None:
        from curator.youtube.api import Api

        with Api(self._project, key) as api:
            try:
                refresh.renew_due(self._project, api, self._reporter)
                most = min(calls_needed(self.planned)[1], Meter(self._project).left("search"))
                self._carry_out(partial(self._ask_api, api), most)
            except QuotaSpent as spent:
                self.result.quota_spent = spent

    def through_pages(self) -> None:
        from curator.youtube.downloader import Downloader

        refresh.delete_expired(self._project)
        with Downloader(self._project.settings.youtube) as downloader:
            self._carry_out(partial(self._read_results, downloader), calls_needed(self.planned)[0])

    def _carry_out(self, step: Callable[[Search], None], most_calls: int) -> None:
        with self._project.reading() as db:
            self._plan = SearchPlan(db, self.planned)
        turns = iter(self._next_search, None)
        for search in self._reporter.track(turns, "Searching", min(most_calls, self._limit or most_calls)):
            try:
                step(search)
            except (Refused, Gone) as error:
                self._skip(search, error)

    def _next_search(self) -> Search | None:
        if self.result.stopped_by or self.result.calls == self._limit:
            return None
        return self._plan.next_search(self._skipped, self._batch.postponed_at)

    def _skip(self, search: Search, error: CuratorError) -> None:
        self._skipped.add(search.query.key)
        self.result.failures.append(Failure(str(search.query), str(error)))
        self._reporter.failure(str(search.query), error)
        self._batch.failed(search.query.key, error)
        self.result.stopped_by = self._batch.stopped_by

    def _ask_api(self, api: "Api", search: Search) -> None:
        """Store a page's ids before looking them up, so that no later fault can waste a scarce search call."""
        results = None
        if search.unconfirmed is None and not (results := self._next_page(api, search)):
            return
        with self._project.writing() as db:
            if results:
                listed = (Video.of_id(video_id, channel_id=channel) for video_id, channel in results.channels.items())
                search.turn_page([video.name for video in hits.not_withdrawn(db, listed)], results.next_token)
                search.save(db)
            unconfirmed = search.unconfirmed or []
            known = searches.known_videos(db, unconfirmed)
        wanted = [each for each in unconfirmed if each not in known or not known[each].clip_id]
        self._store(search, dict.fromkeys(wanted) | api.videos(wanted))

    def _next_page(self, api: "Api", search: Search) -> "SearchPage | None":
        try:
            results = api.search(search.query.parameters, search.page_token)
        except Refused:
            self.result.calls += 1
            if not search.page_token or search.query.key in self._restarted:
                raise
            # Nothing promises that a page token lasts from one day to the next.
            self._restarted.add(search.query.key)
            search.start_over(catch_up=True)
            return None
        self.result.calls += 1
        return results

    def _read_results(self, downloader: "Downloader", search: Search) -> None:
        self.result.calls += 1
        try:
            videos = {video.name: video for video in downloader.listed(search.query.page_url, KEYLESS_RESULTS)}
        except Inconclusive as error:
            self._skip(search, error)
            return
        self._batch.succeeded(search.query.key)
        search.turn_page(list(videos), None)
        self._store(search, videos)

    def _store(self, search: Search, videos: Mapping[str, Video | None]) -> None:
        query, first_rank = search.query, max(search.pages - 1, 0) * RESULTS_A_PAGE + 1
        ranks = {video_key(video_id): rank for rank, video_id in enumerate(search.unconfirmed or (), first_rank)}
        with self._project.writing() as db:
            found = hits.store_videos(
                db, self._project.settings, videos, query.language, from_api=query.method == "api"
            )
            search.note_new_channels(found.people)
            searches.record_hits(db, search.save(db), ranks)
            self._plan.count_people(db, ranks)
        self.result.candidates += found.candidates
        self.result.people += found.people
        self.result.filtered += found.filtered
        if found.candidates:
            news = f"{counted(found.candidates, 'new candidate')}, {counted(found.people, 'new person', 'new people')}"
            self._reporter.note(f"{query}, page {search.pages}: {counted(len(ranks), 'hit')}, {news}")
