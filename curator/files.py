"""File operations that a kill cannot leave half done."""

import hashlib
from contextlib import AbstractContextManager
from pathlib import Path

from baseline.files import renamed_when_done


def replacing(destination: Path) -> AbstractContextManager[Path]:
    """Give a scratch path that becomes the destination only if the block finishes."""
    scratch = destination.with_name(f".{destination.name}.part")
    scratch.unlink(missing_ok=True)
    return renamed_when_done(scratch, destination)


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def shipped_folder(name: str) -> Path:
    """Locate `migrations` or `queries`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
