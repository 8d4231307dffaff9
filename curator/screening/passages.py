"""Divide a recording's whisper into passages of a few seconds, in each of which one person is likely to speak."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from curator.rules.spans import RATE, Span, in_samples, subtract
from curator.screening.analyses.whisper import Timeline

LONGEST = 5 * RATE  # of speech, without its pauses
WANTED = 3 * RATE // 2  # a shorter passage joins a neighbour if it can
SHORTEST = RATE // 2
BREATH = RATE // 2  # voices seldom change within a shorter pause
LONGEST_GAP = 4 * RATE
MARGIN = RATE // 25  # of a pause, so that no word loses its edge


@dataclass(frozen=True)
class Passage:
    parts: tuple[Span, ...]  # its speech, without the pauses

    @property
    def start(self) -> int:
        return self.parts[0][0]

    @property
    def end(self) -> int:
        return self.parts[-1][1]

    @property
    def samples(self) -> int:
        return sum(end - start for start, end in self.parts)


def passages(timeline: Timeline) -> list[Passage]:
    """Join the phrases across the shortest pauses first, so that the long ones part the passages."""
    phrases = list(_phrases(timeline))
    groups = {index: Passage((phrase,)) for index, phrase in enumerate(phrases)}  # by its first phrase
    first_of = {index: index for index in groups}  # by its last phrase
    for gap, index in sorted((later[0] - earlier[1], at) for at, (earlier, later) in enumerate(pairwise(phrases))):
        first = first_of[index]
        sizes = groups[first].samples, groups[index + 1].samples
        fits = gap < BREATH and sum(sizes) <= LONGEST
        if fits or (gap <= LONGEST_GAP and min(sizes) < WANTED and sum(sizes) <= LONGEST + WANTED):
            groups[first] = Passage(groups[first].parts + groups.pop(index + 1).parts)
            first_of[first + len(groups[first].parts) - 1] = first
    return [group for group in groups.values() if group.samples >= SHORTEST]


def _phrases(timeline: Timeline) -> Iterator[Span]:
    whisper = [span.span for span in timeline.spans if span.label == "whisper"]
    pauses = [(start + MARGIN, end - MARGIN) for start, end in map(in_samples, timeline.pauses)]
    for start, end in subtract(whisper, pauses + [flag.span for flag in timeline.flags]):
        count = -(-(end - start) // LONGEST)
        yield from pairwise(start + (end - start) * part // count for part in range(count + 1))
