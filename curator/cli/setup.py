"""`init` and `doctor`."""

import shlex
from pathlib import Path

import click

from curator.cli.context import named_folder
from curator.cli.output import print_line
from curator.cli.terminal import TerminalReporter, next_step, pasteable, say
from curator.errors import CuratorError
from curator.text import counted


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
def init(directory: Path | None) -> None:
    """Make a project with the paper's languages, keywords, cities and criteria."""
    from curator.project import ProjectFolder

    directory = directory or named_folder() or Path()
    ProjectFolder.create(directory.absolute(), TerminalReporter())
    say(f"Made a project in {directory.absolute()}. Its settings are in curator.toml.")
    go_there = "" if directory.samefile(".") else f"`cd {shlex.quote(str(directory))}`, then "
    say(f"Next: {go_there}`curator search`, or `curator add` for your own files.")


@click.command()
def doctor() -> None:
    """Check the set-up and the project, and say how to mend each fault.

    A `note` limits one feature. A `FAULT` stops the work, and makes the exit status 1.
    """
    from curator.checkup import Mark, examine

    faults, has_project = 0, True
    for mark, name, text, remedy in examine(named_folder(), TerminalReporter()):
        for number, line in enumerate([*text.splitlines(), *pasteable(remedy).splitlines()]):
            print_line(f"{'' if number else f'{mark:6}{name}':17}{line}")
        faults += mark is Mark.FAULT
        has_project &= name != "project"
    if faults:
        raise CuratorError(f"Found {counted(faults, 'fault')}.", "Mend them as shown above.")
    if has_project:
        return next_step("`curator status` shows where the project stands.")
    return next_step("`curator init DIR` makes a project.")
