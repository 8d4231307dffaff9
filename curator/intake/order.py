"""Which candidate to fetch next. A corpus needs people more than it needs hours."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable

from curator.rules.consensus import State
from curator.rules.records import Clip


class FetchOrder:
    """Everyone's first clip comes before anyone's second; within a round, the language with the fewest people."""

    def __init__(self, candidates: Iterable[Clip], fetched: Iterable[Clip]) -> None:
        """`candidates` come best first."""
        self._taken: dict[str, Clip] = {}
        self._turns: Counter[str] = Counter()
        self._people: dict[str, Counter[str]] = defaultdict(Counter)
        for clip in fetched:
            if clip.state in (State.REJECTED, State.HELD):
                self._turns[_person(clip)] += 2  # adds no one to the language, and waits a round longer
            else:
                self._count(clip, 1)
        self._waiting: dict[tuple[str, str], list[tuple[int, Clip]]] = defaultdict(list)
        for place, clip in reversed(list(enumerate(candidates))):
            self._waiting[clip.language, _person(clip)].append((place, clip))
        self._heaps: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        for language, person in self._waiting:
            self._enter(language, person)

    def take(self) -> Clip | None:
        """Return the next candidate, and count on its success."""
        fronts = [
            (front[0], len(self._people[language]), front[1], language, front[2])
            for language in self._heaps
            if (front := self._front(language))
        ]
        if not fronts:
            return None
        *_, language, person = min(fronts)
        _, clip = self._waiting[language, person].pop()
        self._taken[clip.id] = clip
        self._count(clip, 1)
        return clip

    def failed(self, clip_id: str) -> None:
        """Give a turn that was taken back to the clip's person and language."""
        if clip := self._taken.pop(clip_id, None):
            self._count(clip, -1)
            for language in self._heaps:
                self._enter(language, _person(clip))

    def _count(self, clip: Clip, change: int) -> None:
        people, person = self._people[clip.language], _person(clip)
        self._turns[person] += change
        people[person] += change
        if not people[person]:
            del people[person]

    def _entry(self, language: str, person: str) -> tuple[int, int, str] | None:
        waiting = self._waiting.get((language, person))
        return (self._turns[person], waiting[-1][0], person) if waiting else None

    def _enter(self, language: str, person: str) -> None:
        if entry := self._entry(language, person):
            heapq.heappush(self._heaps[language], entry)

    def _front(self, language: str) -> tuple[int, int, str] | None:
        """Entries go stale as turns are taken, and are renewed when they come to the front."""
        heap = self._heaps[language]
        while heap and heap[0] != self._entry(language, heap[0][2]):
            self._enter(language, heapq.heappop(heap)[2])
        return heap[0] if heap else None


def _person(clip: Clip) -> str:
    return clip.person or clip.id
