"""Write a file whole or not at all, hash one, and find the package's own."""

import glob
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from curator.errors import CuratorError


@contextmanager
def replacing(destination: Path) -> Iterator[Path]:
    """Give a scratch path that becomes the destination only if the block finishes.

    Each writer has its own scratch file. The first to finish removes the others, most often what a kill left.
    """
    scratch = destination.with_name(f".{destination.name}.{uuid4().hex[:8]}.part")
    try:
        yield scratch
        try:
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(destination)
        except FileNotFoundError:
            hint = "Run this again if you want to replace what it wrote."
            raise CuratorError(f"Another command wrote {destination} at the same time.", hint) from None
    finally:
        scratch.unlink(missing_ok=True)
    for other in destination.parent.glob(f".{glob.escape(destination.name)}.????????.part"):
        with suppress(OSError):
            other.unlink()


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def shipped_folder(name: str) -> Path:
    """Locate `migrations` or `queries`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
