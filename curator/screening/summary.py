"""Put a screening into a few lines of text."""

from collections.abc import Iterator

from curator.rules.languages import language_name
from curator.screening.results import CUT_MEANINGS, FLAG_MEANINGS, Label, Screening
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


def keep_strip(measured: Screening, width: int) -> str:
    """Mark each cell whose middle the proposal keeps."""
    middles = ((cell + 0.5) / width * measured.seconds for cell in range(width))
    return "".join("=" if any(start <= middle < end for start, end in measured.keep) else " " for middle in middles)


def headline(measured: Screening) -> str:
    heard = f", in {language_name(measured.heard_language)}" if measured.heard_language else ""
    return f"{clock(measured.whisper_seconds)} of whisper in {clock(measured.seconds)}{heard}"


def proposal_line(measured: Screening) -> str:
    lengths = {
        meaning: sum(cut.end - cut.start for cut in measured.cuts if cut.reason == reason)
        for reason, meaning in CUT_MEANINGS.items()
    }
    cuts = ", ".join(f"{meaning} {clock(length)}" for meaning, length in lengths.items() if length)
    return f"= keep {clock(measured.kept_seconds)}" + (f"   cut: {cuts}" if cuts else "")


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
