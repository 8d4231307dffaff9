"""Find the moments at which speech can be cut without cutting a word."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import HOP, STEP, Floats, around, band_power, decibels, runs
from curator.rules.spans import RATE, Range, union
from curator.screening.results import LabelledSpan

FRAMES_A_SECOND = RATE // HOP
SHORTEST_PAUSE_FRAMES = 8  # 160 ms: the closure of a p, t or k inside a word is shorter
LONGEST_PHRASE_FRAMES = 8 * FRAMES_A_SECOND
WORDLESS_UNDER = 0.2
_REACH_FRAMES = 2 * FRAMES_A_SECOND  # pauses are also wanted this far outside the speech
_BAND_HERTZ = (400, 7000)


def speech_power(spectrum: Floats) -> Floats:
    return band_power(spectrum, _BAND_HERTZ)[:, 0]


def find_pauses(power: Floats, spans: Sequence[LabelledSpan], spoken: Floats | None = None) -> tuple[Range, ...]:
    """Return the pauses in and around the speech. Where a background hides them, its quietest moments stand in.

    `spoken` is the detector's probability of speech at each step. With it, a pause may be filled with other sound.
    """
    level = decibels(around(power, 1).mean(axis=1))
    wordless = np.zeros(len(level), bool)
    if spoken is not None:
        wordless = np.repeat(around(spoken, 1).max(axis=1) < WORDLESS_UNDER, STEP // HOP)
    quiet = wordless | (level < _threshold(level, wordless))
    speech = (span.span for span in spans if span.label in ("whisper", "voiced"))
    last = int(spans[-1].end * FRAMES_A_SECOND) if spans else 0
    near = union((max(0, start // HOP - _REACH_FRAMES), min(last, end // HOP + _REACH_FRAMES)) for start, end in speech)
    found = []
    for first, end in near:
        position = first
        for start, stop in runs(quiet[first:end]):
            if stop - start >= SHORTEST_PAUSE_FRAMES:
                found += [*_quietest(level, position, first + start), (first + start, first + stop)]
                position = first + stop
        found += _quietest(level, position, end)
    return tuple((start / FRAMES_A_SECOND, stop / FRAMES_A_SECOND) for start, stop in found)


def _threshold(level: Floats, wordless: NDArray[np.bool_]) -> Floats:
    """Set it between the loudest speech and the quietest sound of the few seconds around each frame."""
    starts = np.arange(0, len(level), FRAMES_A_SECOND // 2)
    loud = around(np.maximum.reduceat(np.where(wordless, level.min(), level), starts), 3).max(axis=1)
    floor = around(np.minimum.reduceat(level, starts), 6).min(axis=1)
    threshold = np.maximum(loud - 28, floor + np.maximum(3, (loud - floor) / 4))
    return np.repeat(threshold, FRAMES_A_SECOND // 2)[: len(level)]


def _quietest(level: Floats, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Part a stretch that has no pause at its quietest moments, until no part is longer than a phrase."""
    while end - start > LONGEST_PHRASE_FRAMES:
        start += FRAMES_A_SECOND
        window = level[start : start + LONGEST_PHRASE_FRAMES - 2 * FRAMES_A_SECOND]
        start += int(around(window, SHORTEST_PAUSE_FRAMES // 2).mean(axis=1).argmin())
        yield start, start + 1
