"""Give a command its project, and the languages that its options name there."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.terminal import TerminalReporter

if TYPE_CHECKING:
    from curator.project import ProjectFolder


def named_folder() -> Path | None:
    return click.get_current_context().find_root().params["folder"]


def open_project() -> "ProjectFolder":
    from curator.project import ProjectFolder, find_root
    from curator.release.leak_cache import renew_if_stale

    project = ProjectFolder(find_root(named_folder()), TerminalReporter())
    click.get_current_context().call_on_close(lambda: renew_if_stale(project.root, TerminalReporter()))
    return project


def language_codes(project: "ProjectFolder", typed: Iterable[str]) -> tuple[str, ...]:
    """Read a repeatable --language, each of which may be a list with commas."""
    from curator.rules import languages

    return languages.language_codes(typed, project.settings.languages)
