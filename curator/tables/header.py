"""Find a table's header, and the columns in it, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from curator.text import suggestion

SEARCH_ROWS = 50

SYNONYMS = {
    "clip": ["clip id", "id", "video id", "video", "file", "file name", "url"],
    "creator": ["author", "artist", "credit", "channel"],
    "file": ["file name", "file path", "path", "audio", "audio file", "recording"],
    "language": ["lang", "language code"],
    "license": ["licence", "license id", "licence id"],
    "note": ["notes", "comment", "comments"],
    "person": ["speaker", "speaker id", "speaker name", "person id", "person name"],
    "reason": ["reasons", "criterion"],
    "url": ["link", "video url", "source url"],
    "verdict": ["decision", "judgement", "judgment"],
}

RawRow = tuple[int, list[str]]  # the number of its first line, and its cells


@dataclass(frozen=True)
class Header:
    line: int
    cells: list[str]
    places: dict[str, list[int]]  # of each wanted column that is there
    missing: list[tuple[str, ...]]

    @property
    def rank(self) -> tuple[int, int, int]:
        """Lowest for the first row that names all the needed columns and the most others."""
        return len(self.missing), -len(self.places), self.line


class Columns:
    """The columns that a command reads."""

    def __init__(
        self, required: Sequence[str | tuple[str, ...]], optional: Sequence[str], synonyms: Mapping[str, Sequence[str]]
    ) -> None:
        self.needs = [(need,) if isinstance(need, str) else need for need in required]
        names = [*(name for need in self.needs for name in need), *optional]
        self.spellings = {name: [*SYNONYMS.get(name, ()), *synonyms.get(name, ())] for name in names}

    def find_header(self, raw_rows: Iterable[RawRow]) -> Header | None:
        first = islice(raw_rows, SEARCH_ROWS)
        headers = (self._as_header(line, cells) for line, cells in first if "".join(cells).strip())
        return min(headers, key=lambda header: header.rank, default=None)

    def describe_unread(self, header: Header, place: int) -> str:
        heading = header.cells[place].strip() if place < len(header.cells) else ""
        if not heading:
            return f"column {place + 1} (no heading)"
        nearest = suggestion(_key(heading), [name for name in self.spellings if name not in header.places])
        return f"`{heading[:40]}`" + (f" ({nearest})" if nearest else "")

    def _as_header(self, line: int, cells: list[str]) -> Header:
        """Find each column by its own name, or failing that by the first of its synonyms that is there."""
        free: dict[str, list[int]] = {}
        for place, cell in enumerate(cells):
            free.setdefault(_key(cell), []).append(place)
        places = {name: free.pop(_key(name)) for name in self.spellings if _key(name) in free}
        for name, others in self.spellings.items():
            if name not in places and (key := next((key for key in map(_key, others) if key in free), None)):
                places[name] = free.pop(key)
        return Header(line, cells, places, [need for need in self.needs if not any(name in places for name in need)])


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
