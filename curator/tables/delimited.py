"""Split a text table into rows."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from curator.errors import CuratorError
from curator.tables.header import Columns, Header, RawRow
from curator.tables.limits import MAX_LINE_BYTES, MAX_ROWS, error_at, over_limit, read_bytes

SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
SEPARATORS = ",;\t|"
HEADER_SEARCH_CHARACTERS = 200_000

_OFTEN_UNQUOTED = "\t|"
_NAME_THE_ENCODING = (
    'Save it as "CSV UTF-8", or name its code page with --encoding, such as cp1252 (Western), cp1251 (Cyrillic), '
    "cp932 (Japanese), cp949 (Korean) or gbk (Chinese)."
)


def read_delimited(path: Path, columns: Columns, encoding: str | None) -> tuple[Header | None, Iterator[RawRow]]:
    """Return the best header under any separator, and the rows below it if it has the needed columns."""
    text = _text(path, encoding)
    start = text[:HEADER_SEARCH_CHARACTERS]
    headers = [(columns.find_header(_loose_rows(start, separator)), separator) for separator in SEPARATORS]
    found = [(header, separator) for header, separator in headers if header]
    if not found:
        return None, iter(())
    header, separator = min(found, key=lambda pair: pair[0].rank)
    return header, _body(path, text, separator, header)


def _text(path: Path, encoding: str | None) -> str:
    data = read_bytes(path)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS:
        raise over_limit(path, f"{MAX_ROWS:,} lines")
    if max(map(len, data.splitlines()), default=0) > MAX_LINE_BYTES:
        raise CuratorError(f"{path} has a line of over {MAX_LINE_BYTES:,} bytes.", "Check that it is a table.")
    try:
        text = data.decode(encoding or json.detect_encoding(data))  # UTF-8, -16 or -32, and never a code page
    except LookupError:
        raise CuratorError(f"There is no text encoding `{encoding}`.", _NAME_THE_ENCODING) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise error_at(path, line, f"it is not {encoding or 'Unicode'} text.", _NAME_THE_ENCODING) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise error_at(path, line, "it holds a NUL byte, so this is not plain text.", 'Save it as "CSV UTF-8".')
    return text.removeprefix("\ufeff")


def _rows(text: str, separator: str, after: int = 0, strict: bool = False, quoted: bool = True) -> Iterator[RawRow]:
    lines = islice(io.StringIO(text, newline=""), after, None)
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=strict, quotechar='"' if quoted else None
    )
    line = after + 1
    try:
        for cells in reader:
            yield line, cells
            line = after + 1 + reader.line_num
    except csv.Error as error:
        raise csv.Error(line, str(error)) from None


def _loose_rows(text: str, separator: str) -> Iterator[RawRow]:
    """Yield what can be read under a separator that may well be the wrong one."""
    with suppress(csv.Error):
        yield from _rows(text, separator)


def _body(path: Path, text: str, separator: str, header: Header) -> Iterator[RawRow]:
    after, width = header.line + sum(cell.count("\n") for cell in header.cells), len(header.cells)
    quoted = separator not in _OFTEN_UNQUOTED or _is_quoted(text, separator, after, width)
    try:
        for line, cells in _rows(text, separator, after, strict=True, quoted=quoted):
            if any(cell.strip() for cell in cells[width:]):
                hint = f'Put "quotes" around a value that contains {separator!r}.'
                raise error_at(path, line, f"it has more cells than the header's {width}.", hint)
            yield line, cells
    except csv.Error as error:
        line, cause = error.args
        hint = 'Close each "quote" at the end of its cell, and double any quote inside one.'
        raise error_at(path, line, f"its cells cannot be told apart ({cause}).", hint) from None


def _is_quoted(text: str, separator: str, after: int, width: int) -> bool:
    """Tell a spreadsheet's TSV, which quotes cells as CSV does, from a plain one, where a quotation mark is a letter.

    Read as quotes, a plain table's marks either don't pair up, or swallow the cells and rows between them.
    """
    try:
        return '"' in text and not any(
            separator in cell and (len(cells) < width or "\n" in cell or "\r" in cell)
            for _, cells in _rows(text, separator, after, strict=True)
            for cell in cells
        )
    except csv.Error:
        return False
