"""Carry out a search plan, through the API or through YouTube's own result pages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from curator.catalog import searches
from curator.progress import Failures, say, track
from curator.project import ProjectFolder
from curator.rules.names import video_key
from curator.search import hits, refresh, retention
from curator.search.plan import Plan, Search, calls_needed, load_searches
from curator.search.queries import Query
from curator.text import counted, inert
from curator.youtube.errors import Gone, QuotaSpent, Refused
from curator.youtube.quota import Meter
from curator.youtube.videos import Video

if TYPE_CHECKING:
    from curator.youtube.api import Api
    from curator.youtube.downloader import Downloader

RESULTS_A_PAGE = 50
KEYLESS_RESULTS = 100


@dataclass
class Outcome:
    calls: int = 0
    found: hits.Yield = field(default_factory=hits.Yield)
    failures: Failures = field(default_factory=Failures)
    spent: QuotaSpent | None = None


class Run:
    def __init__(self, project: ProjectFolder, queries: list[Query], limit: int | None, *, again: bool) -> None:
        self.outcome = Outcome()
        self._project = project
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
                refresh.renew_due(self._project, api)
                most = min(calls_needed(self.planned)[1], Meter(self._project).left("search"))
                self._carry_out(partial(self._ask_api, api), most)
            except QuotaSpent as spent:
                self.outcome.spent = spent

    def through_pages(self) -> None:
        from curator.youtube.downloader import Downloader

        retention.delete_expired(self._project)
        with Downloader(self._project.settings.youtube) as downloader:
            self._carry_out(partial(self._read_results, downloader), calls_needed(self.planned)[0])

    def _carry_out(self, step: Callable[[Search], None], most_calls: int) -> None:
        with self._project.reading() as db:
            self._plan = Plan(db, self.planned)
        skipped: set[str] = set()
        turns = iter(lambda: self._plan.next_search(skipped) if self.outcome.calls != self._limit else None, None)
        for search in track(turns, "Searching", min(most_calls, self._limit or most_calls)):
            try:
                step(search)
            except (Refused, Gone) as error:
                skipped.add(search.query.key)
                self.outcome.failures.add(str(search.query), error)

    def _ask_api(self, api: "Api", search: Search) -> None:
        if search.unconfirmed is None:
            self._turn_page(api, search)
        if search.unconfirmed is None:
            return
        with self._project.reading() as db:
            known = searches.known_sources(db, [*map(video_key, search.unconfirmed)]).values()
        with_clips = {source.name for source in known if source.clip_id}
        wanted = [video_id for video_id in search.unconfirmed if video_id not in with_clips]
        self._store(search, dict.fromkeys(wanted) | api.videos(wanted))

    def _turn_page(self, api: "Api", search: Search) -> None:
        """Store the page's ids before looking them up, so that no later fault can waste a scarce search call."""
        try:
            results = api.search(search.query.parameters, search.page_token)
        except Refused:
            self.outcome.calls += 1
            if not search.page_token or search.query.key in self._restarted:
                raise
            # Nothing promises that a page token lasts from one day to the next.
            self._restarted.add(search.query.key)
            search.start_over(catch_up=True)
            return
        self.outcome.calls += 1
        with self._project.writing() as db:
            listed = (Video.of_id(video_id, channel_id=channel) for video_id, channel in results.channels.items())
            search.turn_page([video.name for video in hits.not_withdrawn(db, listed)], results.next_token)
            search.save(db)

    def _read_results(self, downloader: "Downloader", search: Search) -> None:
        self.outcome.calls += 1
        videos = {video.name: video for video in downloader.listed(search.query.page_url, KEYLESS_RESULTS)}
        search.turn_page(list(videos), None)
        self._store(search, videos)

    def _store(self, search: Search, videos: Mapping[str, Video | None]) -> None:
        query, first_rank = search.query, max(search.pages - 1, 0) * RESULTS_A_PAGE + 1
        ranks = {video_key(video_id): rank for rank, video_id in enumerate(search.unconfirmed or (), first_rank)}
        with self._project.writing() as db:
            found = hits.store_videos(
                db, self._project.settings, videos, query.language, from_api=query.method == "api"
            )
            search.note_yield(found.people)
            searches.record_hits(db, search.save(db), ranks)
            self._plan.count_people(db, ranks)
        self.outcome.found.add(found)
        if found.candidates:
            news = f"{counted(found.candidates, 'new candidate')}, {counted(found.people, 'new person', 'new people')}"
            say(inert(f"{query}, page {search.pages}: {counted(len(ranks), 'hit')}, {news}"))
