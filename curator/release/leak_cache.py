"""Remember the last search for leaks until the catalog changes, since opening a project takes `verify` 0.2 s."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from curator.release import layout
from curator.release.schema import Record, Stored

FILE = "cache/leaks.json"


class _Remembered(Stored):
    catalog: list[int]
    project: str
    leaks: dict[str, list[str]]  # by version


def remember(root: Path, project_id: str, leaks: dict[str, list[str]]) -> None:
    remembered = _Remembered(catalog=_stamp(root), project=project_id, leaks=leaks)
    layout.write_text(root / FILE, remembered.model_dump_json())


def recall(root: Path, record: Record) -> list[str] | None:
    with suppress(OSError, ValidationError):
        found = _Remembered.model_validate_json((root / FILE).read_bytes())
        if (found.catalog, found.project) == (_stamp(root), record.project):
            return found.leaks.get(record.version)
    return None


def _stamp(root: Path) -> list[int]:
    status = (root / "catalog.db").stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
