"""Fill the Markdown templates, in which every value stays text."""

import html
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from curator.rules.languages import language_name
from curator.text import clock, counted, sanitize

TEMPLATES = Path(__file__).with_name("templates")
# An underscore inside a word is plain text already, and left alone it keeps ids searchable.
_SYNTAX = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")


class Markdown(str):
    """Text that is already escaped."""


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values)


def escaped(value: object) -> str:
    if isinstance(value, Markdown):
        return value
    if value is None:
        return "-"
    text = f"{value:,}" if isinstance(value, int) else sanitize(str(value))
    return _SYNTAX.sub(r"\\\g<0>", html.escape(text, quote=False))


def link(url: str | None) -> Markdown | None:
    return Markdown(f"<{quote(url, safe=':/?#@!&=+,;%')}>") if url else None


def table(rows: Iterable[Sequence[object]], *header: str) -> Markdown:
    lines = [[*map(escaped, header)], ["---"] * len(header), *([*map(escaped, row)] for row in rows)]
    return Markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))


def yaml(fields: Mapping[str, object]) -> str:
    """JSON is YAML too, and it keeps Norwegian's `no` from being read as false."""
    return "".join(f"{key}: {sanitize(json.dumps(value, ensure_ascii=False))}\n" for key, value in fields.items())


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        finalize=escaped,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"clock": clock, "counted": counted, "language": language_name, "table": table, "link": link}
    environment.filters["headed"] = lambda given: table(given.rows, *given.header)
    return environment
