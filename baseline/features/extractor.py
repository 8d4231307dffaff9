"""What every kind of feature shares: rows on a regular grid, computed a piece at a time in flat memory."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from baseline.chunks import RATE, window_count
from baseline.examples import Chunks, Floats, Indexes
from baseline.release import Pcm

PIECE_SAMPLES = 180 * RATE
FULL_SCALE = 32_768


@dataclass(frozen=True)
class Extractor(ABC):
    """Row `n` describes the `span` samples from `n * hop`, and depends on `context` rows either side."""

    span: int
    hop: int
    context: int = 0

    @property
    @abstractmethod
    def key(self) -> str:
        """A file name that changes whenever the rows would."""

    @abstractmethod
    def compute(self, signal: Floats) -> Floats:
        """Return the rows of a signal that runs from -1 to 1."""

    def row_count(self, samples: int) -> int:
        return window_count(samples, self.span, self.hop)

    def pieces(self, samples: int) -> list[range]:
        rows, step = self.row_count(samples), PIECE_SAMPLES // self.hop
        return [range(first, min(first + step, rows)) for first in range(0, rows, step)]

    def extract(self, pcm: Pcm, piece: range) -> Floats:
        first = max(0, piece.start - self.context)
        signal = pcm[first * self.hop : (piece.stop + self.context - 1) * self.hop + self.span]
        return self.compute(np.asarray(signal, np.float32) / np.float32(FULL_SCALE))[piece.start - first :][
            : len(piece)
        ]


@dataclass(frozen=True)
class FeatureSet:
    """The columns of an extractor's rows that a model reads."""

    extractor: Extractor
    columns: tuple[int, int | None] = (0, None)
    compressed: bool = False

    def select(self, rows: Floats) -> Floats:
        """Return half-precision rows, which halve the memory of training."""
        values = rows[:, slice(*self.columns)]
        return (np.arcsinh(values) if self.compressed else values).astype(np.float16)

    def rows_in(self, length: int) -> int:
        return self.extractor.row_count(length)

    def chunks(self, rows: Floats, offsets: Indexes | int, starts: Indexes, length: int) -> Chunks:
        """View the chunks that begin `starts` samples into WAVs whose first rows are at `offsets`."""
        return Chunks(rows, offsets + starts // self.extractor.hop, self.rows_in(length))
