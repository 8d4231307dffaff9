"""Name a recording's main language and find where it switches.

A quick model hears every phrase. A better one hears only what is in doubt, and in longer stretches: on whisper, either
model is wrong about one phrase in ten, and the better one is seldom wrong about ten seconds.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt
from statistics import median

import numpy as np

from curator.audio.spectrum import runs
from curator.rules.spans import RATE, Span
from curator.screening.language.knowledge import WELL_KNOWN, Shares, likeliest, relatives, share_of
from curator.screening.language.phrases import Phrase, joined

Hear = Callable[[Phrase], Shares]

LEAST_SPEECH = 2 * RATE
LONG_STRETCH = 10 * RATE
SAMPLES = 4  # long stretches that settle the main language
PLAIN = 0.75  # the quick model's mean share at which the main language needs no second opinion
LIKELY = 0.4  # a strong accent can leave the right language no more
CERTAIN = 0.9  # Kyrgyz can pass for Turkish at 0.87, and Frisian for Dutch at 0.86
SUSPECT = 0.3  # a phrase's share of the main language that calls for the better model
FOREIGN = 0.1  # the same, by both models, that makes it part of a possible switch
ABSENT = 0.03  # the same, over a whole stretch, that confirms it
SHORTEST_SWITCH = 4 * RATE


@dataclass(frozen=True)
class Switch:
    span: Span
    strength: float
    confirmed: bool


@dataclass(frozen=True)
class Heard:
    language: str | None = None
    switches: tuple[Switch, ...] = ()


def listen(phrases: Sequence[Phrase], quick: Hear, close: Hear, filed: str | None) -> Heard:
    """`filed` is the language that the clip is filed under, if any. All codes are Whisper's, where it has one."""
    if joined(phrases).samples < LEAST_SPEECH:
        return Heard()
    quick, close = cache(quick), cache(close)
    main, steadiness = _main_language(phrases, quick, close, filed)
    if filed and main in relatives(filed):
        main = filed
    elif steadiness < (LIKELY if filed is None or filed in WELL_KNOWN else CERTAIN):
        return Heard()
    if steadiness < (LIKELY if main == filed else CERTAIN) or not {main, filed or main} <= WELL_KNOWN:
        return Heard(main)
    return Heard(main, tuple(_switches(phrases, quick, close, main)))


def _main_language(phrases: Sequence[Phrase], quick: Hear, close: Hear, filed: str | None) -> tuple[str, float]:
    """Return the language that most speech is in, and the share that a typical stretch gives it."""
    overall = _mean(phrases, quick)
    main = likeliest(overall)
    if overall[main] >= PLAIN and filed == main:
        return main, overall[main]
    stretches = _long_stretches(phrases)
    samples = [stretches[at] for at in sorted({len(stretches) * (2 * n + 1) // (2 * SAMPLES) for n in range(SAMPLES)})]
    sampled = _mean(samples, close)
    main = max(overall, key=lambda code: overall[code] + sampled.get(code, 0))
    return main, max(share_of(main, overall), median(share_of(main, close(sample)) for sample in samples))


def _switches(phrases: Sequence[Phrase], quick: Hear, close: Hear, main: str) -> Iterator[Switch]:
    def is_foreign(phrase: Phrase) -> bool:
        closely = share_of(main, close(phrase))
        return closely < ABSENT * 2 or sqrt(closely * share_of(main, quick(phrase))) < FOREIGN

    foreign = np.zeros(len(phrases), bool)
    waiting = [at for at, phrase in enumerate(phrases) if share_of(main, quick(phrase)) < SUSPECT]
    while waiting:
        at = waiting.pop()
        if not foreign[at] and is_foreign(phrases[at]):
            foreign[at] = True
            beside = (near for near in (at - 1, at + 1) if 0 <= near < len(phrases))
            waiting += [near for near in beside if share_of(main, quick(phrases[near])) < CERTAIN]
    for first, last in runs(foreign):
        run = phrases[first:last]
        if joined(run).samples >= SHORTEST_SWITCH:
            yield from _judged(run, quick, close, main)


def _judged(run: Sequence[Phrase], quick: Hear, close: Hear, main: str) -> Iterator[Switch]:
    """Mumbling is also unlike the main language. A switch must sound like one other language throughout."""
    shares = _mean(_long_stretches(run), close)
    other = likeliest({code: share for code, share in shares.items() if code not in relatives(main)})
    sureness, seconded = share_of(other, shares), share_of(other, _mean(run, quick))
    is_short = joined(run).samples < LONG_STRETCH
    plain = sureness > CERTAIN and seconded > LIKELY if is_short else sureness > 0.5
    left = share_of(main, shares)
    if left < SUSPECT:
        yield Switch(joined(run).span, round((1 + sureness) / 2 * (1 - left), 2), plain and left < ABSENT)


def _long_stretches(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Join neighbours into stretches of 10 s or a little more."""
    stretches: list[Phrase] = []
    for phrase in phrases:
        short = stretches and stretches[-1].samples < LONG_STRETCH
        stretches.append(joined([stretches.pop(), phrase]) if short else phrase)
    if len(stretches) > 1 and stretches[-1].samples < LONG_STRETCH // 2:
        stretches[-2:] = [joined(stretches[-2:])]
    return stretches


def _mean(phrases: Sequence[Phrase], hear: Hear) -> Shares:
    total = sum(phrase.samples for phrase in phrases)
    mean: dict[str, float] = {}
    for phrase in phrases:
        weight = phrase.samples / total
        for code, share in hear(phrase).items():
            mean[code] = mean.get(code, 0) + share * weight
    return mean
