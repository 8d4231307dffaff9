"""The clip in lanes: the machine's whisper and flags, what was heard, and what is kept."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from curator.review.presentation import Presentation
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.spans import RATE, Span
from curator.text import clock
from curator.tui import palette
from curator.tui.lines import words

GUTTER = 8
ZOOM_SECONDS = (1200, 240, 60, 15)
FLAG_LETTERS = {
    "voiced": "V",
    "music": "M",
    "second_voice": "S",
    "other_language": "O",
    "noise": "N",
    "clipping": "C",
    "narrow_bandwidth": "B",
    "loop": "L",
}

_BARS = " ▁▂▃▄▅▆▇"
_KEPT_STYLES = {"x": palette.BAD, "X": f"bold reverse {palette.BAD}", "━": palette.GOOD, "░": palette.WARNING}
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 86_400, 1_000_000)


def zooms(samples: int) -> list[int]:
    """Return how many samples the lanes show at each step of zoom."""
    return [samples, *(seconds * RATE for seconds in ZOOM_SECONDS if seconds * RATE * 1.5 <= samples)]


def paint(transport: Transport, zoom: int, mark: int | None, width: int) -> list[Text]:
    columns, view, position = max(width - GUTTER, 1), _view(transport, zoom), transport.position

    def touched(stretches: Iterable[Span]) -> NDArray[np.bool_]:
        return _cover(stretches, view, columns) > 0

    heard = np.where(touched(each.span for each in transport.excerpts), "○", "·")
    heard[touched(transport.heard)] = "●"
    excluded = transport.open.marks.excluded
    # A column goes by most of its time, but no cut is too short to show.
    kept = np.where(_cover(excluded, view, columns) > 0.5, "x", "━")
    kept[touched((sum(span) // 2, sum(span) // 2 + 1) for span in excluded)] = "x"
    if transport.selected is not None:
        kept[touched([transport.cuts[transport.selected].span]) & (kept == "x")] = "X"
    if mark is not None:
        kept[touched([(min(mark, position, transport.samples - 1), max(mark, position) + 1)])] = "░"
    return [
        *_machine_lanes(transport.shown, transport.open.clip.screening is not None, view, columns),
        _lane("Heard", heard, {"●": palette.HEARD, "○": palette.MUTED}),
        _lane("Kept", kept, _KEPT_STYLES),
        ruler(_axis(view, columns), min(_column(position, view, columns), columns - 1)),
    ]


def ruler(labels: str, playhead: int) -> Text:
    """Where the playhead passes over a label it lights a character up, so that the time stays legible."""
    under = labels[playhead]
    head = ("▲", palette.KEY) if under in " ╵" else (under, f"reverse {palette.KEY}")
    return words(" " * GUTTER, (labels[:playhead], palette.MUTED), head, (labels[playhead + 1 :], palette.MUTED))


def sample_at(transport: Transport, zoom: int, column: int, width: int) -> int:
    start, end = _view(transport, zoom)
    return start + max(column - GUTTER, 0) * (end - start) // max(width - GUTTER, 1)


def _view(transport: Transport, zoom: int) -> Span:
    """Turn half a page at a time, so that the playhead stays in the middle half and the lanes mostly stand still."""
    length = zooms(transport.samples)[zoom]
    start = transport.position - transport.position % max(length // 2, 1) - length // 4
    start = min(max(start, 0), transport.samples - length)
    return start, start + length


def _column(sample: int, view: Span, columns: int) -> int:
    return (sample - view[0]) * columns // (view[1] - view[0])


@lru_cache(maxsize=1)
def _machine_lanes(shown: Presentation, screened: bool, view: Span, columns: int) -> list[Text]:
    if not shown.assisted:
        reason = "hidden: this session is unassisted" if screened else "not screened"
        return [words((f"{name:{GUTTER}}{reason}", palette.MUTED)) for name in ("Whisper", "Flags")]
    heights = np.ceil(_cover(shown.whisper, view, columns) * (len(_BARS) - 1)).astype(int)
    flags = ["·"] * columns
    for suspicion in sorted(shown.suspicions, key=lambda suspicion: suspicion.strength):
        first, last = (_column(sample, view, columns) for sample in (suspicion.start, suspicion.end - 1))
        for column in range(max(first, 0), min(last + 1, columns)):
            flags[column] = FLAG_LETTERS.get(suspicion.kind, "?")
    return [
        _lane("Whisper", [_BARS[height] for height in heights], dict.fromkeys(_BARS, palette.WHISPER)),
        _lane("Flags", flags, dict.fromkeys([*FLAG_LETTERS.values(), "?"], f"bold {palette.WARNING}")),
    ]


def _cover(stretches: Iterable[Span], view: Span, columns: int) -> NDArray[np.float64]:
    """Return the share of each column that the stretches cover."""
    edges = np.array(spans.union(stretches) or [(0, 0)]).ravel()
    covered = np.cumsum(np.diff(edges, prepend=edges[0]) * (np.arange(len(edges)) % 2))
    borders = np.linspace(*view, columns + 1)
    return np.clip(np.diff(np.interp(borders, edges, covered)) / np.diff(borders), 0, 1)


def _lane(name: str, glyphs: Iterable[str], styles: Mapping[str, str]) -> Text:
    runs = groupby(glyphs, lambda glyph: styles.get(glyph, palette.FAINT))
    return words((name.ljust(GUTTER), palette.MUTED), *(("".join(run), style) for style, run in runs))


def _axis(view: Span, columns: int) -> str:
    fits = (tick for tick in _TICK_SECONDS if tick * RATE * columns >= 11 * (view[1] - view[0]))
    step, axis = next(fits, _TICK_SECONDS[-1]) * RATE, ""
    for sample in range(view[0] + -view[0] % step, view[1] + 1, step):
        longer = f"{axis:{_column(sample, view, columns)}}╵{clock(sample / RATE)}"
        axis = longer if len(longer) <= columns else axis
    return axis.ljust(columns)
