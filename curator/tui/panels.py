"""The words in the panels: each function lays out one for the room that it has."""

from collections.abc import Sequence

from rich.text import Text

from curator.review.assignment import ClipInfo, Guidelines
from curator.review.times import show_span
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Verdict
from curator.text import clock
from curator.tui import palette
from curator.tui.lines import cut, first_shown, joined, spread, window, words, wrapped
from curator.tui.timeline import FLAG_LETTERS


def _label(name: str) -> Text:
    return words((f"{name:9}", palette.MUTED))


def status_line(transport: Transport, width: int) -> Text:
    excerpt, position = transport.place
    state = ("► Playing", f"bold {palette.GOOD}") if transport.playing else ("‖ Paused ", "bold")
    if transport.fault:
        state = ("‖ Silent ", f"bold {palette.BAD}")
    what = "free listening"
    if transport.audition_is_over:
        what = "the audition is over"
    elif excerpt is not None:
        what = joined([f"excerpt {excerpt + 1} of {len(transport.excerpts)}", transport.excerpts[excerpt].reason])
    time = words((clock(position / RATE), "bold"), (f" / {clock(transport.samples / RATE)}", palette.MUTED))
    volume = f"{transport.volume_db:+} dB" if transport.volume_db else None
    heard = words((joined([volume, f"heard {clock(spans.total_samples(transport.heard) / RATE)}"]), palette.MUTED))
    return spread(words(state, "  ", time, "  ", what), heard, width)


def clip_lines(
    transport: Transport,
    guidelines: Guidelines,
    language: str | None,
    excluded: Sequence[Span],
    note: str,
    width: int,
    height: int,
) -> list[Text]:
    info = transport.clip.info
    kept = spans.total_samples(spans.complement(excluded, info.samples)) / RATE
    length = words(clock(kept), f" of {clock(info.samples / RATE)} kept" if excluded else "")
    if kept < guidelines.min_seconds:
        length += words((f", under {clock(guidelines.min_seconds)}", f"bold {palette.BAD}"))
    elif transport.hints and not excluded:
        length += words((f", whisper {clock(transport.hints.whisper_seconds)}", palette.MUTED))
    details = {
        "Language": _language(info, language),
        "Length": length,
        "Licence": words((info.license or "none on record", "" if info.may_ship else f"bold {palette.BAD}")),
        "Note": words(note),
        "Creator": words(info.creator or ""),
        "Excluded": words(", ".join(map(show_span, excluded))),
        "Name": words(info.name if info.title else ""),
    }
    rows = [wrapped(text, width, 3 if height > 10 else 1, _label(name)) for name, text in details.items() if text]
    if height <= 10 and info.other_languages:
        rows[0] = wrapped(details["Language"], width, 2, _label("Language"))
    room = 4 if height > 10 else max(height - sum(map(len, rows[: 3 + bool(note)])), 1)
    title = wrapped(words((info.title or info.name, "bold")), width, room)
    return [*title, *([Text()] if height > 10 else []), *(line for row in rows for line in row)]


def _language(info: ClipInfo, chosen: str | None) -> Text:
    claimed = language_name(info.language)
    if chosen != info.language:
        name = language_name(chosen) if chosen else "undecided"
        return words((name, f"bold {palette.WARNING}"), (f", claimed {claimed}", palette.MUTED))
    others = " or ".join(map(language_name, info.other_languages))
    return words((claimed, "bold"), (f", or is it {others}?" if others else "", palette.WARNING))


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


def excerpt_lines(transport: Transport, width: int, height: int) -> Sequence[Text]:
    present, heard = transport.place[0], transport.heard
    rows = []
    for index, excerpt in enumerate(transport.excerpts):
        done = not spans.subtract([(excerpt.start, excerpt.end)], heard)
        pointer, style = ("► ", "bold") if index == present else ("  ", "")
        dot = ("●", palette.HEARD) if done else ("○", palette.MUTED)
        text = f" {index + 1:2} {clock(excerpt.start / RATE):>8}  {excerpt.reason}"
        rows.append(cut(words((pointer, palette.KEY), dot, (text, style)), width))
    return window(rows, present or 0, height)


def flag_lines(transport: Transport, width: int, height: int) -> list[Text]:
    found, position = transport.suspicions, transport.position
    if not found:
        return [words(("None found." if transport.hints else "Not shown.", palette.MUTED))]
    first = first_shown(len(found), sum(each.end <= position for each in found), height)
    rows = []
    for each in found[first : first + height]:
        pointer, style = ("► ", "bold") if each.start <= position < each.end else ("  ", "")
        letter = (FLAG_LETTERS[each.kind], f"bold {palette.WARNING}")
        text = f" {show_span((each.start, each.end)):>15}  {each.words}"
        rows.append(cut(words((pointer, palette.KEY), letter, (text, style)), width))
    return rows


def verdict_words(verdict: Verdict) -> Text:
    reasons = f" ({', '.join(verdict.failed)})" if verdict.failed else ""
    return words((verdict.decision, palette.DECISIONS[verdict.decision]), reasons)
