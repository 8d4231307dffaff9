"""The options that the judging commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from curator.project import ProjectFolder

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

# Eager, so that `curator review ana` is told of --as, and not that there is no file ana.
as_option = click.option(
    "--as", "name", metavar="NAME", required=True, is_eager=True, help="Who is judging. Case does not matter."
)
language_option = click.option("--language", metavar="LANGUAGE", help="Only the clips claimed to be in this language.")
languages_option = click.option(
    "--language",
    "languages",
    metavar="LANGUAGE",
    multiple=True,
    help="Only the clips claimed to be in these languages.",
)


def chosen_language(project: "ProjectFolder", language: str | None) -> str | None:
    from curator.rules.languages import language_code

    return language_code(language, project.settings.languages) if language else None
