"""Turn stretches of a recording into sound that is comfortable to listen to, a second at a time."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import around
from curator.audio.store import RESTORE_HINT
from curator.audio.wav import FULL_SCALE, Pcm
from curator.errors import CuratorError
from curator.rules.spans import RATE, Span

with warnings.catch_warnings(action="ignore"):  # pydub asks for ffmpeg on import; nothing here needs it
    from pydub import AudioSegment

HEADER_BYTES = 44
COMFORT_DBFS = -26
CEILING_DBFS = -8
MAX_GAIN_DB = 50
FADE_MS = 20
GAP_MS = 250  # tells the ear that one excerpt has ended

_MILLISECOND = RATE // 1000
_LIMITER_FRAME = 2 * _MILLISECOND
_LIMITER_REACH = 12  # frames over which the limiter turns down before a peak, and up after it
_MARGIN = (2 * _LIMITER_REACH + 2) * _LIMITER_FRAME
_LEVEL_PROBES = 32


@dataclass(frozen=True)
class Recording:
    """A working copy."""

    path: Path
    samples: int

    def read(self, start: int, end: int) -> Pcm:
        """Return exactly this many samples, with silence for any beyond the recording's ends."""
        first, last = max(start, 0), min(end, self.samples)
        samples = np.zeros(end - start, np.int16)
        if first < last:
            try:
                stored = np.fromfile(self.path, "<i2", last - first, offset=HEADER_BYTES + 2 * first)
            except OSError as error:
                message = f"The audio {self.path.name} can't be read ({error.strerror})."
                raise CuratorError(message, RESTORE_HINT) from None
            if len(stored) < last - first:
                raise CuratorError(f"The audio {self.path.name} ends early.", RESTORE_HINT)
            samples[first - start : last - start] = stored
        return samples

    def fault(self) -> CuratorError | None:
        """Say why it can't be played to its end."""
        try:
            self.read(self.samples - 1, self.samples)
        except CuratorError as error:
            return error
        return None

    @cached_property
    def comfort_gain_db(self) -> float:
        """One gain for the whole clip, so that its loud and quiet parts still sound loud and quiet."""
        starts = np.linspace(0, max(self.samples - RATE, 0), _LEVEL_PROBES, dtype=int).tolist()
        frames = np.concatenate([self.read(start, start + RATE) for start in starts]).reshape(-1, RATE // 20)
        powers = np.sort(np.square(frames, dtype=np.float32).mean(axis=1))
        powers = powers[powers > 0]
        if not len(powers):
            return 0
        # The upper quartile lies above the pauses and below the taps.
        level = 10 * np.log10(powers[len(powers) * 3 // 4] / FULL_SCALE**2)
        return min(COMFORT_DBFS - float(level), MAX_GAIN_DB)


@dataclass(frozen=True)
class Piece:
    """Sound for the samples from `start` to `end` of one stretch, and then any gap before the next."""

    stretch: int
    start: int
    end: int
    sound: bytes


def pieces(recording: Recording, stretches: Sequence[Span], extra_db: float = 0) -> Iterator[Piece]:
    """Yield the stretches levelled, faded at their edges and joined."""
    gain_db = recording.comfort_gain_db + extra_db
    for index, (first, last) in enumerate(stretches):
        starts = range(first, max(last - RATE // 2, first + 1), RATE)  # the last piece is never too short to fade
        for start, end in zip(starts, [*starts[1:], last], strict=True):
            sound = _levelled(recording, start, end, gain_db)
            if start == first and len(sound) > FADE_MS:
                sound = sound.fade_in(FADE_MS)
            if end == last and len(sound) > FADE_MS:
                sound = sound.fade_out(FADE_MS)
            if end == last and index < len(stretches) - 1:
                sound += AudioSegment.silent(GAP_MS, RATE)
            yield Piece(index, start, end, sound.set_sample_width(2).raw_data)


def _levelled(recording: Recording, start: int, end: int, gain_db: float) -> AudioSegment:
    """Limit first and amplify after, in 32 bits, so that nothing clips and nothing quiet is rounded away."""
    length = end - start + (start - end) % _LIMITER_FRAME
    samples = recording.read(start - _MARGIN, start + length + _MARGIN).astype(np.float64)
    limited = samples * _limiter_gains(samples, FULL_SCALE * 10 ** ((CEILING_DBFS - gain_db) / 20))
    wide = (limited[_MARGIN:-_MARGIN] * 65_536).astype(np.int32)
    return AudioSegment(wide.tobytes(), sample_width=4, frame_rate=RATE, channels=1).apply_gain(gain_db)


def _limiter_gains(samples: NDArray[np.float64], ceiling: float) -> NDArray[np.float64]:
    peaks = np.abs(samples).reshape(-1, _LIMITER_FRAME).max(axis=1)
    needed = ceiling / np.maximum(peaks, ceiling)
    smooth = around(around(needed, _LIMITER_REACH + 1).min(axis=1), _LIMITER_REACH).mean(axis=1)
    return np.interp(np.arange(len(samples)), (np.arange(len(smooth)) + 0.5) * _LIMITER_FRAME, smooth)
