"""Chunks as positions in a release, and as views of the feature rows that a model reads."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baseline.chunks import RATE, chunk_count
from baseline.errors import BaselineError
from baseline.release import Release, Wav

MIN_WHISPER_SHARE = 0.5

Indexes = NDArray[np.intp]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Positions:
    """For each chunk, its WAV's index and its first sample."""

    wavs: Indexes
    starts: Indexes
    length: int


@dataclass(frozen=True)
class Chunks:
    """Each chunk is `count` consecutive rows, from its entry in `firsts`. Nothing is copied until it is read."""

    rows: Floats
    firsts: Indexes
    count: int

    def __len__(self) -> int:
        return len(self.firsts)

    def read(self, chosen: Indexes | slice = slice(None)) -> NDArray[np.float32]:
        """Return an array of chunks by rows by values."""
        return self.rows[self.firsts[chosen, None] + np.arange(self.count)].astype(np.float32)

    def blocks(self, size: int = 256) -> Iterator[NDArray[np.float32]]:
        return (self.read(slice(start, start + size)) for start in range(0, len(self), size))

    def scale(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return each value's mean and standard deviation over the rows that the chunks cover."""
        edges = np.zeros(len(self.rows) + 1, np.int8)
        np.add.at(edges, self.firsts, 1)
        np.add.at(edges, self.firsts + self.count, -1)
        covered = Chunks(self.rows, np.flatnonzero(edges.cumsum(dtype=np.int8)), 1)
        sums = np.zeros((2, self.rows.shape[1]))
        for block in covered.blocks(4096):
            values = block[:, 0].astype(np.float64)
            sums += values.sum(0), np.square(values).sum(0)
        mean, square = sums / len(covered)
        deviation = np.sqrt(np.maximum(square - mean**2, 0))
        return mean.astype(np.float32), np.where(deviation > 1e-4, deviation, 1).astype(np.float32)


@dataclass(frozen=True)
class Examples:
    chunks: Chunks
    labels: Indexes
    recordings: Indexes  # a recording with cuts is many WAVs


def chunk_starts(samples: int, length: int) -> Indexes:
    return np.arange(chunk_count(samples, length)) * (length // 2)


def positions_in(release: Release, wavs: Iterable[int], length: int, whisper_only: bool) -> Positions:
    starts = {index: _kept_starts(release.wavs[index], length, whisper_only) for index in wavs}
    owners = np.repeat(np.array(list(starts), np.intp), [len(found) for found in starts.values()])
    return Positions(owners, np.concatenate([np.empty(0, np.intp), *starts.values()]), length)


def require_every_language(release: Release, positions: Positions, side: str) -> None:
    """An average over the languages that happen to be left would not be the UAR that it claims to be."""
    present = set(release.labels[positions.wavs])
    if absent := [language for label, language in enumerate(release.languages) if label not in present]:
        message = f"The {side} people have no chunk of {positions.length / RATE:g} s in {', '.join(absent)}."
        raise BaselineError(message, "Try fewer --seconds, other --folds or no --whisper-only, or add people.")


def _kept_starts(wav: Wav, length: int, whisper_only: bool) -> Indexes:
    starts = chunk_starts(wav.samples, length)
    if not whisper_only:
        return starts
    if wav.whisper is None:
        hint = "Run `curator screen` and export again, or leave out --whisper-only."
        raise BaselineError(f"The manifest does not say where {wav.path} is whispered.", hint)
    if not wav.whisper:
        return starts[:0]
    spans = np.array(sorted(wav.whisper)) * RATE
    whispered_by = np.concatenate([[0], np.repeat(np.cumsum(spans[:, 1] - spans[:, 0]), 2)[:-1]])
    before, after = np.interp([starts, starts + length], spans.ravel(), whispered_by)
    return starts[after - before >= MIN_WHISPER_SHARE * length]
