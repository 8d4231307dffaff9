"""`init` and `doctor`."""

import shlex
from collections.abc import Callable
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
    from curator.cli import checkup
    from curator.project import NoProject, ProjectFolder, find_root

    marks = [
        _check("ffmpeg", checkup.ffmpeg),
        _check("espeak-ng", checkup.espeak, "note"),
        _check("sound", checkup.sound, "note"),
        _check("yt-dlp", checkup.yt_dlp, "note"),
        _check("voices", checkup.voice_model, "note"),
        _check("languages", checkup.language_models, "note"),
    ]
    project = None
    try:
        project = ProjectFolder(find_root(named_folder()), TerminalReporter())
    except CuratorError as error:
        is_outside = isinstance(error, NoProject) and not named_folder()
        marks.append(_show("note" if is_outside else "FAULT", "project", error.message, error.hint))
    else:
        marks += [
            _show("ok", "settings", counted(len(project.settings.languages), "language")),
            _check("catalog", lambda: checkup.catalog(project)),
            _check("audio", lambda: checkup.working_copies(project)),
            _check("releases", lambda: checkup.releases(project), "note"),
            _check("folder", lambda: checkup.writable(project)),
            _check("disk", lambda: checkup.disk(project), "note"),
            _check("YouTube", lambda: checkup.youtube(project), "note"),
            _check("API key", lambda: checkup.api_key(project), "note"),
        ]
    if "FAULT" in marks:
        raise CuratorError(f"Found {counted(marks.count('FAULT'), 'fault')}.", "Mend them as shown above.")
    next_step("`curator status` shows where the project stands." if project else "`curator init DIR` makes a project.")


def _check(name: str, check: Callable[[], str], mark_if_bad: str = "FAULT") -> str:
    try:
        return _show("ok", name, check())
    except CuratorError as error:
        return _show(mark_if_bad, name, error.message, error.hint)


def _show(mark: str, name: str, finding: str, remedy: str = "") -> str:
    for number, line in enumerate([*finding.splitlines(), *pasteable(remedy).splitlines()]):
        print_line(f"{'' if number else f'{mark:6}{name}':17}{line}")
    return mark
