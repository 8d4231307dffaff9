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
ATTEMPTS = 10
ROUNDS = 40
IDLE_ROUNDS = 8  # in a row with no gain, after which the search ends
EMPTY_COST = 1000.0  # a language missing from a split outweighs any imbalance

Times = Mapping[str, Mapping[str, int]]  # group to language to samples
Floats = NDArray[np.float64]
Places = NDArray[np.int64]  # an index into SPLITS for each group, or -1


def assign(times: Times, fixed: Mapping[str, str], shares: Sequence[float], seed: int) -> dict[str, str]:
    """Return every group's split. Fixed groups stay where they are."""
    groups = sorted(times, key=lambda group: digest(f"{seed} {group}"))
    languages = sorted({language for spoken in times.values() for language in spoken})
    parts = np.array([[times[group].get(language, 0) for language in languages] for group in groups], float)
    parts /= parts.sum(axis=0)
    given = np.array([SPLITS.index(fixed[group]) if group in fixed else -1 for group in groups])
    goal, rng = np.array(shares) / sum(shares), random.Random(seed)

    # People with several languages can trap the search; taking the languages in another order frees it.
    fewest_gaps = np.maximum(len(SPLITS) - (parts > 0).sum(axis=0), 0).sum()
    attempts, order = [], list(range(len(languages)))
    for _ in range(ATTEMPTS if ((parts[given < 0] > 0).sum(axis=1) > 1).any() else 1):
        attempts.append(_search(parts[:, order], given, goal, rng))
        if (_filled(parts, attempts[-1]) == 0).sum() <= fewest_gaps:
            break
        order.sort(key=lambda _: rng.random())
    best = min(attempts, key=lambda places: float(_cost(_filled(parts, places), goal)))
    return {group: SPLITS[place] for group, place in zip(groups, best, strict=True)}


def _search(parts: Floats, given: Places, goal: Floats, rng: random.Random) -> Places:
    """Place each language's groups, the largest first, and then improve on that."""
    places = given.copy()
    for spoken in parts.T:
        waiting = [group for group in np.argsort(-spoken, kind="stable") if spoken[group] and places[group] < 0]
        for first in range(0, len(waiting), AT_ONCE):
            _place_best(waiting[first : first + AT_ONCE], parts, places, goal)
    _improve(parts, places, given < 0, goal, rng)
    return places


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


def _improve(parts: Floats, places: Places, free: NDArray[np.bool_], goal: Floats, rng: random.Random) -> None:
    """Place again, round after round, a few groups of each language and those whom they can trade with."""
    speaks = parts > 0
    clusters = set()
    for speakers in (speaks & free[:, None]).T:
        neighbours = free & speaks[:, speaks[speakers].any(axis=0)].any(axis=1)
        clusters |= {tuple(np.flatnonzero(speakers).tolist()), tuple(np.flatnonzero(neighbours).tolist())}
    costs = [_cost(_filled(parts, places), goal)]
    while len(costs) <= ROUNDS and (len(costs) <= IDLE_ROUNDS or costs[-1] < costs[-1 - IDLE_ROUNDS]):
        for cluster in sorted(clusters - {()}):
            _place_best(sorted(cluster, key=lambda _: rng.random())[:AGAIN_AT_ONCE], parts, places, goal)
        costs.append(_cost(_filled(parts, places), goal))
