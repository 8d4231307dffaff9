"""Recognise a recording after it was trimmed, turned down or encoded again.

A fingerprint has a code every 40 ms: fifteen signs that say how the spectrum's broad shape is changing. Whisper has no
harmonics, so this follows its formants instead of spectral peaks. About three times a second, two codes form a
landmark. Equal landmarks propose how two recordings line up, and the codes confirm it.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import HOP, Floats, Pieces, around, band_power, bridged, decibels, runs
from curator.audio.wav import FULL_SCALE, read_blocks
from curator.errors import CuratorError
from curator.rules.spans import RATE, total_samples

VERSION = 1
MIN_VOTES = 3  # landmarks that must agree on an offset before it is tried
SAME_RECORDING_SECONDS = 30  # longer than a jingle

_HEADER = struct.Struct("<4sHQI")  # mark, version, samples, landmarks
_MARK = b"ASFP"
_BANDS, _BITS, _HASHED_BITS = 17, 15, 13
_EDGES_HERTZ = np.geomspace(400, 4800, _BANDS + 1)
_RIPPLES = np.cos(np.outer(np.arange(0.5, _BANDS), np.arange(1, _BITS + 1)) * np.pi / _BANDS).astype(np.float32) / 3
_TELLING = 1 << _BITS  # set where the sound is in the foreground: only there do codes count
_REACH = 18  # frames to either side that make one code
_CODE_SAMPLES = 2 * HOP
_CODES_A_SECOND = RATE // _CODE_SAMPLES
_COMPARED_REACH = 2 * _CODES_A_SECOND
_MIN_TELLING_CODES = 12
_MAX_WRONG_BITS = 0.3  # unrelated sound gets half of them wrong
_MAX_FRUITLESS_OFFSETS = 100

Mask = NDArray[np.bool_]


class Overlap(NamedTuple):
    """Samples `start` to `end` of one recording are heard `offset` samples later in the other."""

    start: int
    end: int
    offset: int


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
        length = samples // _CODE_SAMPLES
        if mark == _MARK and len(packed) == _HEADER.size + 8 * count + 2 * length:
            hashes, frames = np.frombuffer(packed, "<u4", 2 * count, _HEADER.size).reshape(2, count)
            if (frames < 2 * length).all():
                return cls(samples, np.frombuffer(packed, "<u2", length, _HEADER.size + 8 * count), hashes, frames)
        raise CuratorError("An audio fingerprint is damaged.", "Restore the file that holds it from a copy.")

    def first_landmarks(self) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """Return each hash once, sorted, with the frame where it first occurs."""
        hashes, first = np.unique(self.hashes, return_index=True)
        return hashes, self.frames[first].astype(np.int64)


class Fingerprinter:
    """Takes a recording's spectrogram piece by piece."""

    def __init__(self) -> None:
        self._held = np.zeros((_REACH, _BANDS), np.float32)
        self._parts: list[tuple[NDArray[np.uint16], Floats, Floats]] = []  # each frame's code, level and doubt

    def add(self, spectrum: Floats) -> None:
        self._add_bands(band_power(spectrum, _EDGES_HERTZ))

    def _add_bands(self, bands: Floats) -> None:
        power = np.concatenate([self._held, bands])
        self._held = power[-2 * _REACH :]
        power = _smoothed(power, 1, 1, 2, 4)
        total = power.sum(axis=1, keepdims=True)
        floor = _smoothed(total, 1, 1, 2, 4, 8) * 0.002 + 1e-20  # hides what a codec does to the pauses
        shape = _smoothed(np.log(power[8:-8] + floor), 1, 1, 2) @ _RIPPLES
        change = shape[8:] - shape[:-8]
        codes = np.packbits(change > 0, axis=1, bitorder="little").view("<u2")[:, 0]
        size = np.abs(change)
        changing = size.mean(axis=1) > 0.1  # in silence or a steady tone, the signs mean nothing
        doubt = np.exp(size[:, :_HASHED_BITS] / -0.15).sum(axis=1)
        self._parts.append((codes | changing * np.uint16(_TELLING), decibels(total[14:-14, 0]), doubt))

    def finish(self, samples: int) -> Fingerprint:
        self._add_bands(np.zeros((2 * _REACH, _BANDS), np.float32))
        codes, level, doubt = map(np.concatenate, zip(*self._parts, strict=True))
        tops = np.maximum.reduceat(level, np.arange(0, len(level), 10))
        nearby = np.repeat(around(tops, 8).max(axis=1), 10)[: len(level)]
        codes[(level < nearby - 13) | (level < np.percentile(tops, 90) - 35)] &= _TELLING - 1
        codes = codes[: samples // _CODE_SAMPLES * 2]
        return Fingerprint(samples, codes[::2].copy(), *_landmarks(codes, doubt[: len(codes)]))


def _smoothed(rows: Floats, *lags: int) -> Floats:
    """Average over a window as long as the lags together; the result is that much shorter."""
    for lag in lags:
        rows = rows[lag:] + rows[:-lag]
    return rows * 0.5 ** len(lags)


def _landmarks(codes: NDArray[np.uint16], doubt: Floats) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Pair codes 200 ms apart, wherever their signs are least likely to flip."""
    doubt = np.where(codes[5:-5] >= _TELLING, doubt[:-10] + doubt[10:], np.inf)
    least = np.pad(doubt, 5, constant_values=np.inf)
    for lag in (1, 2, 3, 4):
        least = np.minimum(least[lag:], least[:-lag])
    chosen = np.flatnonzero((doubt == least) & np.isfinite(doubt))
    halves = codes.astype(np.uint32) % (1 << _HASHED_BITS)
    return halves[chosen] << np.uint32(_HASHED_BITS) | halves[chosen + 10], (chosen + 5).astype(np.uint32)


def fingerprint_wav(path: Path, start: int = 0, end: int | None = None) -> bytes:
    """Fingerprint a working copy, or a span of its samples, in about 75 bytes a second."""
    pieces = Pieces(block * np.float32(1 / FULL_SCALE) for block in read_blocks(path, start, end))
    fingerprinter = Fingerprinter()
    for _, spectrum in pieces:
        fingerprinter.add(spectrum)
    return bytes(fingerprinter.finish(pieces.samples))


def equivalent(first: bytes, second: bytes) -> bool:
    """Say whether two recordings have the same sound from end to end, give or take a codec's delay."""
    a, b = Fingerprint.parse(first), Fingerprint.parse(second)
    return abs(a.samples - b.samples) <= RATE // 5 and any(
        not _compare(a, b, shift)[2].any() for shift in (0, 1, -1, 2, -2)
    )


def same_recording(first: bytes, second: bytes) -> bool:
    """Say whether two recordings share half a minute of foreground sound, or half of the shorter one."""
    shared = total_samples((found.start, found.end) for found in overlaps(first, second))
    shorter = min(Fingerprint.parse(packed).samples for packed in (first, second))
    return shared > 0 and shared >= min(SAME_RECORDING_SECONDS * RATE, shorter / 2)


def overlaps(first: bytes, second: bytes) -> list[Overlap]:
    """Return stretches that cover all that the first recording shares with the second, and the other way round."""
    a, b = Fingerprint.parse(first), Fingerprint.parse(second)
    (a_forth, b_forth), (b_back, a_back) = _pair_with_first(a, b), _pair_with_first(b, a)
    pairs = np.unique(np.r_[a_forth, a_back] << 32 | np.r_[b_forth, b_back])
    return sorted(_confirmed(a, b, pairs >> 32, pairs & 0xFFFFFFFF))


def repeats(fingerprint: Fingerprint) -> list[Overlap]:
    """Return the stretches of a recording that were heard earlier in it; their offsets are negative."""
    order = np.argsort(fingerprint.hashes, kind="stable")
    frames = fingerprint.frames[order].astype(np.int64)
    again = (np.diff(fingerprint.hashes[order]) == 0) & (np.diff(frames) > 2 * RATE // HOP)
    return sorted(_confirmed(fingerprint, fingerprint, frames[1:][again], frames[:-1][again]))


def likely_offsets(offsets: NDArray[np.int64]) -> list[int]:
    """Return the offsets on which enough landmarks agree to within a frame, the best supported first."""
    values, exact = np.unique(offsets, return_counts=True)
    ordered = np.sort(offsets)
    votes = np.searchsorted(ordered, values + 1, "right") - np.searchsorted(ordered, values - 1)
    best = np.lexsort((-exact, -votes))
    return values[best[votes[best] >= MIN_VOTES]].tolist()


def _pair_with_first(a: Fingerprint, b: Fingerprint) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pair each landmark with only its first equal, so that two long loops do not make millions of pairs."""
    hashes, frames = b.first_landmarks()
    shared = np.isin(a.hashes, hashes)
    return a.frames[shared].astype(np.int64), frames[np.searchsorted(hashes, a.hashes[shared])]


def _confirmed(a: Fingerprint, b: Fingerprint, in_a: NDArray[np.int64], in_b: NDArray[np.int64]) -> Iterator[Overlap]:
    """Try the offsets that these paired frames propose, for as long as they explain something new."""
    order = np.argsort(in_b - in_a)
    offsets, in_a, in_b = (in_b - in_a)[order], in_a[order] // 2, in_b[order] // 2
    known_a, known_b = np.zeros(len(a.codes), bool), np.zeros(len(b.codes), bool)
    fruitless = 0
    for offset in likely_offsets(offsets):
        voters = slice(*np.searchsorted(offsets, [offset - 1, offset + 2]))
        if (known_a[in_a[voters]] & (a is b or known_b[in_b[voters]])).all():
            continue
        fruitless += 1
        shift = offset // 2
        for start, end in _matching_runs(a, b, shift):
            here, there = known_a[start:end], known_b[start + shift : end + shift]
            if max((~here).sum(), 0 if a is b else (~there).sum()) > _COMPARED_REACH:
                here[:] = there[:] = True
                fruitless = 0
                late = offset * HOP
                yield Overlap(max(start * _CODE_SAMPLES, -late), min(end * _CODE_SAMPLES, b.samples - late), late)
        if fruitless > _MAX_FRUITLESS_OFFSETS:
            return


def _matching_runs(a: Fingerprint, b: Fingerprint, shift: int) -> Iterator[tuple[int, int]]:
    """Yield the ranges of the first recording's codes that match. Silence neither makes a match nor breaks one."""
    first, agree, differ = _compare(a, b, shift)
    for start, end in runs(bridged(~differ, _CODES_A_SECOND)):
        matched = np.flatnonzero(agree[start:end])
        if len(matched) >= 2 * _COMPARED_REACH:
            yield first + start + int(matched[0]), first + start + int(matched[-1]) + 1


def _compare(a: Fingerprint, b: Fingerprint, shift: int) -> tuple[int, Mask, Mask]:
    """Lay the codes side by side. Return where they start in the first, where they agree, and where they differ."""
    start = max(0, -shift)
    end = max(start, min(len(a.codes), len(b.codes) - shift))
    ours, theirs = a.codes[start:end], b.codes[start + shift : end + shift]
    telling = (ours | theirs) >= _TELLING
    counted = _sum_around(telling)
    wrong = _sum_around(np.bitwise_count((ours ^ theirs) & (_TELLING - 1)) * telling)
    enough, close = counted >= _MIN_TELLING_CODES, wrong < counted * _BITS * _MAX_WRONG_BITS
    return start, enough & close, enough & ~close


def _sum_around(values: NDArray) -> NDArray[np.int32]:
    running = np.cumsum(np.pad(values, (_COMPARED_REACH + 1, _COMPARED_REACH)), dtype=np.int32)
    return running[2 * _COMPARED_REACH + 1 :] - running[: len(values)]
