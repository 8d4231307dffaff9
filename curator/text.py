"""Make other people's text safe to show, and spell out quantities."""

import difflib
import re
from collections.abc import Iterable, Sequence

# C0 and C1 controls, line separators, bidirectional overrides and lone surrogates.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def sanitize(text: str) -> str:
    """Return one line in which no character can steer a terminal."""
    return _CONTROLS.sub(lambda match: " " if match[0] in "\t\n\r" else "\ufffd", text)


def clock(seconds: float) -> str:
    """Return `m:ss`, or `h:mm:ss` from one hour on."""
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def first_few(items: Sequence[object], most: int = 5) -> str:
    """Return `a, b and 7 more`."""
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return a question that offers the nearest known word, or nothing when none is near."""
    nearest = difflib.get_close_matches(typed, list(known), n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else ""
