"""Put measurements into a few lines of text."""

from collections.abc import Iterator

from curator.screening.results import FLAG_MEANINGS, Label, Screening
from curator.text import clock

MARKS: dict[Label, str] = {"whisper": "w", "voiced": "V", "music": "m", "other": "."}
TIMES_SHOWN = 4


def timeline_strip(measured: Screening, width: int) -> str:
    """Return a mark for whatever fills most of each cell."""
    cells = [dict.fromkeys(MARKS, 0.0) for _ in range(width)]
    for span in measured.spans:
        start, end = (time / measured.seconds * width for time in (span.start, span.end))
        for cell in range(int(start), min(int(end) + 1, width)):
            cells[cell][span.label] += min(end, cell + 1) - max(start, cell)
    return "".join(MARKS[max(cell, key=cell.__getitem__)] for cell in cells)


def totals(measured: Screening) -> str:
    return "   ".join(f"{mark} {label} {clock(measured.seconds_of(label))}" for label, mark in MARKS.items())


def flag_lines(measured: Screening) -> Iterator[str]:
    """Yield a line for each kind of flag, with its most suspect times."""
    for kind in dict.fromkeys(flag.kind for flag in measured.flags):
        flags = [flag for flag in measured.flags if flag.kind == kind]
        times = ", ".join(map(clock, sorted(flag.listen_at for flag in flags[:TIMES_SHOWN])))
        more = f" and {len(flags) - TIMES_SHOWN} more" if len(flags) > TIMES_SHOWN else ""
        length = clock(sum(flag.end - flag.start for flag in flags))
        yield f"{FLAG_MEANINGS[kind]} for {length}: listen at {times}{more}"
