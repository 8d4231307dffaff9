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
        destination = self._named_for_last_change()
        if changed or not destination.exists():
            self.catalog.copy_to(destination)
        for old in sorted(self.folder.glob(f"{self._prefix}*.db"))[:-AUTOMATIC_KEPT]:
            old.unlink()

    def interim(self, earlier: Path | None) -> Path:
        """Copy the catalog during a long job, in place of that job's earlier copy, so that no other is pushed out."""
        destination = self._named_for_last_change("-interim")
        if not destination.exists():
            self.catalog.copy_to(destination)
        if earlier and earlier != destination:
            earlier.unlink(missing_ok=True)
        return destination

    @property
    def _prefix(self) -> str:
        return f"automatic-{self.project_id[:8]}-"

    def _named_for_last_change(self, ending: str = "") -> Path:
        last_change = datetime.fromtimestamp(self.catalog.path.stat().st_mtime, UTC)
        return self.folder / f"{self._prefix}{_stamp(last_change)}{ending}.db"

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
