"""Write tables in which other people's text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from curator.files import replacing

FORMULA = re.compile(r"'*\s*[=+\-@]")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], bom: bool = False) -> None:
    """Write a table whole or not at all. Excel needs the `bom` to read it as UTF-8."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(as_text, header))
        writer.writerows(map(as_text, row) for row in rows)


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula; `read_table` takes it off."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
