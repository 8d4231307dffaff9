"""Describe a recording so that it is known again after it was trimmed, turned down, sped up or encoded anew.

A fingerprint has a code every 40 ms: fifteen signs that say how the spectrum's broad shape is changing. Whisper has no
harmonics, so this follows its formants instead of spectral peaks. About three times a second, two codes form a
landmark, by which it is looked up.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import BIN_HERTZ, HOP, Floats, Pieces, around, band_power, decibels
from curator.audio.wav import FULL_SCALE, read_blocks
from curator.errors import CuratorError

VERSION = 1
# A copy that plays faster is also higher. These are the pitches at which a new recording is sought, its own first.
PITCHES = (1.0, 0.94, 0.96, 0.98, 1.02, 1.04, 1.06)

_HEADER = struct.Struct("<4sHQI")  # mark, version, samples, landmarks
_MARK = b"ASFP"
_BANDS, BITS, _HASHED_BITS = 17, 15, 13
_EDGES_HERTZ = np.geomspace(400, 4800, _BANDS + 1)
_RIPPLES = np.cos(np.outer(np.arange(0.5, _BANDS), np.arange(1, BITS + 1)) * np.pi / _BANDS).astype(np.float32) / 3
TELLING = 1 << BITS  # set where the sound is in the foreground: only there do codes count
_REACH = 18  # frames to either side that make one code
CODE_SAMPLES = 2 * HOP


@dataclass(frozen=True)
class Fingerprint:
    samples: int
    codes: NDArray[np.uint16]
    hashes: NDArray[np.uint32]  # one for each landmark, in order of time
    frames: NDArray[np.uint32]  # where each landmark is, in hops

    def __bytes__(self) -> bytes:
        arrays = (self.hashes.astype("<u4"), self.frames.astype("<u4"), self.codes.astype("<u2"))
        return _HEADER.pack(_MARK, VERSION, self.samples, len(self.hashes)) + b"".join(map(bytes, arrays))

    @classmethod
    def parse(cls, packed: bytes) -> Self:
        mark, version, samples, count = _HEADER.unpack(packed[: _HEADER.size].ljust(_HEADER.size))
        if mark == _MARK and version > VERSION:
            raise CuratorError("A newer asmr-curator made this fingerprint.", "Upgrade asmr-curator.")
        length = samples // CODE_SAMPLES
        if mark == _MARK and len(packed) == _HEADER.size + 8 * count + 2 * length:
            hashes, frames = np.frombuffer(packed, "<u4", 2 * count, _HEADER.size).reshape(2, count)
            if (frames < 2 * length).all():
                return cls(samples, np.frombuffer(packed, "<u2", length, _HEADER.size + 8 * count), hashes, frames)
        raise CuratorError("An audio fingerprint is damaged.", "Restore the file that holds it from a copy.")

    @cached_property
    def first_landmarks(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Each hash once, sorted, with the frame where it first occurs."""
        hashes, first = np.unique(self.hashes, return_index=True)
        return hashes, self.frames[first].astype(np.int64)


class Fingerprinter:
    """Takes a recording's spectrogram piece by piece. Its arrays have a row for each pitch, and then time."""

    def __init__(self, pitches: Sequence[float] = PITCHES[:1]) -> None:
        self._shifted = tuple(pitches[1:])
        self._held = np.zeros((len(pitches), _REACH, _BANDS), np.float32)
        self._parts: list[tuple[NDArray[np.uint16], Floats, Floats]] = []  # each frame's code, doubt and level

    def add(self, spectrum: Floats) -> None:
        bands = band_power(spectrum, _EDGES_HERTZ)[None]
        if self._shifted:
            bands = np.concatenate([bands, _shifted_bands(spectrum, self._shifted)])
        self._add_bands(bands)

    def _add_bands(self, bands: Floats) -> None:
        power = np.concatenate([self._held, bands], axis=1)
        self._held = power[:, -2 * _REACH :]
        power = _smoothed(power, 1, 1, 2, 4)
        total = power[:1].sum(axis=2, keepdims=True)
        floor = _smoothed(total, 1, 1, 2, 4, 8) * 0.002 + 1e-20  # hides what a codec does to the pauses
        shape = _smoothed(np.log(power[:, 8:-8] + floor), 1, 1, 2) @ _RIPPLES
        change = shape[:, 8:] - shape[:, :-8]
        codes = np.packbits(change > 0, axis=2, bitorder="little").view("<u2")[..., 0]
        size = np.abs(change)
        changing = size.mean(axis=2) > 0.1  # in silence or a steady tone, the signs mean nothing
        doubt = np.exp(size[..., :_HASHED_BITS] / -0.15).sum(axis=2)
        self._parts.append((codes | changing * np.uint16(TELLING), doubt, decibels(total[0, 14:-14, 0])))

    def finish(self, samples: int) -> tuple[Fingerprint, ...]:
        """Return a fingerprint for each pitch: the one that the sound would have had before it was raised so."""
        self._add_bands(np.zeros((len(self._held), 2 * _REACH, _BANDS), np.float32))
        all_codes, all_doubts, levels = zip(*self._parts, strict=True)
        level, frames = np.concatenate(levels), samples // CODE_SAMPLES * 2
        tops = np.maximum.reduceat(level, np.arange(0, len(level), 10))
        nearby = np.repeat(around(tops, 8).max(axis=1), 10)[: len(level)]
        background = (level < nearby - 13) | (level < np.percentile(tops, 90) - 35)
        finished = []
        for pitch in range(len(self._held)):
            codes, doubt = (np.concatenate([part[pitch] for part in parts]) for parts in (all_codes, all_doubts))
            codes[background] &= TELLING - 1
            finished.append(Fingerprint(samples, codes[:frames:2].copy(), *_landmarks(codes[:frames], doubt[:frames])))
        return tuple(finished)


def _shifted_bands(spectrum: Floats, pitches: Sequence[float]) -> Floats:
    """Return each band's power with its edges raised by each pitch, which puts them inside bins."""
    edges = np.outer(pitches, np.round(_EDGES_HERTZ / BIN_HERTZ) - 0.5) + 0.5
    bins = edges.astype(int)
    power = np.square(spectrum[:, : bins.max() + 1])
    below = np.cumsum(power, axis=1, dtype=np.float64)[:, bins] - power[:, bins] * (bins + 1 - edges)
    return np.diff(below).clip(0).astype(np.float32).swapaxes(0, 1)


def _smoothed(rows: Floats, *lags: int) -> Floats:
    """Average over a window as long as the lags together; the result is that much shorter."""
    for lag in lags:
        rows = rows[:, lag:] + rows[:, :-lag]
    return rows * 0.5 ** len(lags)


def _landmarks(codes: NDArray[np.uint16], doubt: Floats) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Pair codes 200 ms apart, wherever their signs are least likely to flip."""
    doubt = np.where(codes[5:-5] >= TELLING, doubt[:-10] + doubt[10:], np.inf)
    least = np.pad(doubt, 5, constant_values=np.inf)
    for lag in (1, 2, 3, 4):
        least = np.minimum(least[lag:], least[:-lag])
    chosen = np.flatnonzero((doubt == least) & np.isfinite(doubt))
    halves = codes.astype(np.uint32) % (1 << _HASHED_BITS)
    return halves[chosen] << np.uint32(_HASHED_BITS) | halves[chosen + 10], (chosen + 5).astype(np.uint32)


def fingerprint_wav(path: Path, start: int = 0, end: int | None = None) -> bytes:
    """Fingerprint a working copy, or a span of its samples, in about 75 bytes a second."""
    return bytes(fingerprints_at(PITCHES[:1], path, start, end)[0])


def fingerprints_at(
    pitches: Sequence[float], path: Path, start: int = 0, end: int | None = None
) -> tuple[Fingerprint, ...]:
    pieces = Pieces(block * np.float32(1 / FULL_SCALE) for block in read_blocks(path, start, end))
    fingerprinter = Fingerprinter(pitches)
    for _, spectrum in pieces:
        fingerprinter.add(spectrum)
    return fingerprinter.finish(pieces.samples)
