"""The one conversion that every clip goes through: any recording in, the project's WAV out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from curator.audio import wav
from curator.audio.decode import RESAMPLER, choose_track, decode_track
from curator.audio.probe import Track
from curator.errors import CuratorError
from curator.files import replacing, sha256_of

RECIPE_VERSION = 1  # raise it whenever the same source would give other samples
DITHER_PEAK = 2  # in 16-bit steps: a recording that never exceeds this is silence


@dataclass(frozen=True)
class Converted:
    samples: int
    sha256: str  # of the WAV file
    recipe: dict[str, Any]


def convert(source: Path, destination: Path, language: str | None = None, track: int | None = None) -> Converted:
    """Write the source's track in this language, or with this number, whole or not at all."""
    chosen = choose_track(source, language, track)
    with replacing(destination) as scratch:
        gain = 1.0
        samples, peak = _write(source, chosen, gain, scratch)
        if peak <= DITHER_PEAK:
            raise CuratorError("It is silent from start to end.", "Check that this is the right file.")
        if peak >= wav.FULL_SCALE:
            gain = _rounded_down((wav.FULL_SCALE - 1) / peak)
            samples, _ = _write(source, chosen, gain, scratch)
        sha256 = sha256_of(scratch)
    recipe = {
        "version": RECIPE_VERSION,
        "track": chosen.number,
        "track_language": chosen.language,
        "codec": chosen.codec,
        "sample_rate": chosen.sample_rate,
        "channels": chosen.channels,
        "resampler": RESAMPLER,
        "gain": gain,
    }
    return Converted(samples, sha256, recipe)


def _write(source: Path, track: Track, gain: float, destination: Path) -> tuple[int, float]:
    """Return the length and the peak; the peak is FULL_SCALE or more exactly when a sample did not fit."""
    peak = 0.0

    def quantised() -> Iterator[wav.Pcm]:
        nonlocal peak
        for block in decode_track(source, track):
            steps = np.rint(block * np.float32(gain * wav.FULL_SCALE))
            peak = max(peak, float(steps.max(initial=0)), -1 - float(steps.min(initial=0)))
            if peak < wav.FULL_SCALE:  # after an overflow, this pass only looks for the peak
                yield steps.astype(np.int16)

    return wav.write_blocks(destination, quantised()), peak


def _rounded_down(gain: float) -> float:
    """Keep three digits, so that the last bits of another machine's arithmetic rarely change the gain."""
    scale = 10 ** (2 - math.floor(math.log10(gain)))
    return math.floor(gain * scale) / scale
