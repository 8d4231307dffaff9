"""Read the times that an auditor types."""

import re
import unicodedata

from curator.errors import CuratorError
from curator.rules.spans import RATE, Span
from curator.text import clock

_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6}(?:[.,]\d{1,3})?)", re.ASCII)


def parse_time(typed: str, samples: int) -> int:
    """Return the sample for `90`, `1:30`, `1:02:03.5`, `start` or `end`."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    if text in ("start", "end"):
        return samples if text == "end" else 0
    match = _TIME.fullmatch(text)
    if match and not match[2] and not match[3].isdigit():
        raise CuratorError(f"`{text}` could be minutes or seconds.", "Write it like 1:30 or 0:01.5.")
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0")) if match else (0, 0, 0)
    if not match or (match[2] and seconds >= 60) or (match[1] and minutes >= 60):
        raise CuratorError(f"`{text[:20]}` is not a time.", "Write it like 1:30 or 1:02:03.")
    position = round((hours * 3600 + minutes * 60 + seconds) * RATE)
    if position > samples + RATE:
        raise CuratorError(f"The clip ends at {clock(samples / RATE)}.")
    # The screen shows whole seconds, so the length as shown must reach the very end.
    return samples if position >= samples - samples % RATE else position


def parse_span(typed: str, samples: int) -> Span:
    """Return the span for `1:30-2:00`. An end that is left out is the clip's."""
    parts = re.split(r"[-–—~]|to|\.\.", unicodedata.normalize("NFKC", typed))
    parts = parts if len(parts) > 1 else typed.split()
    if len(parts) != 2 or not any(map(str.strip, parts)):
        raise CuratorError("That is not a stretch.", "Write it like 1:30-2:00, or 1:30-end.")
    start, end = parse_time(parts[0].strip() or "start", samples), parse_time(parts[1].strip() or "end", samples)
    if start >= end:
        raise CuratorError("A stretch must end after it starts.")
    return start, end


def parse_spans(typed: str, samples: int) -> list[Span]:
    """Return the spans for `0:10-0:30, 1:30-2:00`. Commas, semicolons, spaces and new lines all part them."""
    text = re.sub(r"[ \t]*(?:[-–—−~〜]|to|\.\.)[ \t]*", "-", unicodedata.normalize("NFKC", typed).lower().strip())
    parts = [part.strip(",") for part in re.split(r"(?:[;、&+|/\s]|and)+", text)]
    # In `0:10-0:30,1:30-2:00` the comma parts two ranges, and in `0:10,5-0:30` it is a decimal point.
    parts = [each for part in parts for each in (part.split(",") if part.count("-") > 1 else [part]) if each]
    return [parse_span(part, samples) for part in (parts if "-" in text and parts else [text])]


def show_span(span: Span) -> str:
    return f"{clock(span[0] / RATE)}-{clock(span[1] / RATE)}"
