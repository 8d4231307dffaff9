"""Turn a text table or a workbook into rows of named cells."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from curator.errors import CuratorError
from curator.tables import delimited, workbooks
from curator.tables.header import Columns, Header
from curator.tables.limits import error_at
from curator.tables.writing import FORMULA
from curator.text import first_few

SUFFIXES = delimited.SUFFIXES | workbooks.SUFFIXES
COLUMNS_SHOWN = 20

_MISSING = {"NA", "NaN"}  # how R and Python write an empty cell
_CODE_FENCE = ["```"]  # ends a table that was copied from a chat or a README


@dataclass(frozen=True, slots=True)
class Row:
    table: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """Return the cell, or "" when the table has no such column."""
        return self.cells.get(column, "")

    def error(self, cause: str, hint: str = "") -> CuratorError:
        return error_at(self.table, self.line, cause, hint)


def read_table(
    path: Path,
    required: Sequence[str | tuple[str, ...]],
    optional: Sequence[str] = (),
    synonyms: Mapping[str, Sequence[str]] | None = None,
    *,
    encoding: str | None = None,
    note: Callable[[str], None],
    check_unread: Callable[[str, str], None] | None = None,
) -> list[Row]:
    """Return every row or none, and `note` the columns that hold something and are not read.

    A tuple in `required` names columns of which at least one is needed. Without `encoding`, text is Unicode.
    `check_unread` gets the name of an unread column and each cell in it, and raises if that must not be passed over.
    """
    columns = Columns(required, optional, synonyms or {})
    if path.suffix.lower() in workbooks.SUFFIXES:
        header, raw_rows = workbooks.read_workbook(path, columns, note)
    else:
        header, raw_rows = delimited.read_delimited(path, columns, encoding)
    if header is None:
        raise CuratorError(f"{path} is empty.", "Check that this is the right file.")
    _check_header(path, header, columns)
    places = {name: place for name, (place,) in header.places.items()}
    headings = list(map(_cleaned, header.cells))
    describe = cache(partial(columns.describe_unread, header))
    rows: list[Row] = []
    filled: set[int] = set()
    for line, typed in raw_rows:
        cells = list(map(_cleaned, typed))
        if any(cells) and cells not in (headings, _CODE_FENCE):
            rows.append(Row(path, line, {name: cells[place] for name, place in places.items() if place < len(cells)}))
            filled.update(place for place, cell in enumerate(cells) if cell)
            for place, cell in enumerate(cells):
                if check_unread and cell and place not in places.values():
                    check_unread(describe(place), cell)
    if not rows:
        raise CuratorError(f"{path} has a header but no rows.", "Check that this is the right file.")
    if unread := sorted(filled - set(places.values())):
        named = first_few(list(map(describe, unread)), COLUMNS_SHOWN)
        note(f"{path}: passing over {named}. The columns that are read are {', '.join(columns.spellings)}.")
    return rows


def _check_header(path: Path, header: Header, columns: Columns) -> None:
    if header.missing:
        wanted = " and no ".join(" or ".join(f"`{name}`" for name in need) + " column" for need in header.missing)
        found = ", ".join(f"`{cell.strip()[:40]}`" for cell in header.cells[:COLUMNS_SHOWN] if cell.strip())
        hint = f"Its header should name the columns: {', '.join(columns.spellings)}."
        raise CuratorError(f"{path} has no {wanted}; line {header.line} has {found}.", hint)
    for name, places in header.places.items():
        if len(places) > 1:
            twins = " and ".join(f"`{header.cells[place].strip()}`" for place in places)
            raise error_at(path, header.line, f"{twins} could each be the `{name}` column.", "Rename or remove one.")


def _cleaned(cell: str) -> str:
    cell = cell.strip()
    if cell in _MISSING:
        return ""
    if cell.startswith("'") and FORMULA.match(cell):
        cell = cell[1:].strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.strip("\ufeff\u200b"))
