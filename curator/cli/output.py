"""Everything that goes to stdout: lines, tables and JSON."""

import json
import shutil
import sys
from collections.abc import Iterable, Sequence

import click

from curator.text import sanitize

MIN_COLUMN_WIDTH = 14  # keeps every id whole

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for scripts.")


def print_line(text: str = "") -> None:
    click.echo(sanitize(text))


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def print_json_lines(values: Iterable[object]) -> None:
    sys.stdout.writelines(json.dumps(value) + "\n" for value in values)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right. Rich's tables would take seconds over a long list."""
    from rich.cells import cell_len

    columns = [[sanitize(name), *(_cell(row[index]) for row in rows)] for index, name in enumerate(header)]
    on_screen = sys.stdout.isatty()
    aligned = columns if on_screen else columns[:-1]  # measuring wide titles is slow, and nothing follows them
    sizes = [[len(cell) if cell.isascii() else cell_len(cell) for cell in column] for column in aligned]
    sizes += [list(map(len, column)) for column in columns[len(aligned) :]]
    widths = list(map(max, sizes))
    if on_screen:
        widths = _fitted(widths, shutil.get_terminal_size().columns)
    for index, width in enumerate(widths):
        pad = str.rjust if rows and all(isinstance(row[index], int | float | None) for row in rows) else str.ljust
        columns[index] = [
            pad(cell, width + len(cell) - size) if size <= width else _cut(cell, width)
            for cell, size in zip(columns[index], sizes[index], strict=True)
        ]
    heading, *lines = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    click.secho(heading, bold=True)
    sys.stdout.writelines(line + "\n" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else sanitize(value)
    return "-" if value is None else str(value)


def _cut(cell: str, width: int) -> str:
    from rich.cells import set_cell_size

    return set_cell_size(cell[:width], width - 1) + "…"


def _fitted(widths: list[int], available: int) -> list[int]:
    """Narrow the widest column until the table fits."""
    excess = sum(widths) + 2 * (len(widths) - 1) - available
    widest = widths.index(max(widths))
    narrowed = max(widths[widest] - max(excess, 0), min(widths[widest], MIN_COLUMN_WIDTH))
    return [narrowed if index == widest else width for index, width in enumerate(widths)]
