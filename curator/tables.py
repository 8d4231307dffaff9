"""Read tables as people and spreadsheets save them, and write tables that are safe to open."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from curator.errors import CuratorError
from curator.files import replacing
from curator.progress import say
from curator.text import suggestion

MAX_MEGABYTES = 50
MAX_ROWS = 1_000_000
MAX_LINE_BYTES = 100_000
HEADER_SEARCH_ROWS = 50
SEPARATORS = ",;\t|"
SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}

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

# A few names are too little to tell code pages apart by, so only the commonest one is read, and it is checked.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_WESTERN = re.compile(
    r"[¢¤¥¦¨¬¯±³µ¶¸¹¼-¾÷‚ƒ†‡ˆ‰˜\xad]"  # signs that names and titles do without
    r"|[À-ÿ]{4}|(?<![A-Za-zÀ-ÿ])[À-ÿ]{2,3}(?![A-Za-z])"  # a word of nothing but accented letters
    r"|[a-z][À-ÖØ-ÞŠŽŒŸ]|[ÂÃÐÑ][¡-¿]|£[a-z]"  # capitals and signs inside a word
)
_SAVE_AS_UTF8 = 'Save it as "CSV UTF-8" and try again.'
_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True, slots=True)
class Row:
    table: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """Return the cell, or "" when the table has no such column."""
        return self.cells.get(column, "")

    def error(self, cause: str, hint: str = "") -> CuratorError:
        return _error_at(self.table, self.line, cause, hint)


def read_table(
    path: Path,
    required: Sequence[str | tuple[str, ...]],
    optional: Sequence[str] = (),
    synonyms: Mapping[str, Sequence[str]] | None = None,
) -> list[Row]:
    """Return every row or none. A tuple in `required` names columns of which at least one is needed."""
    needs = [(need,) if isinstance(need, str) else need for need in required]
    names = [*(name for need in needs for name in need), *optional]
    spellings = {name: [*SYNONYMS.get(name, ()), *(synonyms or {}).get(name, ())] for name in names}
    text = _text(path)
    separator, header_line, header = _find_header(path, text, needs, spellings)
    columns = _columns(header, spellings)
    for name, places in columns.items():
        if len(places) > 1:
            rivals = " and ".join(f"`{header[place]}`" for place in places)
            raise _error_at(path, header_line, f"{rivals} could each be the `{name}` column.", "Rename or remove one.")
    rows = []
    for line, cells in _records(path, text, separator, after=header_line):
        if not any(cells) or cells == header or cells == ["```"]:
            continue
        if any(cells[len(header) :]):
            hint = f'Put "quotes" around a value that contains {separator!r}.'
            raise _error_at(path, line, f"it has more cells than the header's {len(header)}.", hint)
        rows.append(Row(path, line, {name: cells[at] for name, (at,) in columns.items() if at < len(cells)}))
    if not rows:
        raise CuratorError(f"{path} has a header but no rows.", "Check that this is the right file.")
    return rows


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], bom: bool = False) -> None:
    """Write a table whole or not at all. Excel needs the `bom` to read it as UTF-8."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(as_text, header))
        writer.writerows(map(as_text, row) for row in rows)


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula; `read_table` takes it off."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _cleaned(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith("'") and _FORMULA.match(cell):
        cell = cell[1:].strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.strip("\ufeff\u200b"))


def _error_at(path: Path, line: int, cause: str, hint: str) -> CuratorError:
    return CuratorError(f"{path}, line {line}: {cause}", hint)


def _bytes(path: Path) -> bytes:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise CuratorError(f"{path} is a workbook, not a text table.", _SAVE_AS_UTF8)
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise CuratorError(f"{path} cannot be read ({error.strerror}).", "Check its name and permissions.") from None
    if len(data) > MAX_MEGABYTES * 10**6 or max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS:
        limits = f"{MAX_MEGABYTES} MB and {MAX_ROWS:,} lines"
        raise CuratorError(f"{path} is over the limit for a table, which is {limits}.", "Split it into several.")
    if max(map(len, data.splitlines()), default=0) > MAX_LINE_BYTES:
        raise CuratorError(f"{path} has a line of over {MAX_LINE_BYTES:,} bytes.", "Check that it is a table.")
    return data


def _text(path: Path) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(_bytes(path), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if reading is None:
        raise CuratorError(f"{path} is neither Unicode nor Western European text.", _SAVE_AS_UTF8)
    text = str(reading)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise _error_at(path, line, "it holds a NUL byte, so this is not plain text.", _SAVE_AS_UTF8)
    if reading.encoding == "cp1252" and (doubt := _NOT_WESTERN.search(text)):
        cause = f"the file is not UTF-8, and `{doubt[0]}` may be other letters in another code page."
        raise _error_at(path, text.count("\n", 0, doubt.start()) + 1, cause, _SAVE_AS_UTF8)
    return text


def _records(path: Path, text: str, separator: str, after: int | None = None) -> Iterator[tuple[int, list[str]]]:
    """Yield each record with its first line's number: loosely while the header is sought, strictly `after` it."""
    lines = islice(io.StringIO(text, newline=""), after, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=after is not None)
    line = first = (after or 0) + 1
    try:
        for cells in reader:
            yield line, [_cleaned(cell) for cell in cells]
            line = first + reader.line_num
    except csv.Error as error:
        if after is not None:
            hint = 'Close each "quote" at the end of its cell, and double any quote inside one.'
            raise _error_at(path, line, f"its cells cannot be told apart ({error}).", hint) from None


def _find_header(
    path: Path, text: str, needs: list[tuple[str, ...]], spellings: Mapping[str, Sequence[str]]
) -> tuple[str, int, list[str]]:
    """Return the separator, line and cells of the row that names the most columns, all the needed ones among them."""
    start = text[:200_000]
    candidates = [
        (separator, line, cells, _columns(cells, spellings))
        for separator in SEPARATORS
        for line, cells in islice(_records(path, start, separator), HEADER_SEARCH_ROWS)
        if any(cells)
    ]
    if not candidates:
        raise CuratorError(f"{path} is empty.", "Check that this is the right file.")

    def unmet(columns: Mapping[str, object]) -> list[tuple[str, ...]]:
        return [need for need in needs if not any(name in columns for name in need)]

    separator, line, cells, columns = min(candidates, key=lambda row: (len(unmet(row[3])), -len(row[3]), row[1]))
    used = {place for places in columns.values() for place in places}
    strangers = {_key(cell): cell for place, cell in enumerate(cells) if cell and place not in used}
    if missing := unmet(columns):
        wanted = " and no ".join(" or ".join(f"`{name}`" for name in need) + " column" for need in missing)
        found = ", ".join(f"`{cell[:40]}`" for cell in cells[:12] if cell)
        hint = f"Its header should name the columns: {', '.join(spellings)}."
        raise CuratorError(f"{path} has no {wanted}; line {line} has {found}.", hint)
    for key, cell in strangers.items():
        if nearest := suggestion(key, [name for name in spellings if name not in columns]):
            say(f"{path}: the column `{cell}` is not one that is read. {nearest}")
    return separator, line + sum(cell.count("\n") for cell in cells), cells


def _columns(header: list[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """Find each column by its own name, or failing that by the first of its synonyms that is there."""
    places: dict[str, list[int]] = {}
    for place, cell in enumerate(header):
        places.setdefault(_key(cell), []).append(place)
    columns = {name: places.pop(_key(name)) for name in spellings if _key(name) in places}
    for name, others in spellings.items():
        if name not in columns and (key := next((key for key in map(_key, others) if key in places), None)):
            columns[name] = places.pop(key)
    return columns


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
