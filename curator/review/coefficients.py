"""Coefficients of agreement. Each item is the list of ratings that its two or more raters gave."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

Items = Sequence[Sequence[Hashable]]

_DRAWS = 20_000


def raw_agreement(items: Items) -> float:
    """The share of pairs of raters who agree, averaged over the items."""
    return sum(_agreeing_pairs(item) / (len(item) * (len(item) - 1)) for item in items) / len(items)


def cohen_kappa(items: Items) -> tuple[float, float, float] | None:
    """Return kappa and its 95% interval for two raters, or None when both gave one and the same rating throughout.

    The interval is Bayesian. The usual large-sample one shrinks to a point when a few clips all agree.
    """
    ratings = sorted({rating for item in items for rating in item}, key=str)
    if len(ratings) < 2:
        return None
    counts = Counter(map(tuple, items))
    table = np.array([[counts[first, second] for second in ratings] for first in ratings], float)
    kappa = float(_kappa(table / table.sum()))
    draws = np.random.default_rng(0).dirichlet(table.ravel() + 1 / table.size, _DRAWS)
    low, high = np.quantile(_kappa(draws.reshape(-1, *table.shape)), [0.025, 0.975])
    return kappa, min(float(low), kappa), max(float(high), kappa)


def gwet_ac1(items: Items, categories: int) -> float:
    """Unlike kappa, AC1 stays high when raters agree on items that are nearly all of one kind."""
    shares: dict[Hashable, float] = {}
    for item in items:
        for rating in item:
            shares[rating] = shares.get(rating, 0) + 1 / len(item) / len(items)
    chance = sum(share * (1 - share) for share in shares.values()) / (max(categories, len(shares), 2) - 1)
    return (raw_agreement(items) - chance) / (1 - chance)


def krippendorff_alpha(items: Items) -> float | None:
    """Nominal alpha, for any number of raters of whom not all rated each item."""
    pooled = [rating for item in items for rating in item]
    expected = (len(pooled) * (len(pooled) - 1) - _agreeing_pairs(pooled)) / (len(pooled) - 1)
    observed = sum(len(item) - _agreeing_pairs(item) / (len(item) - 1) for item in items)
    return 1 - observed / expected if expected else None


def _agreeing_pairs(ratings: Sequence[Hashable]) -> int:
    return sum(count * (count - 1) for count in Counter(ratings).values())


def _kappa(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    chance = (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
    return (np.trace(shares, axis1=-2, axis2=-1) - chance) / (1 - chance)
