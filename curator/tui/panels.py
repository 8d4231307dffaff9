"""The words in the panels: each function lays out one for the room that it has."""

from collections.abc import Sequence
from string import ascii_lowercase

from rich.text import Text

from curator.review.assignment import Guidelines
from curator.review.captions import Caption
from curator.review.cuts import Edge, EditableCut
from curator.review.open_clip import OpenClip
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.languages import language_name
from curator.rules.spans import RATE
from curator.rules.verdicts import Verdict
from curator.text import clock, counted
from curator.tui import palette
from curator.tui.lines import joined, rows_shown, shortened, spread, words, wrapped


def tenths(sample: int) -> str:
    return f"{clock(sample // RATE)}.{sample % RATE * 10 // RATE}"


def label(name: str) -> Text:
    return words((f"{name:9}", palette.MUTED))


def playing_words(playing: bool, silent: bool) -> tuple[str, str]:
    if silent:
        return "‖ Silent ", f"bold {palette.BAD}"
    return ("► Playing", f"bold {palette.GOOD}") if playing else ("‖ Paused ", "bold")


def status_line(transport: Transport, volume_db: int, width: int) -> Text:
    index, position = transport.place
    what, why = "free listening", transport.suspicion.words if transport.suspicion else None
    if transport.audition_is_over:
        what, why = "the audition is over", None
    elif index is not None:
        what, why = f"excerpt {index + 1} of {len(transport.excerpts)}", transport.excerpts[index].reason
    here = None if transport.cut_here is None else transport.cuts[transport.cut_here]
    about = words(joined([what, why]))
    if here and here.applied and not transport.audition_is_over:
        about = words(f"{what} · ", (f"CUT: {here.reason}", f"bold {palette.BAD}"))
    time = words((clock(position / RATE), "bold"), (f" / {clock(transport.samples / RATE)}", palette.MUTED))
    left = words(playing_words(transport.playing, bool(transport.fault)), "  ", time, "  ", about)
    heard = f"heard {clock(spans.total_samples(transport.heard) / RATE)}"
    right = words((joined([f"{volume_db:+} dB" if volume_db else None, heard]), palette.MUTED))
    return spread(left, right, width) if left.cell_len + right.cell_len < width else shortened(left, width)


def caption_lines(transport: Transport, caption: Caption | None, width: int, height: int) -> list[Text]:
    """A caption that does not fit moves on as its excerpt plays."""
    excerpt, lead = transport.excerpt, words(("Machine caption  ", palette.MUTED))
    if caption is None or excerpt is None:
        return []
    text = words((caption.text, "italic") if caption.text else (caption.remark, palette.MUTED))
    rows = wrapped(text, width - lead.cell_len)
    playing = (transport.position - excerpt.start) * len(rows) // (excerpt.end - excerpt.start)
    shown = rows_shown(len(rows), playing, height)
    return [(lead if index == shown.start else Text(" " * lead.cell_len)) + rows[index] for index in shown]


def clip_lines(present: OpenClip, guidelines: Guidelines, width: int, height: int) -> list[Text]:
    info, roomy, standing = present.info, height > 10, sum(cut.applied for cut in present.cuts)
    length = words(clock(present.kept_seconds), f" of {clock(info.samples / RATE)}" if standing else "")
    if present.kept_seconds < guidelines.min_seconds:
        length += words((f", under {clock(guidelines.min_seconds)}", f"bold {palette.BAD}"))
    elif standing:
        length += words((f", {counted(standing, 'cut')}", palette.MUTED))
    elif present.presentation.assisted:
        length += words((f", whisper {clock(spans.total_samples(present.presentation.whisper) / RATE)}", palette.MUTED))
    details = {
        "Language": _language(present),
        "Kept" if standing else "Length": length,
        "Note": words(present.marks.note),
        "Licence": words((info.license or "none on record", "" if info.may_ship else f"bold {palette.BAD}")),
        "Creator": words(info.creator or ""),
        "Name": words(info.name if info.title else ""),
    }
    most = {name: 3 if roomy else 1 + (name == "Language") for name in details}
    rows = [wrapped(text, width, most[name], label(name)) for name, text in details.items() if text]
    room = 4 if roomy else max(height - sum(map(len, rows[: 3 + bool(present.marks.note)])), 1)
    title = wrapped(words((info.title or info.name, "bold")), width, room)
    return [*title, *([Text()] if roomy else []), *(line for row in rows for line in row)]


def _language(present: OpenClip) -> Text:
    info, chosen, heard = present.info, present.marks.language, present.other_language_heard
    sounds = (f", but the machine hears {language_name(heard)}" if heard else "", f"bold {palette.WARNING}")
    if chosen != info.language:
        name = language_name(chosen) if chosen else "undecided"
        return words(
            (name, f"bold {palette.WARNING}"), (f", claimed {language_name(info.language)}", palette.MUTED), sounds
        )
    others = " or ".join(language_name(code) for code in info.other_languages)
    doubt = (f", or is it {others}?" if others else "", palette.WARNING)
    return words((language_name(chosen), "bold"), sounds if heard else doubt)


def criteria_lines(guidelines: Guidelines, failed: Sequence[str], width: int, height: int) -> list[Text]:
    """Wrap each criterion to as many rows as the panel has room for."""
    for most in (6, 3, 2, 1):
        lines = []
        for number, (name, criterion) in enumerate(guidelines.criteria.items(), 1):
            box, style = ("[x] ", f"bold {palette.BAD}") if name in failed else ("[ ] ", "")
            lead = words((f"{number} ", palette.KEY), (box, style or palette.MUTED))
            lines += wrapped(words(("FAILS: " * (name in failed) + criterion.text, style)), width, most, lead)
        if len(lines) <= height:
            break
    return lines


def excerpt_lines(transport: Transport, width: int, height: int) -> list[Text]:
    playing, heard, rows = transport.place[0], transport.heard, []
    for index in rows_shown(len(transport.excerpts), playing or 0, height):
        excerpt = transport.excerpts[index]
        dot = ("○", palette.MUTED) if spans.subtract([excerpt.span], heard) else ("●", palette.HEARD)
        time = (f" {clock(excerpt.start / RATE):>5}  ", "bold" if index == playing else "")
        reason = (f"cut: {excerpt.reason}", palette.BAD) if excerpt.gap else (excerpt.reason, time[1])
        rows.append(shortened(words(_pointer(index == playing), dot, time, reason), width))
    return rows


def cuts_shown(transport: Transport, height: int) -> range:
    listed, focus = transport.open.cuts, transport.selected
    if focus is None:
        focus = sum(cut.end <= transport.position for cut in listed)
    return rows_shown(len(listed), focus, height)


def cut_lines(transport: Transport, width: int, height: int) -> list[Text]:
    selected, rows = transport.selected, []
    for index in cuts_shown(transport, height):
        line = cut_line(index, transport.cuts[index], transport.edge if index == selected else None)
        rows.append(shortened(words(_pointer(index == selected), line), width))
    return rows or [words(("Nothing is cut.", palette.MUTED))]


def cut_line(index: int, cut: EditableCut, edge: Edge | None = None) -> Text:
    """The edge that a nudge would move is lit up."""
    style = "bold" if edge else ""
    start, end = ((tenths(getattr(cut, name)), "bold reverse" if name == edge else style) for name in ("start", "end"))
    state = ("cut  ", palette.BAD) if cut.applied else ("kept ", f"bold {palette.GOOD}")
    letter = (f"{ascii_lowercase[index : index + 1]:2}", palette.KEY)
    return words(
        letter, state, " " * (7 - len(start[0])), start, "-", end, " " * (7 - len(end[0])), (f" {cut.reason}", style)
    )


def _pointer(shown: bool) -> tuple[str, str]:
    return "► " if shown else "  ", palette.KEY


def verdict_words(verdict: Verdict) -> Text:
    reasons = f" ({', '.join(verdict.failed)})" if verdict.failed else ""
    return words((verdict.decision, palette.DECISIONS[verdict.decision]), reasons)
