"""A folder for downloads and unfinished conversions, of which nothing outlives the next command."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from curator.project import ProjectFolder

PREFIX = ".incoming-"


@contextmanager
def workspace(project: ProjectFolder) -> Iterator[Path]:
    """Yield an empty folder beside the working copies, so that a finished one is only a rename away."""
    sweep(project)
    folder = project.audio / f"{PREFIX}{uuid4().hex}"
    try:
        with FileLock(project.locks / folder.name):
            folder.mkdir(parents=True)
            yield folder
    finally:
        sweep(project)


def sweep(project: ProjectFolder) -> None:
    """Delete every workspace that no running command holds."""
    for folder in project.audio.glob(f"{PREFIX}*"):
        lock_path = project.locks / folder.name
        with suppress(Timeout):
            with FileLock(lock_path, blocking=False):
                shutil.rmtree(folder, ignore_errors=True)
            lock_path.unlink(missing_ok=True)
