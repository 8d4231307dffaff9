"""Read the times that an auditor types."""

import re
import unicodedata

from curator.errors import CuratorError
from curator.rules.spans import RATE, Span
from curator.text import clock

_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6})(?:[.,](\d{1,20}))? ?s?", re.ASCII)
_FRACTION = re.compile(r"(?<![\d:.,])\d+([.,])\d+(?![\d:])(?! ?s)", re.ASCII)  # of a time that names no unit
_DASH = r"[ \t]*(?:[-‐‑–—−~〜→]|to|\.\.)[ \t]*"


def parse_time(typed: str, samples: int) -> int:
    """Return the sample for `90`, `1:30`, `1:02:03.5`, `start` or `end`."""
    return _sample(_plain(typed, samples), samples)


def parse_spans(typed: str, samples: int) -> list[Span]:
    """Return the spans for `0:10-0:30, 1:30-2:00`. Commas, semicolons, spaces and new lines all part them."""
    text = re.sub(
        r"(?<=\d) s\b", "s", _plain(re.sub(_DASH, "-", unicodedata.normalize("NFKC", typed).lower()), samples)
    )
    parts = [part.strip(",") for part in re.split(r"(?:[;、&+|/\s]|and)+", text)]
    # In `0:10-0:30,1:30-2:00` the comma parts two ranges, and in `0:10,5-0:30` it is a decimal point.
    parts = [each for part in parts for each in (part.split(",") if part.count("-") > 1 else [part]) if each]
    return [_span(part, samples) for part in (parts if "-" in text and parts else [text])]


def _plain(typed: str, samples: int) -> str:
    """Refuse `1.30` where it could be a minute and a half. It can't if the clip is too short for that reading."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    numbers = [float(number) for number in re.findall(r"(?<![\d:.,])\d+(?![\d:])", text, re.ASCII)]
    fits_as_minutes = max(numbers, default=0) * 60 * RATE <= samples
    for number in _FRACTION.finditer(text):
        is_list = number[1] == "," and text.count("-") > 1  # as in `10-20,30-40`
        if not is_list and (fits_as_minutes or number[1] == "," or ":" in text):
            raise CuratorError(f"`{number[0][:20]}` could be minutes or seconds.", "Write it like 1:30 or 1.5s.")
    return text


def _sample(text: str, samples: int) -> int:
    if text in ("start", "end"):
        return samples if text == "end" else 0
    match = _TIME.fullmatch(text)
    hours, minutes, seconds = map(int, match.groups("0")[:3]) if match else (0, 0, 0)
    if not match or (match[2] and seconds >= 60) or (match[1] and minutes >= 60):
        raise CuratorError(f"`{text[:20]}` is not a time.", "Write it like 1:30 or 1:02:03.")
    position = round((hours * 3600 + minutes * 60 + seconds + float(f"0.{match[4] or 0}")) * RATE)
    if position > samples + RATE:
        raise CuratorError(f"The clip ends at {clock(samples / RATE)}.")
    # Lengths are shown in whole seconds or in tenths, and the length as shown must reach the very end.
    return samples if samples - position < (RATE // 10 if match[4] else RATE) else position


def _span(text: str, samples: int) -> Span:
    """An end that is left out is the clip's."""
    parts = text.split("-") if "-" in text else text.split()
    if len(parts) != 2 or not any(parts):
        raise CuratorError("That is not a stretch.", "Write it like 1:30-2:00, or 1:30-end.")
    start, end = _sample(parts[0] or "start", samples), _sample(parts[1] or "end", samples)
    if start >= end:
        raise CuratorError("A stretch must end after it starts.")
    return start, end


def show_span(span: Span) -> str:
    return f"{clock(span[0] / RATE)}-{clock(span[1] / RATE)}"
