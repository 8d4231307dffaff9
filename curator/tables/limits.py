"""How large a table may be, and how its faults are worded."""

from pathlib import Path

from curator.errors import CuratorError

MAX_MEGABYTES = 50
MAX_ROWS = 1_000_000
MAX_LINE_BYTES = 100_000
MAX_CELLS = 10_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise CuratorError(f"{path} cannot be read ({error.strerror}).", "Check its name and permissions.") from None
    if len(data) > MAX_MEGABYTES * 10**6:
        raise over_limit(path, f"{MAX_MEGABYTES} MB")
    return data


def over_limit(path: Path, limit: str) -> CuratorError:
    return CuratorError(f"{path} is over the limit for a table, which is {limit}.", "Split it into several.")


def error_at(path: Path, line: int, cause: str, hint: str) -> CuratorError:
    return CuratorError(f"{path}, line {line}: {cause}", hint)
