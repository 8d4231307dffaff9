"""Name a recording's main language, and decide whether the model hears it well enough to look for switches.

A quick model hears every phrase. A better one hears only what is in doubt, and in longer stretches: on whisper, either
model is often wrong about one phrase, and the better one is seldom wrong about ten seconds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median, median_high

from curator.rules.spans import RATE
from curator.screening.language.knowledge import WELL_KNOWN, likeliest, relatives, share_of
from curator.screening.language.phrases import Hear, Phrase, joined, long_stretches, mean_shares
from curator.screening.language.switches import Switch, find_switches

LEAST_SPEECH = 2 * RATE
SAMPLES = (4, 12)  # long stretches that settle the main language: more where the first few may lie in a switch

# Shares of the main language.
PLAIN = 0.75  # by the quick model: the filed language needs no second opinion
LIKELY = 0.35  # a strong accent can leave the right language no more
CERTAIN = 0.9  # Kyrgyz can pass for Turkish at 0.87, and Frisian for Dutch at 0.86


@dataclass(frozen=True)
class Heard:
    language: str | None = None
    switches: tuple[Switch, ...] = ()


def listen(phrases: Sequence[Phrase], quick: Hear, larger: Hear, filed: str | None) -> Heard:
    """`filed` is the language that the clip is filed under, if any. All codes are Whisper's, where it has one."""
    if joined(phrases).samples < LEAST_SPEECH:
        return Heard()
    quick, larger = cache(quick), cache(larger)
    main, shares = _main_language(phrases, quick, larger, filed)
    if filed and main in relatives(filed):
        main = filed
    elif median(shares) < (LIKELY if filed is None or filed in WELL_KNOWN else CERTAIN):
        return Heard()
    steadiness = median_high(shares)  # a switch may lie under half of the samples
    if steadiness < (LIKELY if main == filed else CERTAIN) or not {main, filed or main} <= WELL_KNOWN:
        return Heard(main)
    return Heard(main, tuple(find_switches(phrases, quick, larger, main)))


def _main_language(phrases: Sequence[Phrase], quick: Hear, larger: Hear, filed: str | None) -> tuple[str, list[float]]:
    """Return the language that most speech is in, and the shares that samples of the speech give it."""
    overall = mean_shares(phrases, quick)
    main = likeliest(overall)
    if overall[main] >= PLAIN and filed == main:
        return main, [overall[main]]
    stretches = long_stretches(phrases)
    for count in SAMPLES:
        samples = [stretches[at] for at in sorted({len(stretches) * (2 * n + 1) // (2 * count) for n in range(count)})]
        sampled = mean_shares(samples, larger)
        main = max(overall, key=lambda code: overall[code] + sampled.get(code, 0))
        if likeliest(sampled) == likeliest(overall):
            break
    return main, [max(share_of(main, overall), share_of(main, larger(sample))) for sample in samples]
