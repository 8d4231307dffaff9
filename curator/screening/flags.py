"""Find the stretches that may have a fault. Every rule compares levels within the recording, never with a constant."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from curator.audio.fingerprint import Fingerprint
from curator.audio.matching import repeats
from curator.audio.spectrum import HOP, STEP, Floats, around, band_power, bridged, decibels, runs
from curator.screening.detector import MUSIC, VOICED, WHISPER
from curator.screening.results import Flag, FlagKind
from curator.screening.timeline import Mask, anchored, music_playing, smoothed, steps, time_of

NOISY_UNDER_DECIBELS = 12  # how near the speech a steady sound must come
NARROW_UNDER_DECIBELS = 43  # how far the treble must lie under the middle of the spectrum
LOOP_SECONDS = 10
_BAND_EDGES_HERTZ = (300, 3400, 4600, 7000)

STEP_LEVELS = np.dtype(
    [(name, "f4") for name in ("middle", "treble", "mean", "lowest", "peak", "at_peak", "near_peak")]
)


def step_levels(samples: Floats, spectrum: Floats) -> NDArray[np.void]:
    """Reduce a piece to the few numbers a step that the rules need."""
    levels = np.empty(len(samples) // STEP, STEP_LEVELS)
    bands = band_power(spectrum, _BAND_EDGES_HERTZ).T.reshape(3, len(levels), STEP // HOP)
    whole = bands.sum(axis=0)
    levels["middle"], _, levels["treble"] = bands.mean(axis=2)
    levels["mean"], levels["lowest"] = whole.mean(axis=1), whole.min(axis=1)
    size = np.abs(samples).reshape(-1, STEP)
    levels["peak"] = peak = size.max(axis=1)
    for name, share in (("at_peak", 0.85), ("near_peak", 0.6)):
        levels[name] = np.bitwise_count(np.packbits(size > share * peak[:, None], axis=1).view(np.uint64)).sum(axis=1)
    return levels


def find_flags(
    probabilities: Floats, labels: NDArray[np.int_], levels: NDArray[np.void], fingerprint: Fingerprint, seconds: float
) -> tuple[Flag, ...]:
    speech, music = np.isin(labels, (WHISPER, VOICED)), music_playing(probabilities)
    suspicions: dict[FlagKind, tuple[Mask, NDArray]] = {
        "music": (music, probabilities[:, MUSIC]),
        "noise": _noise(levels, speech, music),
        "clipping": _clipping(levels, speech),
        "narrow_bandwidth": _narrow_bandwidth(levels, speech),
        "loop": _loop(fingerprint, speech),
    }
    flags = [flag for kind, found in suspicions.items() for flag in _stretches(kind, *found, seconds)]
    return tuple(sorted(flags, key=lambda flag: (-flag.strength, flag.start)))


def _stretches(kind: FlagKind, suspect: Mask, severity: NDArray, seconds: float) -> Iterator[Flag]:
    """Yield a flag for each run. Brief ones rank lower: they matter less and are wrong more often."""
    for first, last in runs(bridged(suspect, steps(5))):
        start, end = time_of(first, seconds), time_of(last, seconds)
        heard = np.clip(severity[first:last], 0, 1) * suspect[first:last]
        plainness = np.convolve(heard, np.ones(min(steps(5), len(heard))), "valid") / min(steps(5), len(heard))
        middle = first + int(plainness.round(2).argmax()) + (len(heard) - len(plainness) + 1) // 2
        strength = round(float(plainness.max()) * min(1, 0.4 + (end - start) / 30), 2)
        if start < end:
            yield Flag(kind=kind, start=start, end=end, listen_at=time_of(middle, seconds), strength=strength)


def _noise(levels: NDArray[np.void], speech: Mask, music: Mask) -> tuple[Mask, NDArray]:
    """Find where even the pauses are nearly as loud as the recording's speech."""
    power = levels["mean"][speech] if speech.any() else levels["mean"]
    usual = decibels(np.percentile(power, 70))
    floor = decibels(around(levels["lowest"], steps(1.5)).min(axis=1))
    nearby = decibels(smoothed(levels["mean"], 3))  # keeps a louder passage of clean speech from counting
    excess = floor - np.maximum(usual, nearby) + NOISY_UNDER_DECIBELS
    noisy = (excess > 0) & ~music
    return anchored(bridged(noisy, steps(2)), noisy, 3), 0.5 + (floor - usual + NOISY_UNDER_DECIBELS) / 24


def _clipping(levels: NDArray[np.void], speech: Mask) -> tuple[Mask, NDArray]:
    """Find where samples pile up at a ceiling. It need not be full scale: clipped sound can be turned down."""
    at_ceiling = speech & (levels["peak"] > 0.8 * around(levels["peak"], steps(2)).max(axis=1))
    at_peak, near_peak = (smoothed(levels[name] * at_ceiling, 4) / STEP for name in ("at_peak", "near_peak"))
    piled = (at_peak > 0.002) & (at_peak > 0.4 * near_peak)
    return anchored(piled, piled, 2), 0.3 + at_peak * 20


def _narrow_bandwidth(levels: NDArray[np.void], speech: Mask) -> tuple[Mask, NDArray]:
    """Find speech with next to no treble, as from a telephone."""
    middle, treble = (decibels(smoothed(levels[name] * speech, 8)) for name in ("middle", "treble"))
    narrow = speech & (middle - treble > NARROW_UNDER_DECIBELS)
    return anchored(bridged(narrow, steps(3)), narrow, 4), 0.3 + (middle - treble - NARROW_UNDER_DECIBELS) / 60


def _loop(fingerprint: Fingerprint, speech: Mask) -> tuple[Mask, NDArray]:
    """Find repeated speech. A backing track that comes round again counts only if it is most of the recording."""
    repeated = np.zeros_like(speech)
    for repeat in repeats(fingerprint):
        repeated[repeat.start // STEP : -(-repeat.end // STEP)] = True
    repeated = anchored(repeated, repeated if repeated.mean() > 0.45 else speech, LOOP_SECONDS)
    return repeated, np.full(len(speech), 0.5 + repeated.mean() / 2)
