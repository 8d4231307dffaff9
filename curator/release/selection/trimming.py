"""What is still to ship of an accepted clip, and the cap on one person's time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from curator.rules import spans
from curator.rules.records import Clip
from curator.rules.spans import RATE, Span

SHORTEST_WAV = RATE // 2  # the paper's shortest chunk
LONGEST_CAPPED_PIECE = 30 * RATE


class Reason(StrEnum):
    HELD = "held"
    LICENSE = "no licence that may ship"
    NO_PERSON = "no person on record"
    WITHDRAWN = "withdrawn"
    LANGUAGE = "its language is left out"
    DAMAGED = "its working copy can't be used"
    OTHER_SPLIT = "released in another split before its person was settled"
    SIMILAR_VOICES = "its speaker sounds like people in two splits"
    SIMILAR_APART = "its speaker sounds like someone in another split"
    REJECTED_IN_COPY = "an auditor rejected the same sound in a copy"
    EXCLUDED_IN_COPY = "an auditor excluded the same sound in a copy"
    COPY = "a copy of sound in another clip"
    CAP = "over the cap for one person"
    TOO_SHORT = "a stretch under half a second"


@dataclass(frozen=True)
class LeftOut:
    clip: str
    reason: Reason
    samples: int
    detail: str = ""  # for the user alone: it may name things that the release must not


@dataclass(frozen=True)
class Selection:
    """The spans of an accepted clip that are still to ship, and the reason for every approved sample that is not."""

    clip: Clip
    kept: tuple[Span, ...]
    left_out: tuple[LeftOut, ...] = ()

    @classmethod
    def of(cls, clip: Clip) -> Self:
        return cls(clip, clip.approved)

    @property
    def samples(self) -> int:
        return sum(end - start for start, end in self.kept)

    def within(self, stretches: Iterable[Span], reason: Reason, detail: str = "") -> Self:
        kept = spans.intersect(self.kept, stretches)
        if not (lost := self.samples - spans.total_samples(kept)):
            return self
        return replace(self, kept=tuple(kept), left_out=(*self.left_out, LeftOut(self.clip.id, reason, lost, detail)))

    def emptied(self, reason: Reason, detail: str = "") -> Self:
        return self.within([], reason, detail)


def cap_person(selections: Sequence[Selection], cap: int) -> list[Selection]:
    """Keep `cap` samples of one person's clips, in pieces spaced evenly through all that they have."""
    total = sum(each.samples for each in selections)
    if total <= cap:
        return list(selections)
    count = max(1, -(-cap // LONGEST_CAPPED_PIECE), min(10, cap // (4 * RATE)))
    length = cap // count
    starts = [(2 * piece + 1) * total // (2 * count) - (length + 1) // 2 for piece in range(count)]
    pieces = [(start, start + length) for start in starts]
    capped, passed = [], 0
    for selection in sorted(selections, key=lambda each: each.clip.id):
        chosen = []
        for start, end in selection.kept:
            inside = spans.intersect(pieces, [(passed, passed + end - start)])
            chosen += [(first - passed + start, last - passed + start) for first, last in inside]
            passed += end - start
        capped.append(selection.within(chosen, Reason.CAP))
    return capped


def drop_slivers(selection: Selection) -> Selection:
    return selection.within([span for span in selection.kept if span[1] - span[0] >= SHORTEST_WAV], Reason.TOO_SHORT)
