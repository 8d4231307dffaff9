"""The short-time spectrum that the fingerprint and the detector share, and sliding windows over time."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from curator.rules.spans import RATE

Floats = NDArray[np.float32]

HOP = 320  # 20 ms
WINDOW = 2 * HOP  # long enough to part the harmonics of a low voice
BIN_HERTZ = RATE / WINDOW
STEP = 8 * HOP  # 160 ms: pieces are whole steps, and screening decides once a step
PIECE = 128 * STEP
_BATCH_SAMPLES = 1 << 16  # keeps a batch of transforms in the processor's cache


def magnitudes(frames: Floats, bins: int) -> Floats:
    """Return the lowest bins of each row's Hann-windowed spectrum."""
    window = np.hanning(frames.shape[1]).astype(np.float32)
    result = np.empty((len(frames), bins), np.float32)
    rows = _BATCH_SAMPLES // len(window)
    for at in range(0, len(frames), rows):
        # Any norm but the default keeps NumPy's transform in single precision, which is several times as fast.
        np.abs(np.fft.rfft(frames[at : at + rows] * window, norm="forward")[:, :bins], out=result[at : at + rows])
    return result


def spectrogram(samples: Floats, before: Floats | None = None) -> Floats:
    """Return a row for each hop; its window also covers the hop before."""
    joined = np.concatenate([np.zeros(HOP, np.float32) if before is None else before, samples])
    return magnitudes(sliding_window_view(joined, WINDOW)[::HOP], HOP)


class Pieces:
    """Recut blocks of any size into pieces of whole steps, each with its spectrogram."""

    def __init__(self, blocks: Iterable[Floats]) -> None:
        self._blocks = blocks
        self.samples = 0  # read so far, without the padding that completes the last step

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        before = None
        for piece in self._recut():
            yield piece, spectrogram(piece, before)
            before = piece[-HOP:]

    def _recut(self) -> Iterator[Floats]:
        held = np.empty(0, np.float32)
        for block in self._blocks:
            self.samples += len(block)
            held = np.concatenate([held, block])
            while len(held) >= PIECE:
                yield held[:PIECE]
                held = held[PIECE:]
        if len(held):
            yield np.pad(held, (0, -len(held) % STEP))


def band_power(spectrum: Floats, edges_hertz: Iterable[float]) -> Floats:
    """Return a column for each band between two neighbouring edges."""
    *starts, end = (round(edge / BIN_HERTZ) for edge in edges_hertz)
    return np.add.reduceat(np.square(spectrum[:, starts[0] : end]), np.subtract(starts, starts[0]), axis=1)


def decibels(power: NDArray) -> NDArray:
    return 10 * np.log10(power + 1e-20)


def around(values: NDArray, reach: int) -> NDArray:
    """Return a view with a row for each value: its neighbours within `reach`, mirrored at the ends."""
    return sliding_window_view(np.pad(values, reach, mode="symmetric"), 2 * reach + 1)


def runs(mask: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Return the half-open range of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def bridged(mask: NDArray[np.bool_], gap: int) -> NDArray[np.bool_]:
    """Fill the gaps of at most this length between runs."""
    filled = mask.copy()
    for start, end in runs(~mask):
        if end - start <= gap and start > 0 and end < len(mask):
            filled[start:end] = True
    return filled
