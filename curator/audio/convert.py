"""The one conversion that every clip goes through: any recording in, the project's WAV out."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from curator.audio import wav
from curator.audio.decode import RESAMPLER, Decoder
from curator.errors import CuratorError
from curator.files import replacing, sha256_of

RECIPE_VERSION = 2  # raise it whenever the same source would give other samples
DITHER_PEAK = 2  # in 16-bit steps: a recording that never exceeds this is silence


@dataclass(frozen=True)
class Converted:
    samples: int
    sha256: str  # of the WAV file
    recipe: dict[str, Any]


def convert(
    source: Path,
    destination: Path,
    language: str | None = None,
    recipe: Mapping[str, Any] | None = None,
    partial: bool = False,
) -> Converted:
    """Write the source's track in this language, whole or not at all. With `partial`, a damaged source is taken too.

    With the `recipe` of an earlier conversion, the same source gives the same samples again.
    """
    recipe = recipe or {}
    number = recipe["track"] if isinstance(recipe.get("track"), int) else None
    # The first version passed some damage that is noticed now.
    is_first_version = recipe.get("version") == 1
    partial = partial or is_first_version or "damage" in recipe
    decoder = Decoder(source, language, number, partial=partial, as_declared=is_first_version)
    with replacing(destination) as scratch:
        gain = 1.0
        samples, peak = _write(decoder, gain, scratch)
        if peak <= DITHER_PEAK:
            raise CuratorError("It is silent from start to end.", "Check that this is the right file.")
        if peak >= wav.FULL_SCALE:
            gain = _rounded_down((wav.FULL_SCALE - 1) / peak)
            samples, _ = _write(decoder, gain, scratch)
        sha256 = sha256_of(scratch)
    made = {
        "version": 1 if is_first_version else RECIPE_VERSION,
        "track": decoder.track.number,
        "track_language": decoder.track.language,
        "codec": decoder.track.codec,
        "sample_rate": decoder.track.sample_rate,
        "channels": decoder.channels,
        "resampler": RESAMPLER,
        "gain": gain,
    }
    return Converted(samples, sha256, made | ({"damage": decoder.damage} if decoder.damage else {}))


def _write(decoder: Decoder, gain: float, destination: Path) -> tuple[int, float]:
    """Return the length and the peak; the peak is FULL_SCALE or more exactly when a sample did not fit."""
    peak = 0.0

    def quantised() -> Iterator[wav.Pcm]:
        nonlocal peak
        for block in decoder.blocks():
            steps = np.rint(block * np.float32(gain * wav.FULL_SCALE))
            peak = max(peak, float(steps.max(initial=0)), -1 - float(steps.min(initial=0)))
            if peak < wav.FULL_SCALE:  # after an overflow, this pass only looks for the peak
                yield steps.astype(np.int16)

    return wav.write_blocks(destination, quantised()), peak


def _rounded_down(gain: float) -> float:
    """Keep three digits, so that the last bits of another machine's arithmetic rarely change the gain."""
    scale = 10 ** (2 - math.floor(math.log10(gain)))
    return math.floor(gain * scale) / scale
