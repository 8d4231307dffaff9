"""Everything that goes to stderr: notes, progress bars and the failures of a batch."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

from curator.errors import CuratorError
from curator.text import counted, inert

Item = TypeVar("Item")


def say(message: str) -> None:
    print("\n".join(inert(line) for line in message.split("\n")), file=sys.stderr, flush=True)


def next_step(message: str) -> None:
    say(f"Next: {pasteable(message)}")


def pasteable(message: str) -> str:
    """Put this run's `-C DIR` into the message's commands, except those that make a project."""
    context = click.get_current_context(silent=True)
    folder = context.find_root().params.get("folder") if context else None
    if not folder:
        return message
    return re.sub(r"`curator (?!init|demo|-C)", lambda _: f"`curator -C {shlex.quote(str(folder))} ", message)


def track(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    """Yield the items under a progress bar, or with a line at every tenth where stderr is a file."""
    if sys.stderr.isatty():
        yield from _under_bar(items, description, total)
        return
    step = max(10, total // 10)
    for done, item in enumerate(items, 1):
        yield item
        if done % step == 0:
            say(f"{description}: {done} of {total}")


def _under_bar(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total=total, description=description)


class Failures:
    """The bad items of a batch: each is named at once, and the batch goes on."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, name: str, cause: object) -> None:
        self.count += 1
        say(inert(f"{name}: {cause}"))

    def raise_if_any(self, hint: str = "") -> None:
        if self.count:
            raise CuratorError(f"{counted(self.count, 'item')} failed, as named above.", hint)
