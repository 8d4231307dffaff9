"""Remember the last search for leaks until the catalog changes, since opening a project takes `verify` 0.2 s."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from curator.release import layout
from curator.release.schema import Record, Stored

FILE = "cache/leaks.json"


class _Remembered(Stored):
    catalog: list[int]
    leaks: dict[str, list[str]]  # by `key_of`


def key_of(record: Record) -> str:
    """A version alone would not do: a discarded one can be used again."""
    return f"{record.project} {record.version} {record.created_at}"


def remember(root: Path, leaks: dict[str, list[str]]) -> None:
    layout.write_text(root / FILE, _Remembered(catalog=_stamp(root), leaks=leaks).model_dump_json())


def recall(root: Path, record: Record) -> list[str] | None:
    with suppress(OSError, ValidationError):
        found = _Remembered.model_validate_json((root / FILE).read_bytes())
        if found.catalog == _stamp(root):
            return found.leaks.get(key_of(record))
    return None


def _stamp(root: Path) -> list[int]:
    status = (root / "catalog.db").stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
