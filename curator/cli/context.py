"""Give a command its project."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from curator.project import Project


def named_folder() -> Path | None:
    return click.get_current_context().find_root().params["folder"]


def open_project() -> "Project":
    from curator.project import Project, find_root

    return Project(find_root(named_folder()))
