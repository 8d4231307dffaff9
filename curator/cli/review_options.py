"""The options that the judging commands share."""

from pathlib import Path

import click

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
