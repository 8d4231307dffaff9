"""Estimate, from the random excerpts, the share of the audio put to the auditors that they would have cut."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from curator.release.schema import PurityRow

Z_95 = 1.96
PADDING = 0.1  # of an excerpt; more would make the interval cover well over 95%


@dataclass(frozen=True)
class Estimate:
    share: float
    low: float
    high: float
    excerpts: int
    clips: int
    heard_seconds: float
    sampled_from: float  # the seconds that it speaks for

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.low:.1%} to {self.high:.1%})"


def estimate(rows: Iterable[PurityRow]) -> Estimate | None:
    """Return the share with its 95% interval, or nothing when no excerpt was heard by two.

    Each clip is a stratum, weighted by its length: a long clip has no more excerpts than a short one.
    The interval is Wilson's, at the sample size that the variance implies. Faults are rare, so a sample often shows
    little variance or none; a part of one faulty excerpt, of the usual weight, is added to it.
    """
    sampled = [row for row in rows if row.excerpts]
    if not sampled:
        return None
    total = sum(row.sampled_from for row in sampled)
    share = sum(row.sampled_from * _cut_share(row) for row in sampled) / total
    variance = usual_weight = 0.0
    for row in sampled:
        heard, count = _heard(row), len(row.excerpts)
        weight = (row.sampled_from / total) ** 2 * max(0.0, 1 - heard / row.sampled_from)
        usual_weight += weight * sum((seconds / heard) ** 2 for seconds, _ in row.excerpts)
        scatter = sum(((cut - _cut_share(row) * seconds) / heard) ** 2 for seconds, cut in row.excerpts)
        variance += weight * (scatter * count / (count - 1) if count > 1 else share * (1 - share))
    low = high = share  # if all was heard, nothing is left to chance
    if usual_weight > 1e-9:
        added = PADDING * usual_weight
        low, high = _wilson(share, (share + added) * (1 - share + added) / (variance + added * usual_weight))
    excerpts = sum(len(row.excerpts) for row in sampled)
    return Estimate(share, low, high, excerpts, len(sampled), sum(map(_heard, sampled)), total)


def _heard(row: PurityRow) -> float:
    return sum(seconds for seconds, _ in row.excerpts)


def _cut_share(row: PurityRow) -> float:
    return sum(cut for _, cut in row.excerpts) / _heard(row)


def _wilson(share: float, size: float) -> tuple[float, float]:
    pull = Z_95**2 / size
    middle, reach = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0.0, (middle - reach) / (1 + pull)), min(1.0, (middle + reach) / (1 + pull))
