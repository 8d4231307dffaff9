"""`add`, `fetch` and `clean`."""

import click

from curator.cli.context import open_project
from curator.cli.output import print_line
from curator.progress import next_step


@click.command()
@click.argument("sources", nargs=-1, required=True)
@click.option("--language", default="")
@click.option("--license", "--licence", default="")
@click.option("--person", default="")
@click.option("--creator", default="")
@click.option("--title", default="")
@click.option("--correct", is_flag=True)
def add(sources: tuple[str, ...], correct: bool, **stated: str) -> None:
    """Add your own files, folders, tables and links."""
    from curator.intake import add
    from curator.intake.additions import Details

    report = add.add(open_project(), sources, Details(**stated), correct)
    print_line(f"Clips: {report}.")
    next_step("curator screen")
    report.failures.raise_if_any()


@click.command()
def fetch() -> None:
    """Download and convert candidates."""


@click.command()
def clean() -> None:
    """Free the audio of rejected clips."""
