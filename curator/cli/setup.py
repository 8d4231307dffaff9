"""`init` and `doctor`."""

import shlex
from pathlib import Path

import click

from curator.cli.context import named_folder
from curator.progress import say


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
def init(directory: Path | None) -> None:
    """Make a project with the paper's languages, keywords, cities and criteria."""
    from curator.project import Project

    directory = directory or named_folder() or Path()
    Project.create(directory)
    say(f"Made a project in {directory}. Its settings are in curator.toml.")
    say(f"Next: `cd {shlex.quote(str(directory))}`, then `curator search`, or `curator add` for your own files.")
