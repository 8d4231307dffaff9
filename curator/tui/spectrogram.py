"""A spectrogram of the seconds around the playhead, a page at a time."""

from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from curator.audio.excerpts import Recording
from curator.audio.spectrum import BIN_HERTZ, HOP, WINDOW, decibels, magnitudes
from curator.errors import CuratorError
from curator.review.transport import Transport
from curator.rules.spans import RATE
from curator.text import clock
from curator.tui import palette
from curator.tui.timeline import GUTTER, ruler

PAGE = 8 * RATE
LEAD_IN = 3 * RATE // 2  # centres an excerpt on its page
LOWEST_HERTZ, HIGHEST_HERTZ = 75, 7900
QUIETEST_DB, LOUDEST_DB = 2, 46  # after the listening gain, so that every clip is drawn alike


def paint_spectrogram(transport: Transport, width: int, height: int, colour: bool) -> list[Text | Strip]:
    excerpt, position = transport.place
    origin = 0 if excerpt is None else max(transport.excerpts[excerpt].start - LEAD_IN, 0)
    start = position - (position - origin) % PAGE
    columns = width - GUTTER
    if columns < 20 or height < 2:
        return []
    rows = _page(transport.open.clip.recording, start, columns, height - 1, colour)
    labels = list(" " * columns)
    for second in range(-(-start // RATE), (start + PAGE) // RATE + 1):
        label, column = f"╵{clock(second)}", (second * RATE - start) * columns // PAGE
        if second % 2 == 0 and column + len(label) <= columns and second * RATE <= transport.samples:
            labels[column : column + len(label)] = label
    return [*rows, ruler("".join(labels), (position - start) * columns // PAGE)]


@lru_cache(maxsize=4)
def _page(recording: Recording, start: int, columns: int, height: int, colour: bool) -> list[Strip]:
    bands = 2 * height if colour else height  # a half block holds two colours
    edges = np.round(_mel_spaced(bands + 1) / BIN_HERTZ).astype(int)
    try:
        levels = _levels(recording, start, columns, edges)[::-1]
    except CuratorError:
        return []  # the screen names the fault in words
    labels = _frequency_labels(height)
    cells = levels[::2] * len(palette.HEAT) + levels[1::2] if colour else levels
    strips = []
    for label, row in zip(labels, cells.tolist(), strict=True):
        segments = [Segment(label.ljust(GUTTER), Style.parse(palette.MUTED))]
        for level, run in groupby(row):
            glyph, style = _half_block(level) if colour else (palette.SHADES[level], None)
            segments.append(Segment(glyph * len(list(run)), style))
        strips.append(Strip(segments, GUTTER + columns))
    return strips


def _levels(recording: Recording, start: int, columns: int, edges: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return a row for each band, lowest first, of steps on the palette."""
    samples = recording.read(start - HOP // 2, start + PAGE + HOP // 2).astype(np.float32)
    power = np.square(magnitudes(sliding_window_view(samples, WINDOW)[::HOP], edges[-1]))
    cuts = np.linspace(0, len(power), columns + 1).astype(int)
    sums = np.add.reduceat(np.add.reduceat(power, cuts[:-1]), edges[:-1], axis=1)
    means = sums / np.outer(np.maximum(np.diff(cuts), 1), np.maximum(np.diff(edges), 1))
    shares = (decibels(means.T) + recording.comfort_gain_db - QUIETEST_DB) / (LOUDEST_DB - QUIETEST_DB)
    return np.clip(shares * len(palette.HEAT), 0, len(palette.HEAT) - 1).astype(int)


def _mel_spaced(count: int) -> NDArray[np.float64]:
    return np.geomspace(LOWEST_HERTZ + 700, HIGHEST_HERTZ + 700, count) - 700


def _frequency_labels(height: int) -> list[str]:
    """Name the middle of every third row, counted from the bottom."""
    middles = _mel_spaced(2 * height + 1)[1::2] / 1000
    return [f"{middle:.1f} kHz" if row % 3 == 0 else "" for row, middle in enumerate(middles)][::-1]


@cache
def _half_block(pair: int) -> tuple[str, Style]:
    upper, lower = divmod(pair, len(palette.HEAT))
    return " " if upper == lower else "▀", Style(color=palette.HEAT[upper], bgcolor=palette.HEAT[lower])
