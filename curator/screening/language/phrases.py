"""Part speech into phrases of a few seconds, at its longest pauses: that is where a speaker changes language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from curator.rules.spans import RATE, Span, subtract
from curator.screening.language.knowledge import Shares

SHORTEST = 2 * RATE
LONGEST = 7 * RATE
LONG_STRETCH = 10 * RATE
MARGIN = RATE // 8  # of a pause, heard on each side of the speech


@dataclass(frozen=True)
class Phrase:
    """Speech with its pauses shortened."""

    parts: tuple[Span, ...]

    @property
    def samples(self) -> int:
        return sum(end - start for start, end in self.parts)

    @property
    def span(self) -> Span:
        return self.parts[0][0], self.parts[-1][1]


Hear = Callable[[Phrase], Shares]


def joined(phrases: Iterable[Phrase]) -> Phrase:
    return Phrase(tuple(part for phrase in phrases for part in phrase.parts))


def find_phrases(speech: Sequence[Span], pauses: Sequence[Span]) -> list[Phrase]:
    """Return phrases that cover the speech, in order."""
    parts = [piece for part in _between(speech, pauses) for piece in _evenly(part)]
    if not parts:
        return []
    starts, ends = np.array(parts).T
    gaps, spoken = starts[1:] - ends[:-1], np.concatenate([[0], np.cumsum(ends - starts)])
    found, waiting = [], [(0, len(parts))]
    while waiting:
        first, last = waiting.pop()
        low = int(np.searchsorted(spoken, spoken[first] + SHORTEST))
        high = int(np.searchsorted(spoken, spoken[last] - SHORTEST, "right"))
        if spoken[last] - spoken[first] <= LONGEST or low >= high:
            found.append(Phrase(tuple(parts[first:last])))
        else:
            cut = low + int(gaps[low - 1 : high - 1].argmax())
            waiting += [(cut, last), (first, cut)]
    return found


def _between(speech: Sequence[Span], pauses: Sequence[Span]) -> Iterator[Span]:
    """Yield the speech between the pauses. A short pause still parts it, by the one sample at its middle."""
    middles = (((start + end) // 2, start, end) for start, end in pauses)
    yield from subtract(speech, ((min(start + MARGIN, at), max(end - MARGIN, at + 1)) for at, start, end in middles))


def _evenly(part: Span) -> Iterator[Span]:
    edges = np.linspace(*part, -(-(part[1] - part[0]) // LONGEST) + 1, dtype=int).tolist()
    return pairwise(edges)


def long_stretches(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Join neighbours into stretches of 10 s or a little more."""
    stretches: list[Phrase] = []
    for phrase in phrases:
        short = stretches and stretches[-1].samples < LONG_STRETCH
        stretches.append(joined([stretches.pop(), phrase]) if short else phrase)
    if len(stretches) > 1 and stretches[-1].samples < LONG_STRETCH // 2:
        stretches[-2:] = [joined(stretches[-2:])]
    return stretches


def mean_shares(phrases: Sequence[Phrase], hear: Hear) -> Shares:
    """Average what is heard in the phrases, by their length."""
    total = sum(phrase.samples for phrase in phrases)
    mean: dict[str, float] = {}
    for phrase in phrases:
        weight = phrase.samples / total
        for code, share in hear(phrase).items():
            mean[code] = mean.get(code, 0) + share * weight
    return mean
