"""How far each query has got, when to drop one, and which gets the next call."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from curator.catalog import Transaction, searches
from curator.search.queries import Query

MAX_PAGES = 10  # YouTube gives about 500 results for one query
DRY_PAGES = 2  # one is too few, since a page can be empty in the middle of a list
_PROGRESS = ("calls", "pages", "dry_pages", "page_token", "unconfirmed", "ended")


@dataclass
class Search:
    query: Query
    calls: int = 0
    pages: int = 0
    dry_pages: int = 0
    page_token: str | None = None
    unconfirmed: list[str] | None = None
    ended: str | None = None

    @property
    def is_open(self) -> bool:
        return self.ended is None or self.unconfirmed is not None

    def turn_page(self, video_ids: list[str], next_token: str | None) -> None:
        self.calls += 1
        self.pages += 1
        if next_token in (None, self.page_token):
            self.ended = "no more results"
        elif self.pages >= MAX_PAGES:
            self.ended = "page limit"
        self.unconfirmed, self.page_token = video_ids, None if self.ended else next_token

    def note_new_channels(self, new_channels: int) -> None:
        self.unconfirmed = None
        self.dry_pages = min(self.dry_pages + 1, 0) if new_channels else self.dry_pages + 1
        if self.dry_pages >= DRY_PAGES and not self.ended and not self.query.channel_id:
            self.ended, self.page_token = "no new channels", None

    def start_over(self, *, catch_up: bool = False) -> None:
        """Go back to the first page. To catch up, the pages seen before are not held against the query."""
        self.dry_pages = -self.pages if catch_up else 0
        self.pages, self.page_token, self.ended = 0, None, None

    def save(self, db: Transaction) -> int:
        asked = {name: getattr(self.query, name) for name in ("key", "method", "language", "keywords", "channel_id")}
        progress = {name: getattr(self, name) for name in _PROGRESS}
        city = self.query.city.name if self.query.city else None
        return searches.save_search(db, searches.StoredSearch(**asked, **progress, city=city))


def load_searches(db: Transaction, queries: Iterable[Query], *, again: bool) -> list[Search]:
    """Pair the queries with their progress. A query is stored from its first call on."""
    stored = searches.stored_searches(db)
    planned = [
        Search(query, *(getattr(stored[key], name) for name in _PROGRESS if key in stored))
        for key, query in {query.key: query for query in queries}.items()
    ]
    for search in planned:
        if again and not search.is_open:
            search.start_over()
    return planned


class SearchPlan:
    """The next call follows from the catalog alone, so a resumed run makes the calls that an unbroken one would."""

    def __init__(self, db: Transaction, planned: list[Search]) -> None:
        self.searches = planned
        self._people: dict[str, set[str]] = defaultdict(set)
        self.count_people(db)

    def count_people(self, db: Transaction, keys: Collection[str] | None = None) -> None:
        for language, person in searches.people_in_play(db, keys):
            self._people[language].add(person)

    def people(self, language: str) -> int:
        return len(self._people[language])

    def next_search(self, skipped: Collection[str], postponed_at: Callable[[str], float]) -> Search | None:
        calls: Counter[str] = Counter()
        for search in self.searches:
            calls[search.query.language] += search.calls

        def urgency(search: Search) -> tuple[int, ...]:
            language = search.query.language
            # One call for each language comes first, or one that yields nobody could take a whole day.
            return search.unconfirmed is None, calls[language] > 0, self.people(language), calls[language], search.pages

        waiting = (search for search in self.searches if search.is_open and search.query.key not in skipped)
        return min(waiting, key=lambda search: (postponed_at(search.query.key), urgency(search)), default=None)


def calls_needed(planned: Iterable[Search]) -> tuple[int, int]:
    """Return the fewest and the most calls that the rest of the plan can take."""
    pages_left = [MAX_PAGES - search.pages for search in planned if search.ended is None]
    return len(pages_left), sum(pages_left)


def days_needed(calls: int, left_today: int, a_day: int) -> int | None:
    """Count the days on which calls will be made; None where the daily quota is zero."""
    if not calls:
        return 0
    return (left_today > 0) + math.ceil(max(0, calls - left_today) / a_day) if a_day else None
