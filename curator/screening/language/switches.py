"""Find the stretches that are not in a recording's main language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt
from statistics import mean

import numpy as np

from curator.audio.spectrum import runs
from curator.rules.spans import RATE, Span
from curator.screening.language.knowledge import Shares, likeliest, relatives, share_of
from curator.screening.language.phrases import Hear, Phrase, joined, long_stretches, mean_shares

# Shares of the main language.
CLEAR = 0.9  # by the quick model: a phrase that needs no closer look even beside a foreign one
SUSPECT = 0.3
FOREIGN = 0.1
ABSENT = 0.03

SHORTEST = 4 * RATE
RETURNING = 0.3  # the share, between the two models, of a language that another stretch has already switched to
ENOUGH_EVIDENCE = 38  # seconds times log odds: 10 s at 45 to 1, or 20 s at 7 to 1
MAX_ODDS = 1000  # the model is never as right as it is sure


@dataclass(frozen=True)
class Switch:
    span: Span
    strength: float
    confirmed: bool  # if not, it is a place for the auditors to hear


def find_switches(phrases: Sequence[Phrase], quick: Hear, larger: Hear, main: str) -> Iterator[Switch]:
    def by_both(at: int) -> float:
        return sqrt(share_of(main, larger(phrases[at])) * share_of(main, quick(phrases[at])))

    def beside(at: int) -> list[int]:
        return [near for near in (at - 1, at + 1) if 0 <= near < len(phrases) and quickly[near] < CLEAR]

    quickly = [share_of(main, quick(phrase)) for phrase in phrases]
    foreign = np.zeros(len(phrases), bool)
    waiting = [at for at, share in enumerate(quickly) if share < SUSPECT]
    while waiting:
        at = waiting.pop()
        if not foreign[at] and (by_both(at) < FOREIGN or share_of(main, larger(phrases[at])) < 2 * ABSENT):
            foreign[at] = True
            waiting += beside(at)

    strengths, cut = np.zeros(len(phrases)), np.zeros(len(phrases), bool)
    for first, last in runs(foreign):
        strengths[first:last], cut[first:last] = _judge(phrases[first:last], quick, larger, main)
    # A language that is surely spoken in the recording needs less proof when it comes back.
    spoken = {_other(mean_shares(long_stretches(phrases[first:last]), larger), main) for first, last in runs(cut)}
    for at in np.flatnonzero(foreign & ~cut).tolist():
        shares = (mean(share_of(code, hear(phrases[at])) for hear in (quick, larger)) for code in spoken)
        if (share := max(shares, default=0)) > RETURNING:
            strengths[at], cut[at] = min(1, (1 + share) / 2), True
    waiting = [near for at in np.flatnonzero(cut).tolist() for near in beside(at)]
    while waiting:  # next to a sure switch, a doubtful phrase is more likely part of it than not
        at = waiting.pop()
        if not cut[at] and by_both(at) < SUSPECT:
            cut[at] = True
            waiting += beside(at)
    for confirmed, marked in ((True, cut), (False, (strengths > 0) & ~cut)):
        for first, last in runs(marked):
            yield Switch(joined(phrases[first:last]).span, round(float(strengths[first:last].max()), 2), confirmed)


def _other(shares: Shares, main: str) -> str:
    return likeliest({code: share for code, share in shares.items() if code not in relatives(main)})


def _judge(run: Sequence[Phrase], quick: Hear, larger: Hear, main: str) -> tuple[float, bool]:
    """Hear the run as a whole. Mumbling is also unlike the main language: a switch must sound like one other."""
    samples = joined(run).samples
    if samples < SHORTEST:
        return 0, False
    shares = mean_shares(long_stretches(run), larger)
    left = share_of(main, shares)
    if left >= SUSPECT:
        return 0, False
    other, quickly = _other(shares, main), mean_shares(run, quick)
    sureness = min(1, share_of(other, shares))
    both_are_sure = sureness > 0.9 and left < ABSENT and share_of(other, quickly) > 0.4
    left_by_both = sqrt(left * share_of(main, quickly))
    evidence = samples / RATE * log(sureness / max(left_by_both, sureness / MAX_ODDS))
    return (1 + sureness) / 2 * (1 - left), both_are_sure or (sureness > 0.4 and evidence > ENOUGH_EVIDENCE)
