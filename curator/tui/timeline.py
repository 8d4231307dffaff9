"""The whole clip in lanes: the machine's whisper and flags, what was heard, and what is kept."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.spans import RATE, Span
from curator.text import clock
from curator.tui import palette
from curator.tui.lines import words

GUTTER = 8
FLAG_LETTERS = {"voiced": "V", "music": "M", "noise": "N", "clipping": "C", "narrow_bandwidth": "B", "loop": "L"}

_BARS = " ▁▂▃▄▅▆▇"
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 86_400, 1_000_000)


def paint_timeline(transport: Transport, excluded: Sequence[Span], mark: int | None, width: int) -> list[Text]:
    columns, samples, position = max(width - GUTTER, 1), transport.samples, transport.position

    def touched(stretches: Iterable[Span]) -> NDArray[np.bool_]:
        return _cover(stretches, samples, columns) > 0

    heard = np.where(touched((each.start, each.end) for each in transport.excerpts), "○", "·")
    heard[touched(transport.heard)] = "●"
    kept = np.where(touched(excluded), "x", "━")
    if mark is not None:
        kept[touched([(min(mark, position, samples - 1), max(mark, position) + 1)])] = "░"
    playhead = min(position * columns // samples, columns - 1)
    return [
        *_machine_lanes(transport, columns),
        _lane("Heard", heard, {"●": palette.HEARD, "○": palette.MUTED}),
        _lane("Kept", kept, {"x": f"bold {palette.BAD}", "━": palette.GOOD, "░": palette.WARNING}),
        ruler(_axis(samples, columns), playhead),
    ]


def ruler(labels: str, playhead: int) -> Text:
    """Where the playhead passes over a label it lights a character up, so that the time stays legible."""
    under = labels[playhead]
    head = ("▲", palette.KEY) if under in " ╵" else (under, f"reverse {palette.KEY}")
    return words(" " * GUTTER, (labels[:playhead], palette.MUTED), head, (labels[playhead + 1 :], palette.MUTED))


def sample_at(column: int, width: int, samples: int) -> int:
    return max(column - GUTTER, 0) * samples // max(width - GUTTER, 1)


@lru_cache(maxsize=1)
def _machine_lanes(transport: Transport, columns: int) -> list[Text]:
    if transport.hints is None:
        reason = "hidden: this session is unassisted" if transport.clip.measurements else "not screened"
        return [words((f"{name:{GUTTER}}{reason}", palette.MUTED)) for name in ("Whisper", "Flags")]
    heights = np.ceil(_cover(transport.whisper, transport.samples, columns) * (len(_BARS) - 1)).astype(int)
    flags = ["·"] * columns
    for suspicion in sorted(transport.suspicions, key=lambda suspicion: suspicion.strength):
        first, last = (sample * columns // transport.samples for sample in (suspicion.start, suspicion.end - 1))
        for column in range(first, min(last + 1, columns)):
            flags[column] = FLAG_LETTERS[suspicion.kind]
    return [
        _lane("Whisper", [_BARS[height] for height in heights], dict.fromkeys(_BARS, palette.WHISPER)),
        _lane("Flags", flags, dict.fromkeys(FLAG_LETTERS.values(), f"bold {palette.WARNING}")),
    ]


def _cover(stretches: Iterable[Span], samples: int, columns: int) -> NDArray[np.float64]:
    """Return the share of each column that the stretches cover."""
    edges = np.array(spans.union(stretches) or [(0, 0)]).ravel()
    covered = np.cumsum(np.diff(edges, prepend=edges[0]) * (np.arange(len(edges)) % 2))
    return np.clip(np.diff(np.interp(np.linspace(0, samples, columns + 1), edges, covered)) * columns / samples, 0, 1)


def _lane(name: str, glyphs: Iterable[str], styles: Mapping[str, str]) -> Text:
    runs = groupby(glyphs, lambda glyph: styles.get(glyph, palette.FAINT))
    return words((name.ljust(GUTTER), palette.MUTED), *(("".join(run), style) for style, run in runs))


def _axis(samples: int, columns: int) -> str:
    step = next((tick for tick in _TICK_SECONDS if tick * RATE * columns >= 11 * samples), _TICK_SECONDS[-1])
    axis = ""
    for second in range(0, samples // RATE + 1, step):
        longer = f"{axis:{second * RATE * columns // samples}}╵{clock(second)}"
        axis = longer if len(longer) <= columns else axis
    return axis.ljust(columns)
