"""A creator's permission: it is an explicit, dated grant, and never something read out of prose."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from curator.errors import CuratorError

EARLIEST = date(1971, 1, 1)  # a zero or a bare year, shown as a date, is before this

_EAST_ASIAN = re.compile(r"^(\d{4})\s*[.年년]\s*(\d\d?)\s*[.月월]\s*(\d\d?)\s*[.日일]?")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_DEFAULTS = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
_HINT = "Give the day on which the creator said yes, such as 2026-11-05."


@dataclass(frozen=True, slots=True)
class Permission:
    """The creator agreed on this day that the recording may be published in the corpus."""

    granted_on: date
    note: str = ""  # such as where the proof is kept; it stays in the catalog

    def __post_init__(self) -> None:
        if type(self.granted_on) is not date:
            raise CuratorError(f"A permission needs a date, not {self.granted_on!r}.", _HINT)

    def __str__(self) -> str:
        return f"granted on {self.granted_on}" + (f" ({self.note})" if self.note else "")


def read_permission(day: str, note: str = "") -> Permission:
    """Read the day of a grant in any usual notation that has only one meaning."""
    readings = _dates(unicodedata.normalize("NFKC", day).strip())
    if not readings and re.fullmatch(r"[3-6]\d{4}(\.\d+)?", day.strip()):
        raise CuratorError(f"`{day}` looks like a spreadsheet's number for a date.", "Format the cell as a date.")
    if not readings:
        raise CuratorError(f"`{day}` can't be read as a date.", _HINT)
    if len(readings) > 1:
        raise CuratorError(
            f"`{day}` could be {' or '.join(map(str, sorted(readings)))}.", "Write the one that is meant."
        )
    granted_on = readings.pop()
    if granted_on > datetime.now(UTC).date() + timedelta(days=1):  # it is tomorrow somewhere
        raise CuratorError(f"A permission can't have been granted on {granted_on}, which is still to come.", _HINT)
    if granted_on < EARLIEST:
        raise CuratorError(f"A permission can't have been granted as long ago as {granted_on}.", _HINT)
    return Permission(granted_on, note.strip())


def _dates(text: str) -> set[date]:
    """Return every day that the text can mean. A year in front is always followed by the month."""
    from dateutil.parser import parse

    text = _EAST_ASIAN.sub(r"\1-\2-\3 ", text)
    orders = [(False, True)] if _YEAR_FIRST.match(text) else [(False, True), (True, False), (False, False)]
    try:
        # The parser takes what is missing from its default, so two defaults show whether anything is.
        if len(text) > 40 or len({parse(text, default=each, ignoretz=True).date() for each in _DEFAULTS}) > 1:
            return set()
        return {parse(text, dayfirst=day, yearfirst=year, ignoretz=True).date() for day, year in orders}
    except (ValueError, OverflowError):
        return set()
