"""Everything that goes to stderr: notes, progress bars and the failures of a batch."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sized

import click

from curator.errors import CuratorError
from curator.reporting import Item, Reporter
from curator.text import counted, sanitize


def say(message: str) -> None:
    print("\n".join(sanitize(line) for line in message.split("\n")), file=sys.stderr, flush=True)


def next_step(message: str) -> None:
    say(f"Next: {pasteable(message)}")


def pasteable(message: str) -> str:
    """Put this run's `-C DIR` into the message's commands, except those that make a project."""
    context = click.get_current_context(silent=True)
    folder = context.find_root().params.get("folder") if context else None
    if not folder:
        return message
    return re.sub(r"`curator (?!init|demo|-C)", lambda _: f"`curator -C {shlex.quote(str(folder))} ", message)


def fail_if_any(failures: Sized, hint: str = "") -> None:
    """End a batch whose bad items the reporter has already named."""
    if len(failures):
        raise CuratorError(f"{counted(len(failures), 'item')} failed, as named above.", hint)


class TerminalReporter(Reporter):
    def note(self, message: str) -> None:
        say(pasteable(message))

    def failure(self, name: str, cause: object) -> None:
        say(sanitize(f"{name}: {cause}"))

    def track(self, items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
        """Show a progress bar, or a line at every tenth where stderr is a file."""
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
