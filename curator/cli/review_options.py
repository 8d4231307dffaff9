"""The options that the judging commands share."""

import sys
from pathlib import Path

import click

from curator.errors import CuratorError

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

# Eager, so that `curator review ana` is told of --as, and not that there is no file ana.
as_option = click.option(
    "--as", "name", metavar="NAME", required=True, is_eager=True, help="Who is judging. Case does not matter."
)
languages_option = click.option(
    "--language",
    "languages",
    metavar="LANGUAGE",
    multiple=True,
    help="Only the clips claimed to be in these languages.",
)


def need_terminal(otherwise: str) -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise CuratorError("This screen needs a terminal.", f"Run it in one, or {otherwise}.")
