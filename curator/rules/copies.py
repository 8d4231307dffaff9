"""Where two clips hold the same sound, and when that makes them copies."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from curator.rules import spans
from curator.rules.spans import RATE, Span

SHARED_SPEECH = 15 * RATE  # longer than a greeting that opens every video
UNCERTAIN_EDGE = 2 * RATE  # how well a shared stretch's ends are known
MOSTLY = 0.8
STRAY_VOICE_WEIGHT = 1 / 6


class Overlap(NamedTuple):
    """Samples `start` to `end` of one clip are heard again in the other, from `start + offset`."""

    clip: str
    other: str
    start: int
    end: int
    offset: int
    rate: float = 1.0  # how many times as long the sound lasts in the other

    def place(self, sample: int) -> int:
        """Return where a sample of the clip is heard in the other."""
        return self.start + self.offset + round((sample - self.start) * self.rate)

    @property
    def here(self) -> Span:
        return self.start, self.end

    @property
    def there(self) -> Span:
        return self.place(self.start), self.place(self.end)

    def reversed(self) -> "Overlap":
        return Overlap(self.other, self.clip, *self.there, -self.offset, 1 / self.rate)

    def in_other(self, stretches: Iterable[Span]) -> list[Span]:
        shared = spans.intersect(stretches, [self.here])
        return [(max(0, self.place(start)), self.place(end)) for start, end in shared]

    def whole(self) -> list[Span]:
        """Return the shared stretch as it lies in the other clip."""
        return self.in_other([self.here])


class Speech:
    """Where a clip has speech, and for how much it counts.

    A voice in a whispered clip counts for little, since it is often a stock sound's or a song's.
    """

    def __init__(self, samples: int, whisper: Iterable[Span] = (), voiced: Iterable[Span] = ()) -> None:
        self.samples, self._whisper, self._voiced = samples, _Stretches(whisper), _Stretches(voiced)
        self._voiced_weight = 1 if self._voiced.total > self._whisper.total else STRAY_VOICE_WEIGHT
        self.total = self._whisper.total + self._voiced_weight * self._voiced.total

    def within(self, stretches: Iterable[Span]) -> float:
        asked = spans.union(stretches)
        return self._whisper.within(asked) + self._voiced_weight * self._voiced.within(asked)

    def is_mostly_in(self, stretches: Sequence[Span]) -> bool:
        """Say whether the stretches hold most of the clip, and most of whatever speech it has."""
        return self.within(stretches) >= MOSTLY * self.total and spans.total_samples(stretches) >= MOSTLY * self.samples


class _Stretches:
    """Spans with their running length, which measures a range without going through them all."""

    def __init__(self, stretches: Iterable[Span]) -> None:
        self._spans = spans.union(stretches)
        self._before = list(accumulate((end - start for start, end in self._spans), initial=0))
        self.total = self._before[-1]

    def within(self, apart: Iterable[Span]) -> int:
        return sum(self._until(end) - self._until(start) for start, end in apart)

    def _until(self, sample: int) -> int:
        begun = bisect_right(self._spans, (sample, sample))
        return self._before[begun] - max(0, self._spans[begun - 1][1] - sample) if begun else 0


def are_copies(shared: Sequence[Overlap], clip: Speech, other: Speech) -> bool:
    """Say whether what two clips share includes speech, or is most of one of them.

    A jingle or a backing track that two people both use is neither.
    """
    here, there = [each.here for each in shared], [each.there for each in shared]
    speech = min(clip.within(here), other.within(there))
    return speech >= SHARED_SPEECH or clip.is_mostly_in(here) or other.is_mostly_in(there)


def implied(stored: Iterable[Overlap], speech_of: Callable[[str], Speech]) -> Iterator[Overlap]:
    """Link clips that are copies of the same part of a third, so that not every pair need be compared and stored."""
    around: dict[str, dict[str, list[Overlap]]] = defaultdict(lambda: defaultdict(list))
    for overlap in stored:
        around[overlap.clip][overlap.other].append(overlap)
        around[overlap.other][overlap.clip].append(overlap.reversed())
    found: dict[tuple[str, str], list[Overlap]] = defaultdict(list)
    for _, copies in sorted(around.items()):
        for first, second in combinations(sorted(copies), 2):
            if second not in around[first]:
                found[first, second] += _through_third(copies[first], copies[second])
    for (first, second), shared in sorted(found.items()):
        if (shared := _without_repeats(shared)) and are_copies(shared, speech_of(first), speech_of(second)):
            yield from shared


def _through_third(to_first: Sequence[Overlap], to_second: Sequence[Overlap]) -> Iterator[Overlap]:
    for first, second in ((first, second) for first in to_first for second in to_second):
        start, end = max(first.start, second.start), min(first.end, second.end)
        if end - start > 2 * UNCERTAIN_EDGE:
            begins, ends = first.place(start), first.place(end)
            yield Overlap(
                first.other, second.other, begins, ends, second.place(start) - begins, second.rate / first.rate
            )


def _without_repeats(shared: Iterable[Overlap]) -> list[Overlap]:
    """Keep those that explain something new, in either clip."""
    kept, here, there = list[Overlap](), list[Span](), list[Span]()
    for overlap in sorted(shared, key=lambda each: each.start - each.end):
        if not kept or _is_new(overlap.here, here) or _is_new(overlap.there, there):
            kept.append(overlap)
            here, there = spans.union([*here, overlap.here]), spans.union([*there, overlap.there])
    return sorted(kept)


def _is_new(stretch: Span, known: Iterable[Span]) -> bool:
    start, end = stretch
    return end - start - sum(max(0, min(end, last) - max(start, first)) for first, last in known) > RATE // 2
