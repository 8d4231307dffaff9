"""Discard a release that was never shared, which frees its version and its people's splits."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from curator.catalog import releases
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release import caches, layout, ledger
from curator.reporting import SILENT, Reporter
from curator.text import suggestion


@dataclass(frozen=True)
class Discarded:
    freed: list[str]  # the people whom no other release ties to a split


def discard(
    project: ProjectFolder,
    version: str,
    *,
    confirm: Callable[[Path | None], bool] = lambda folder: True,
    reporter: Reporter = SILENT,
) -> Discarded | None:
    """Delete the release with its scores, unless `confirm` declines. It gets the folder, if that is still here."""
    with project.exclusive(ledger.LOCK):
        ledger.recover(project, reporter)
        with project.reading() as db:
            versions = list(releases.recorded_releases(db))
        if version not in versions:
            known = f"Its releases are {', '.join(versions)}." if versions else "It has none."
            raise CuratorError(f"This project has no release `{version}`.", suggestion(version, versions) or known)
        folder, staging = project.releases / version, ledger.staging_for(project, version)
        _refuse_other_copies(project, version)
        if not confirm(folder if folder.exists() else None):
            return None
        with caches.no_baseline_running(project):
            _clear_caches(project, version)
        # If this is killed, `recover` puts the folder back or clears it, as the catalog says.
        if folder.exists():
            folder.rename(staging)
        with project.changing() as db:
            freed = releases.forget_release(db, version)
        if staging.exists():
            shutil.rmtree(staging)
    return Discarded(freed)


def _clear_caches(project: ProjectFolder, version: str) -> None:
    """A withdrawal finds features and models by the WAVs of recorded releases, so it would miss these."""
    with project.reading() as db:
        released = releases.released_clips(db)
    own = {sha256 for row in released if row.version == version for sha256 in row.wav_sha256s}
    shared = {sha256 for row in released if row.version != version for sha256 in row.wav_sha256s}
    for folder in caches.derived_from(project, own - shared):
        caches.delete(folder)


def _refuse_other_copies(project: ProjectFolder, version: str) -> None:
    """The next export would record the release again from such a folder."""
    for folder in layout.releases_in(project.releases):
        if folder.name == version and folder.is_symlink():
            raise CuratorError(f"{folder} is a link to a folder elsewhere.", "Delete the link, then run this again.")
        try:
            is_copy = folder.name != version and layout.read_record(folder).version == version
        except CuratorError:
            continue
        if is_copy:
            raise CuratorError(f"{folder} holds release {version} too.", "Delete that folder, then run this again.")
