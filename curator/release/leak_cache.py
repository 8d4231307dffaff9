"""Remember the last search for leaks until the catalog changes, and make it again when it has.

A copy, a verdict, a name or an edited criterion can each join two people. So no use case decides whether it did:
the command line and the API call `renew_if_stale` after every one.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curator.errors import CuratorError
from curator.files import replacing
from curator.reporting import Reporter

if TYPE_CHECKING:
    from curator.release.schema import Record

FILE = "cache/leaks.json"


def key_of(record: "Record") -> str:
    """A version alone would not do: a discarded one can be used again."""
    return f"{record.project} {record.version} {record.created_at}"


def remember(root: Path, by_key: dict[str, list[str]], by_version: dict[str, list[str]]) -> None:
    if not by_version:
        (root / FILE).unlink(missing_ok=True)
        return
    (root / FILE).parent.mkdir(exist_ok=True)
    with replacing(root / FILE) as scratch:
        scratch.write_text(json.dumps({"catalog": _stamp(root), "leaks": by_key, "versions": by_version}))


def recall(root: Path, record: "Record") -> list[str] | None:
    """This saves `verify` the 0.2 s that opening a project takes."""
    found = _read(root)
    return found.get("leaks", {}).get(key_of(record)) if _is_fresh(root, found) else None


def renew_if_stale(root: Path, reporter: Reporter) -> None:
    """Mark the releases that the catalog now shows to leak, and name those that are new. A read-only project waits."""
    earlier = _read(root)
    has_releases = earlier or any(root.glob("releases/[!.]*/"))
    if not has_releases or _is_fresh(root, earlier) or not os.access(root, os.W_OK):
        return
    from curator.project import ProjectFolder
    from curator.release.leaks import mark_leaks

    try:
        leaks = mark_leaks(ProjectFolder(root))
    except (CuratorError, OSError) as error:  # it must not hide how the command itself ended
        reporter.note(f"The releases could not be checked for leaks: {error}")
        return
    if new := [version for version, found in leaks.items() if found != earlier.get("versions", {}).get(version)]:
        reporter.note(f"A voice is in two splits of release {' and '.join(new)}, so `verify` fails there.")


def _read(root: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((root / FILE).read_bytes()))
    return {}


def _is_fresh(root: Path, found: dict[str, Any]) -> bool:
    with suppress(OSError):
        return found.get("catalog") == _stamp(root)
    return False


def _stamp(root: Path) -> list[int]:
    status = (root / "catalog.db").stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
