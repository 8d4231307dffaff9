"""Propose how two recordings line up, from the places where they have equal landmarks.

Each equal pair is a point: a frame of the first against a frame of the second. A copy puts many on one line, whose
slope is 1 unless it was played faster or slower.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MIN_VOTES = 3  # pairs that must agree before a line is tried
MAX_SPEED_CHANGE = 0.07

_RATES = np.linspace(1 - MAX_SPEED_CHANGE, 1 / (1 - MAX_SPEED_CHANGE), 146)
_CELL_FRAMES, _CELL_OFFSETS = 1000, 150  # 20 s, in which a line drifts by half of this many frames at most
_TOLERANCE = 2  # frames; stretching with the pitch kept moves each sound by about one
_MOST_ANCHORS, _MOST_NEIGHBOURS, _MOST_CELLS = 8, 400, 3000  # only music that repeats its notes comes near these

Frames = NDArray[np.int64]


class Line(NamedTuple):
    """Frame `n` of the first recording is frame `offset + rate * n` of the second."""

    offset: float
    rate: float
    voters: NDArray[np.intp]  # which pairs lie on it


def level_lines(first: Frames, second: Frames) -> Iterator[Line]:
    """Yield the offsets on which enough pairs agree to within a frame, the best supported first."""
    order = np.argsort(second - first)
    offsets = (second - first)[order]
    values, exact = np.unique(offsets, return_counts=True)
    lows, highs = np.searchsorted(offsets, values - 1), np.searchsorted(offsets, values + 1, "right")
    votes = highs - lows
    for best in np.lexsort((-exact, -votes))[: np.count_nonzero(votes >= MIN_VOTES)]:
        yield Line(int(values[best]), 1.0, order[lows[best] : highs[best]])


def sloped_lines(first: Frames, second: Frames) -> Iterator[Line]:
    """Yield lines of any slope, each grown from a place where pairs crowd. `first` must be in order."""
    cells = _cells(first, second)
    by_cell = np.argsort(cells, kind="stable")
    _, starts, counts = np.unique(cells[by_cell], return_index=True, return_counts=True)
    free = np.ones(len(first), bool)
    for cell in np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts >= MIN_VOTES), _MOST_CELLS)]:
        members = by_cell[starts[cell] : starts[cell] + counts[cell]]
        anchors = members[free[members]][:_MOST_ANCHORS]
        if len(anchors) >= MIN_VOTES and (line := _grown(first, second, _seed(first, second, anchors, free))):
            free[line.voters] = False
            yield line


def promising(recordings: Frames, first: Frames, second: Frames) -> Frames:
    """Take the pairs that one recording has with many, and return those of the many for which a line may be found."""
    rest, found = MIN_VOTES - 1, []
    for places, spread in (second - first + (1 << 35), 2), (_cells(first, second), 0):
        keys = np.sort(recordings << 36 | places)
        found.append(keys[rest:][keys[rest:] - keys[:-rest] <= spread] >> 36)
    return np.union1d(*found)


def _cells(first: Frames, second: Frames) -> Frames:
    return first // _CELL_FRAMES << 18 | (second - first) // _CELL_OFFSETS + (1 << 17)


def _seed(first: Frames, second: Frames, anchors: NDArray[np.intp], free: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the most pairs that lie, near one of the anchors, on a line through it."""
    near = _between(first, first[anchors[0]] - _CELL_FRAMES, first[anchors[-1]] + _CELL_FRAMES)
    drift = second[near] - first[near] - (second[anchors[0]] - first[anchors[0]])
    near = near[free[near] & (np.abs(drift) < 2 * _CELL_OFFSETS)][:_MOST_NEIGHBOURS]
    across, up = (frames[near] - frames[anchors, None, None] for frames in (first, second))
    on_line = np.abs(up - _RATES[:, None] * across).reshape(-1, len(near)) <= _TOLERANCE - 0.5
    return near[on_line[on_line.sum(axis=1).argmax()]]


def _grown(first: Frames, second: Frames, voters: NDArray[np.intp]) -> Line | None:
    """Fit the line again at each doubling of its reach, so that it is true over hours."""
    reach = _CELL_FRAMES
    while np.count_nonzero(np.diff(first[voters]) > 2 * _TOLERANCE) >= MIN_VOTES:  # the line costs one vote more
        across, up = first[voters], second[voters]
        middle, extent = across.mean(), across[-1] - across[0]
        rate = float((across - middle) @ (up - up.mean()) / ((across - middle) @ (across - middle)))
        if not _RATES[0] <= rate <= _RATES[-1]:
            return None
        offset = float(up.mean() - rate * middle)
        if reach > 2 * (first[-1] - first[0]) + _CELL_FRAMES:
            is_level = abs(rate - 1) * extent < _TOLERANCE
            return Line(round((up - across).mean()), 1.0, voters) if is_level else Line(offset, rate, voters)
        reach *= 2
        near = _between(first, middle - reach, middle + reach)
        slack = np.minimum(np.abs(first[near] - middle) / extent, 2 * _TOLERANCE)
        voters = near[np.abs(second[near] - offset - rate * first[near]) <= _TOLERANCE + slack]
    return None


def _between(ordered: Frames, low: float, high: float) -> NDArray[np.intp]:
    return np.arange(*np.searchsorted(ordered, [int(low), int(high)]))
