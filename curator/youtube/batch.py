"""When a batch of pages must stop, and which of them go last the next time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.rules.names import digest
from curator.youtube.errors import Blocked, Inconclusive, KeyRefused, QuotaSpent

MAX_IN_A_ROW = 3  # inconclusive failures with no success between them

Item = TypeVar("Item")


class Batch:
    """Follow the outcomes of one run. Items go by a key: a source's, or a query's.

    An inconclusive failure leaves the catalog as it was. It only postpones its item, so that a few odd ones can't stop
    every run at the same place. That note is an empty file in the cache; losing it costs one more attempt.
    """

    def __init__(self, project: ProjectFolder) -> None:
        self.stopped_by: CuratorError | None = None
        self._folder = project.cache / "postponed"
        self._postponed_at = {note.name: note.stat().st_mtime for note in self._folder.glob("*")}
        self._in_a_row = 0

    def is_postponed(self, key: str) -> bool:
        return bool(self._postponed_at) and digest(key) in self._postponed_at

    def postponed_at(self, key: str) -> float:
        """Return when the item was postponed by an earlier run, or 0."""
        return self._postponed_at[digest(key)] if self.is_postponed(key) else 0

    def in_turn(self, items: Iterable[Item], key: Callable[[Item], str]) -> list[Item]:
        """Move the postponed items to the end, with the one that has waited longest first."""
        return sorted(items, key=lambda item: self.postponed_at(key(item)))

    def succeeded(self, key: str) -> None:
        self._in_a_row = 0
        self._forget(key)

    def failed(self, key: str, error: CuratorError) -> None:
        """Afterwards, `stopped_by` says whether to go on."""
        if isinstance(error, KeyRefused | QuotaSpent):
            self.stopped_by = error
        elif isinstance(error, Inconclusive):
            self._postpone(key, error)
        else:
            self._forget(key)

    def _postpone(self, key: str, error: Inconclusive) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / digest(key)).touch()
        self._in_a_row += 1
        if isinstance(error, Blocked):
            self.stopped_by = error
        elif self._in_a_row >= MAX_IN_A_ROW:
            why = f"{MAX_IN_A_ROW} in a row failed, so the rest were not tried. Nothing was recorded against them."
            self.stopped_by = Inconclusive(f"{why} {error.message}", error.hint)

    def _forget(self, key: str) -> None:
        (self._folder / digest(key)).unlink(missing_ok=True)
