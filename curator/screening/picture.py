"""Draw a recording's spectrogram over its timeline, proposal and flags."""

import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from curator.audio.decode import decode_blocks
from curator.audio.spectrum import HOP, PIECE, Floats, Pieces, decibels
from curator.files import replacing
from curator.rules.spans import RATE
from curator.screening.results import FLAG_MEANINGS, Screening
from curator.screening.summary import headline
from curator.text import clock, sanitize

COLUMNS = 2000
RANGE_DECIBELS = 70
LABEL_COLOURS = {"whisper": "#009e73", "voiced": "#e69f00", "music": "#0072b2", "other": "#bbbbbb"}
FLAG_COLOUR = "#d55e00"


def draw(recording: Path, measured: Screening, destination: Path) -> None:
    figure = Figure(figsize=(14, 6), layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    level = _overview(recording, measured.seconds)
    top = float(np.percentile(level, 99.8))
    extent = (0, measured.seconds, 0, RATE / 2000)
    above.imshow(
        level.T, cmap="magma", aspect="auto", origin="lower", extent=extent, vmin=top - RANGE_DECIBELS, vmax=top
    )
    title = f"{sanitize(recording.name)}: {headline(measured)}"
    above.set_title(title, parse_math=False)
    above.set_ylabel("kHz")

    for row, (label, colour) in enumerate(LABEL_COLOURS.items()):
        bars = [(span.start, span.end - span.start) for span in measured.spans if span.label == label]
        below.broken_barh(bars, (row - 0.4, 0.8), color=colour, linewidth=0)
    bars = [(start, end - start) for start, end in measured.keep]
    below.broken_barh(bars, (len(LABEL_COLOURS) - 0.4, 0.8), color="black", linewidth=0)
    kinds = sorted({flag.kind for flag in measured.flags})
    for row, kind in enumerate(kinds, len(LABEL_COLOURS) + 1):
        flags = [flag for flag in measured.flags if flag.kind == kind]
        below.broken_barh([(flag.start, flag.end - flag.start) for flag in flags], (row - 0.4, 0.8), color=FLAG_COLOUR)
        below.plot([flag.listen_at for flag in flags], [row] * len(flags), "kv")
    names = [*LABEL_COLOURS, "keep", *(f"flag: {FLAG_MEANINGS[kind]}" for kind in kinds)]
    below.set(yticks=range(len(names)), yticklabels=names, ylim=(len(names) - 0.5, -0.5), xlim=extent[:2])
    below.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 3, 6, 10]))
    below.xaxis.set_major_formatter(lambda seconds, _: clock(seconds))

    destination.parent.mkdir(parents=True, exist_ok=True)
    with replacing(destination) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        figure.savefig(scratch, format=destination.suffix[1:].lower(), dpi=120)


def _overview(recording: Path, seconds: float) -> Floats:
    """Return the spectrogram in decibels, with frames averaged until it is about as wide as the picture."""
    merged = min(1 << int(seconds * RATE / HOP / COLUMNS).bit_length(), PIECE // HOP)
    parts = [
        np.add.reduceat(np.square(spectrum), np.arange(0, len(spectrum), merged))
        for _, spectrum in Pieces(decode_blocks(recording))
    ]
    return decibels(np.concatenate(parts))
