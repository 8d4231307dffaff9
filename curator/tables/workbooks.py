"""Read the one sheet of a workbook that holds the table."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from curator.errors import CuratorError
from curator.tables.header import Columns, Header, Record
from curator.tables.limits import MAX_CELLS, MAX_MEGABYTES, over_limit, read_bytes

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}  # the last only to say what to do with it
MAX_UNPACKED_MEGABYTES = 10 * MAX_MEGABYTES


def read_workbook(path: Path, columns: Columns, note: Callable[[str], None]) -> tuple[Header | None, Iterator[Record]]:
    """Return the header of the sheet that has the needed columns, and the records below it."""
    headers = [(columns.find_header(_records(sheet)), sheet) for sheet in _visible_sheets(path)]
    found = [(header, sheet) for header, sheet in headers if header]
    if not found:
        return None, iter(())
    fitting = [sheet.name for header, sheet in found if not header.missing]
    if len(fitting) > 1:
        cause = f"{path} has several sheets that could be the table: {_listed(fitting)}."
        raise CuratorError(cause, "Hide all but one, or save each as a file of its own.")
    header, sheet = min(found, key=lambda pair: pair[0].rank)
    if fitting and (others := [other.name for _, other in found if other is not sheet]):
        note(f"{path}: reading the sheet `{sheet.name}`, and passing over {_listed(others)}.")
    return header, (record for record in _records(sheet) if record[0] > header.line)


def _visible_sheets(path: Path) -> list["CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    stream = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(stream):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            if unpacked > MAX_UNPACKED_MEGABYTES * 10**6:
                raise over_limit(path, f"{MAX_UNPACKED_MEGABYTES} MB unpacked")
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        hint = 'Save it as .xlsx with no password, or as "CSV UTF-8".'
        raise CuratorError(f"{path} cannot be read as a workbook ({error}).", hint) from None
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end) > MAX_CELLS:
        raise over_limit(path, f"{MAX_CELLS:,} cells")
    return sheets


def _records(sheet: "CalamineSheet") -> Iterator[Record]:
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for line, row in enumerate(rows, 1):
        yield line, [cell if isinstance(cell, str) else _as_typed(cell) for cell in row]


def _as_typed(cell: object) -> str:
    """Spell a cell as its author would have in a text table. An error, such as #NAME?, has its text as `value`."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
