"""How a use case tells its caller what is going on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Reporter:
    """Says nothing. Subclass it to show or log the course of the work."""

    def note(self, message: str) -> None:
        """Take a sentence that the user should read."""

    def failure(self, name: str, cause: object) -> None:
        """Take a bad item of a batch that goes on. The use case's result lists it too."""

    def track(self, items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
        """Yield the items as they are done."""
        return iter(items)


SILENT = Reporter()


class Failure(NamedTuple):
    """A bad item of a batch, for a use case's result."""

    name: str
    cause: str
