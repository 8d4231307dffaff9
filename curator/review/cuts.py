"""A clip's cuts as a list that an auditor edits. Each edit returns a new list, in order and with no overlap."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Literal

from curator.errors import CuratorError
from curator.rules import spans
from curator.rules.spans import RATE, Span

OWN = "your cut"
OUTSIDE = "outside what you keep"
NUDGE = RATE // 2

Edge = Literal["start", "end"]


@dataclass(frozen=True)
class EditableCut:
    start: int
    end: int
    reason: str
    applied: bool = True  # a restored cut stays in the list, so that it can be cut again

    @property
    def span(self) -> Span:
        return self.start, self.end

    def overlaps(self, span: Span) -> bool:
        return span[0] < self.end and self.start < span[1]


Cuts = tuple[EditableCut, ...]


def excluded(cuts: Iterable[EditableCut]) -> tuple[Span, ...]:
    return tuple(spans.union(cut.span for cut in cuts if cut.applied))


def overlapping(ordered: Sequence[Span], span: Span) -> slice:
    """Find which of some sorted, separate spans reach into this one."""
    return slice(bisect_right(ordered, span[0], key=itemgetter(1)), bisect_left(ordered, span[1], key=itemgetter(0)))


def within(ordered: Sequence[Span], span: Span) -> list[Span]:
    """Return the parts of them that lie in it."""
    return [(max(start, span[0]), min(end, span[1])) for start, end in ordered[overlapping(ordered, span)]]


def listed(stretches: Sequence[Span], proposed: Sequence[EditableCut] = ()) -> Cuts:
    """Lay out the excluded stretches as the proposed cuts that stand, those that were restored, and the rest."""
    cuts = [EditableCut(*span, OWN) for span in spans.subtract(stretches, (cut.span for cut in proposed))]
    ordered = spans.union(stretches)
    for cut in proposed:
        cuts += [EditableCut(*piece, cut.reason) for piece in within(ordered, cut.span)] or [
            replace(cut, applied=False)
        ]
    return _in_order(cuts)


def index_at(cuts: Cuts, position: int) -> int | None:
    return next((index for index, cut in enumerate(cuts) if cut.start <= position < cut.end), None)


def toggle(cuts: Cuts, index: int) -> Cuts:
    return tuple(replace(cut, applied=not cut.applied) if at == index else cut for at, cut in enumerate(cuts))


def move_edge(cuts: Cuts, index: int, edge: Edge, position: int, samples: int) -> Cuts:
    """Move one edge of a cut. Where it grows over a neighbour, the neighbour gives way."""
    cut, position = cuts[index], min(max(position, 0), samples)
    moved = replace(cut, start=position) if edge == "start" else replace(cut, end=position)
    if not cut.applied:
        raise CuratorError("That cut is restored.", "Press t to cut it again first.")
    if moved.start >= moved.end:
        raise CuratorError("That would leave nothing of the cut.", "Press t to restore it.")
    return _in_order([*_carved(cuts[:index] + cuts[index + 1 :], [moved.span]), moved])


def add(cuts: Cuts, stretches: Iterable[Span], reason: str = OWN) -> Cuts:
    """Cut the stretches. The cuts that already stand in them keep their places and reasons."""
    fresh = spans.subtract(stretches, excluded(cuts))
    return _in_order([*_carved(cuts, fresh), *(EditableCut(*span, reason) for span in fresh)])


def keep_only(cuts: Cuts, stretches: Sequence[Span], samples: int) -> Cuts:
    """Cut all but the stretches, in which other cuts stand. A stretch that was left out joins what is kept."""
    outside = [cut for cut in cuts if cut.applied and cut.reason == OUTSIDE]
    lifted = _in_order([*(cut for cut in cuts if cut not in outside), *_carved(outside, stretches)])
    lost = [span for span in stretches if not spans.subtract([span], excluded(lifted))]
    restored = _in_order(_carved(lifted, lost))
    if excluded(lifted) != excluded(cuts) or len(lost) == len(stretches):
        return restored
    return add(restored, spans.complement(stretches, samples), OUTSIDE)


def _carved(cuts: Iterable[EditableCut], holes: Sequence[Span]) -> list[EditableCut]:
    ordered, left = spans.union(holes), []
    for cut in cuts:
        inside = within(ordered, cut.span)
        left += [replace(cut, start=a, end=b) for a, b in spans.subtract([cut.span], inside)] if inside else [cut]
    return left


def _in_order(cuts: Iterable[EditableCut]) -> Cuts:
    return tuple(sorted(cuts, key=lambda cut: cut.start))
