"""Decide which approved audio ships: each recording once, and no more of a person than the cap."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from curator.rules import spans
from curator.rules.spans import RATE, Span

SHORTEST_WAV = RATE // 2  # the paper's shortest chunk
SHORTEST_REST_OF_COPY = 2 * RATE  # a copy's edges are known to about half a second
LONGEST_CAPPED_PIECE = 30 * RATE


class Reason(StrEnum):
    HELD = "held"
    LICENSE = "no licence that may ship"
    NO_PERSON = "no person on record"
    WITHDRAWN = "withdrawn"
    LANGUAGE = "its language is left out"
    DAMAGED = "its working copy can't be used"
    OTHER_SIDE = "released in another split before its person was settled"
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


class Overlap(NamedTuple):
    """Samples `start` to `end` of one clip are heard again, `offset` later, in the other."""

    clip: str
    other: str
    start: int
    end: int
    offset: int

    def reversed(self) -> "Overlap":
        return Overlap(self.other, self.clip, self.start + self.offset, self.end + self.offset, -self.offset)

    def in_other(self, stretches: Iterable[Span]) -> list[Span]:
        shared = spans.intersect(stretches, [(self.start, self.end)])
        return [(max(0, start + self.offset), end + self.offset) for start, end in shared]


@dataclass
class Cut:
    """An accepted clip, what is still to ship of it, and the reason for every sample that is not."""

    id: str
    language: str
    member: str | None  # its person before merges
    person: str | None
    samples: int
    approved: Sequence[Span]
    published: str | None = None
    kept: list[Span] = field(init=False)
    left_out: list[LeftOut] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.kept = spans.union(self.approved)

    @property
    def kept_samples(self) -> int:
        return sum(end - start for start, end in self.kept)

    def keep(self, stretches: Iterable[Span], reason: Reason, detail: str = "") -> None:
        before = self.kept_samples
        self.kept = spans.intersect(self.kept, stretches)
        if self.kept_samples < before:
            self.left_out.append(LeftOut(self.id, reason, before - self.kept_samples, detail))

    def drop_copied(self, stretches: Iterable[Span], reason: Reason, detail: str = "") -> None:
        """Leave out the stretches, and the scraps that their uncertain edges would leave."""
        rest = spans.subtract(self.kept, stretches)
        worth = [span for span in rest if span in self.kept or span[1] - span[0] >= SHORTEST_REST_OF_COPY]
        self.keep(worth, reason, detail)


def ship_copies_once(cuts: Sequence[Cut], overlaps: Iterable[Overlap], stranded: set[str]) -> None:
    """Leave shared sound to the earliest upload, else the longest clip, and heed exclusions made in any copy.

    A stranded clip was released on a side that its person has left. Neither it nor its copies may carry it across.
    """
    ranked = sorted(cuts, key=lambda cut: (cut.published or "~", -cut.samples, cut.id))
    by_id = {cut.id: cut for cut in ranked}
    rank = {cut.id: place for place, cut in enumerate(ranked)}
    for clip in stranded & by_id.keys():
        by_id[clip].keep([], Reason.OTHER_SIDE)
    lost: dict[tuple[str, str, Reason], list[Span]] = defaultdict(list)
    for overlap in (each for stored in overlaps for each in (stored, stored.reversed()) if each.other in by_id):
        if overlap.clip in stranded:
            lost[overlap.other, overlap.clip, Reason.OTHER_SIDE] += overlap.in_other([(overlap.start, overlap.end)])
        elif source := by_id.get(overlap.clip):
            excluded = spans.complement(source.approved, source.samples)
            lost[overlap.other, source.id, Reason.EXCLUDED_IN_COPY] += overlap.in_other(excluded)
            if rank[source.id] < rank[overlap.other]:
                lost[overlap.other, source.id, Reason.COPY] += overlap.in_other(source.kept)
                if _is_held_original(source, by_id[overlap.other]):
                    lost[overlap.other, source.id, Reason.HELD] += overlap.in_other(source.approved)
    for (clip, source_id, reason), stretches in sorted(lost.items()):
        by_id[clip].drop_copied(stretches, reason, f"see {source_id}")


def _is_held_original(earlier: Cut, later: Cut) -> bool:
    """Someone else's upload must not undo a hold. A file that the user was given may."""
    held = any(part.reason is Reason.HELD for part in earlier.left_out)
    return held and later.published is not None and later.person != earlier.person


def cap_person(cuts: Sequence[Cut], cap: int) -> None:
    """Keep `cap` samples of one person's clips, in pieces spaced evenly through all that they have."""
    total = sum(cut.kept_samples for cut in cuts)
    if total <= cap:
        return
    count = max(1, -(-cap // LONGEST_CAPPED_PIECE), min(10, cap // (4 * RATE)))
    length = cap // count
    starts = [(2 * piece + 1) * total // (2 * count) - (length + 1) // 2 for piece in range(count)]
    pieces = [(start, start + length) for start in starts]
    passed = 0
    for cut in sorted(cuts, key=lambda cut: cut.id):
        chosen = []
        for start, end in cut.kept:
            inside = spans.intersect(pieces, [(passed, passed + end - start)])
            chosen += [(first - passed + start, last - passed + start) for first, last in inside]
            passed += end - start
        cut.keep(chosen, Reason.CAP)


def drop_slivers(cut: Cut) -> None:
    cut.keep([(start, end) for start, end in cut.kept if end - start >= SHORTEST_WAV], Reason.TOO_SHORT)
