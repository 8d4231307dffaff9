"""Read the one sheet of a workbook that holds the table."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from curator.errors import CuratorError
from curator.tables.header import Columns, Header, RawRow
from curator.tables.limits import MAX_CELLS, MAX_MEGABYTES, over_limit, read_bytes

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}  # the last only to say what to do with it
MAX_UNPACKED_MEGABYTES = 10 * MAX_MEGABYTES

CellAddress = tuple[int, int]  # its row and its column, from 0


def read_workbook(path: Path, columns: Columns, note: Callable[[str], None]) -> tuple[Header | None, Iterator[RawRow]]:
    """Return the header of the sheet that has the needed columns, and the rows below it."""
    found = []
    for name, raw_rows in _visible_sheets(path).items():
        if header := columns.find_header(raw_rows):
            found.append((name, header, raw_rows[header.line :]))
    if not found:
        return None, iter(())
    fitting = [name for name, header, body in found if not header.missing and any(any(cells) for _, cells in body)]
    if len(fitting) > 1:
        cause = f"{path} has several sheets that could be the table: {_listed(fitting)}."
        raise CuratorError(cause, "Hide all but one, or save each as a file of its own.")
    chosen, header, body = min(found, key=lambda sheet: (sheet[0] not in fitting, sheet[1].rank))
    if fitting and (others := [name for name, *_ in found if name != chosen]):
        note(f"{path}: reading the sheet `{chosen}`, and passing over {_listed(others)}.")
    return header, iter(body)


def _visible_sheets(path: Path) -> dict[str, list[RawRow]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = read_bytes(path)
    try:
        is_ods = zipfile.is_zipfile(io.BytesIO(data)) and _check_archive(path, zipfile.ZipFile(io.BytesIO(data)))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        hint = 'Save it as .xlsx with no password, or as "CSV UTF-8".'
        raise CuratorError(f"{path} cannot be read as a workbook ({error}).", hint) from None
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end) > MAX_CELLS:
        raise over_limit(path, f"{MAX_CELLS:,} cells")
    return {sheet.name: _rows(sheet, [] if is_ods else sheet.merged_cell_ranges) for sheet in sheets}


def _check_archive(path: Path, archive: zipfile.ZipFile) -> bool:
    """Return whether it is an OpenDocument, whose merged cells calamine reads as empty ones."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise over_limit(path, f"{MAX_UNPACKED_MEGABYTES} MB unpacked")
    is_ods = "content.xml" in archive.namelist()
    if is_ods and re.search(rb'number-rows-spanned="(?!1")', archive.read("content.xml")):
        raise CuratorError(f"{path} has cells that are merged across rows.", "Unmerge them, or save it as .xlsx.")
    return is_ods


def _rows(sheet: "CalamineSheet", merged: Iterable[tuple[CellAddress, CellAddress]]) -> list[RawRow]:
    """A cell that is merged across rows, such as one speaker's name beside their files, counts in each."""
    stored = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell if isinstance(cell, str) else _as_typed(cell) for cell in row] for row in stored]
    for (top, column), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return list(enumerate(rows, 1))


def _as_typed(cell: object) -> str:
    """Spell a cell as its author would have in a text table. An error, such as #NAME?, has its text as `value`."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
