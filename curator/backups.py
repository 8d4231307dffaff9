"""Copies of the catalog: automatic ones around each change that a person makes, and those that are asked for."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from curator.catalog.engine import Catalog
from curator.errors import CuratorError

AUTOMATIC_KEPT = 20


@dataclass(frozen=True)
class Backups:
    """Its caller holds the project's backup lock, so that a withdrawal misses no copy."""

    catalog: Catalog
    folder: Path
    project_id: str  # in the names, so that a fresh catalog's copies never push out those of a lost one

    def automatic(self, *, changed: bool) -> None:
        """Copy the catalog as it is now, unless that is done and nothing has `changed`. Then drop the oldest copies."""
        prefix = f"automatic-{self.project_id[:8]}-"
        last_change = datetime.fromtimestamp(self.catalog.path.stat().st_mtime, UTC)
        destination = self.folder / f"{prefix}{_stamp(last_change)}.db"
        if changed or not destination.exists():
            self.catalog.copy_to(destination)
        for old in sorted(self.folder.glob(f"{prefix}*.db"))[:-AUTOMATIC_KEPT]:
            old.unlink()

    def copy(self, destination: Path, *, is_folder: bool) -> Path:
        # Making the folders on the way would put the copy on this disk when the other one is not mounted.
        if not destination.parent.is_dir():
            hint = "Check that its disk is connected, or make it."
            raise CuratorError(f"There is no folder {destination.parent}.", hint)
        if is_folder or destination.is_dir():
            destination /= f"catalog-{_stamp(datetime.now(UTC))}.db"
        if destination.exists():
            raise CuratorError(f"{destination} already exists.", "Name another file.")
        self.catalog.copy_to(destination)
        return destination


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y%m%d-%H%M%S-%f}"
