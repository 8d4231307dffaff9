"""Place groups of people so that each language is in every split, as near the shares of its time as they allow."""

import itertools
import random
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from curator.release.schema import SPLITS
from curator.rules.names import digest

AT_ONCE = 8  # groups whose 6,561 placements are all tried together
AGAIN_AT_ONCE = 6
ROUNDS = 40
IDLE_ROUNDS = 8  # in a row with no gain, after which the search ends
EMPTY_COST = 1000.0  # a language missing from a split outweighs any imbalance

Times = Mapping[str, Mapping[str, int]]  # group to language to samples
Floats = NDArray[np.float64]
Places = NDArray[np.int64]  # an index into SPLITS for each group, or -1


def assign(times: Times, fixed: Mapping[str, str], shares: Sequence[float], seed: int) -> dict[str, str]:
    """Return every group's split. Fixed groups stay; a split lacks a language only if no placement avoids that."""
    groups = sorted(times, key=lambda group: digest(f"{seed} {group}"))
    languages = sorted({language for spoken in times.values() for language in spoken})
    parts = np.array([[times[group].get(language, 0) for language in languages] for group in groups], float)
    parts /= parts.sum(axis=0)
    places = np.array([SPLITS.index(fixed[group]) if group in fixed else -1 for group in groups])
    free = places < 0
    goal = np.array(shares) / sum(shares)

    for spoken in parts.T:
        waiting = [group for group in np.argsort(-spoken, kind="stable") if spoken[group] and places[group] < 0]
        for first in range(0, len(waiting), AT_ONCE):
            _place_best(waiting[first : first + AT_ONCE], parts, places, goal)
    if not _filled(parts, places).all():
        _cover(parts, places, free)
    _improve(parts, places, free, goal, random.Random(seed))
    return {group: SPLITS[place] for group, place in zip(groups, places, strict=True)}


def _filled(parts: Floats, places: Places) -> Floats:
    """Return each split's part of each language."""
    return (places == np.arange(len(SPLITS))[:, None]) @ parts


@cache
def _placements(count: int) -> tuple[Places, Floats]:
    """Return every way to place so many groups, as indices and as a split-by-group table of ones."""
    options = np.array(list(itertools.product(range(len(SPLITS)), repeat=count)))
    return options, (options[:, None, :] == np.arange(len(SPLITS))[:, None]).astype(float)


def _place_best(chosen: Sequence[int], parts: Floats, places: Places, goal: Floats) -> None:
    """Give the chosen groups their best places, with all others where they are."""
    rows = list(chosen)
    spoken = parts[:, parts[rows].any(axis=0)]
    places[rows] = -1
    options, tables = _placements(len(rows))
    added = (tables.reshape(-1, len(rows)) @ spoken[rows]).reshape(len(options), len(SPLITS), -1)
    places[rows] = options[_cost(_filled(spoken, places) + added, goal).argmin()]


def _cost(filled: Floats, goal: Floats) -> Floats:
    """Rounding lets the seeded order, not a machine's last bits, decide between equals."""
    return ((filled - goal[:, None]) ** 2 + EMPTY_COST * (filled == 0)).sum(axis=(-2, -1)).round(9)


def _improve(parts: Floats, places: Places, free: NDArray[np.bool_], goal: Floats, chance: random.Random) -> None:
    """Place again, round after round, a few groups of each language and those whom they can trade with."""
    speaks = parts > 0
    circles = set()
    for speakers in (speaks & free[:, None]).T:
        neighbours = free & speaks[:, speaks[speakers].any(axis=0)].any(axis=1)
        circles |= {tuple(np.flatnonzero(speakers).tolist()), tuple(np.flatnonzero(neighbours).tolist())}
    costs = [_cost(_filled(parts, places), goal)]
    while len(costs) <= ROUNDS and (len(costs) <= IDLE_ROUNDS or costs[-1] < costs[-1 - IDLE_ROUNDS]):
        for circle in sorted(circles - {()}):
            _place_best(sorted(circle, key=lambda _: chance.random())[:AGAIN_AT_ONCE], parts, places, goal)
        costs.append(_cost(_filled(parts, places), goal))


def _cover(parts: Floats, places: Places, free: NDArray[np.bool_]) -> None:
    """Fill as many splits as can be filled, exactly: people with several languages can trap the local search."""
    speaks = (parts[free] > 0).T
    if speaks.sum(axis=0).max(initial=1) == 1:
        return
    from scipy import optimize, sparse

    groups, sides = speaks.shape[1], len(SPLITS)
    wanted = (_filled(parts[~free], places[~free]) == 0).T.ravel()
    # The unknowns are a yes or no for each group and split, then a gap for each language and split.
    one_place = sparse.hstack([sparse.kron(sparse.eye(groups), np.ones(sides)), np.zeros((groups, wanted.size))])
    present = sparse.hstack([sparse.kron(speaks, sparse.eye(sides)), sparse.eye(wanted.size)])
    gaps = np.r_[np.zeros(groups * sides), np.ones(wanted.size)]
    rules = [optimize.LinearConstraint(one_place, 1, 1), optimize.LinearConstraint(present, wanted.astype(float))]
    best = optimize.milp(gaps, constraints=rules, integrality=np.ones(gaps.size), bounds=optimize.Bounds(0, 1))
    places[free] = best.x[: groups * sides].reshape(groups, sides).argmax(axis=1)
