"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def renamed_when_done(scratch: Path, destination: Path) -> Iterator[Path]:
    """Yield the scratch path, which becomes the destination only if the block finishes."""
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(destination)
    finally:
        scratch.unlink(missing_ok=True)
