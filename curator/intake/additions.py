"""Turn what `add` is given into a checked list, before anything is changed."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

from curator import tables
from curator.errors import CuratorError
from curator.intake.paths import RECORDING_SUFFIXES, FileFinder, files_in
from curator.progress import say
from curator.project import ProjectFolder
from curator.rules.languages import language_code
from curator.rules.licenses import license_id
from curator.rules.names import folded, video_id_in
from curator.text import counted

FAULTS_SHOWN = 10

_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
_BLANKS = {"", "-", "?", "n/a", "#n/a", "none", "null", "unknown"}  # as a name, these would make strangers one person


@dataclass(frozen=True)
class Details:
    """What the user says about a recording; "" is "not said"."""

    language: str = ""
    license: str = ""
    person: str = ""
    creator: str = ""
    title: str = ""
    url: str = ""


@dataclass(frozen=True)
class Addition:
    label: str  # how messages name it
    path: Path | None  # without one, it is downloaded from `details.url`
    details: Details


def gather(project: ProjectFolder, arguments: Iterable[str], stated: Details, encoding: str | None) -> list[Addition]:
    """List the recordings that these files, folders, tables and links stand for."""
    for name, value in vars(stated).items():
        if re.search("[\ud800-\udfff]", value):  # how Python keeps an argument's undecodable bytes
            raise CuratorError(f"--{name} is not valid text.", "Set the terminal to UTF-8, or use a table.")
    stated = Details(**{name: value.strip() for name, value in vars(stated).items()})
    here = FileFinder(Path())
    additions: list[Addition] = []
    for argument in arguments:
        link = _link(argument)
        if not link and Path(argument).suffix.lower() in tables.SUFFIXES:
            additions += _from_table(project, Path(argument), stated, encoding)
        elif not stated.language:
            raise CuratorError(f"Which language is {argument} in?", "Say so with --language, such as `--language fr`.")
        elif link:
            additions.append(Addition(argument, None, _checked(project, replace(stated, url=link))))
        else:
            additions += _from_path(project, argument, here, _checked(project, stated))
    return additions


def _link(text: str) -> str:
    """Return the text as a web address, or "" when it is not one."""
    if _LINK.fullmatch(text):
        return text
    is_bare = "://" not in text and (video_id_in(text) or re.fullmatch(r"www\.\S+/\S*", text))
    return f"https://{text}" if is_bare and not os.path.lexists(text) else ""


def _checked(project: ProjectFolder, details: Details) -> Details:
    for name in details.person, details.creator:
        if "\ufffd" in name or re.fullmatch(r"\?[? ]*\?", name):
            hint = 'Type it again, and save the table as "CSV UTF-8".'
            raise CuratorError(f"`{name}` is a name whose letters were lost when it was saved.", hint)
    if folded(details.url) not in _BLANKS and not _link(details.url):
        raise CuratorError(f"`{details.url}` is not a web address.", "Give one that starts with https://.")
    if re.match(r"\w+://[^/?#]*@", details.url):
        raise CuratorError("A link holds a user name or password, which a release would publish.", "Use --cookies.")
    return replace(
        details,
        language=language_code(details.language, project.settings.languages),
        license=details.license if license_id(details.license) else "",
        person="" if folded(details.person) in _BLANKS else details.person,
        creator="" if folded(details.creator) in _BLANKS else details.creator,
        url=_link(details.url),
    )


def _from_path(project: ProjectFolder, typed: str, finder: FileFinder, details: Details) -> Iterator[Addition]:
    if not typed.strip():
        raise CuratorError("A file's name is empty.", "Name a file, a folder, a table or a link.")
    path = finder.find(typed)
    if not os.path.isdir(path):  # noqa: PTH112 - Path's raises on a name that is too long
        yield Addition(typed, path, details)
        return
    files = files_in(path, {project.audio, project.releases, project.cache})
    recordings = [file for file in files if file.suffix.lower() in RECORDING_SUFFIXES]
    if not recordings:
        raise CuratorError(f"There is no audio or video file in {typed}.", "Name the folder that holds them.")
    if others := len(files) - len(recordings):
        say(f"{typed}: passing over {counted(others, 'file')} not named like audio or video.")
    for file in recordings:
        yield Addition(str(typed / file.relative_to(path.resolve())), file, details)


def _from_table(project: ProjectFolder, table: Path, stated: Details, encoding: str | None) -> list[Addition]:
    """Options fill the cells that the table leaves empty."""
    columns = [field.name for field in fields(Details)]
    needed = [name for name in ("language", "license") if not getattr(stated, name)]
    rows = tables.read_table(table, [("file", "url"), *needed], columns, encoding=encoding, note=say)
    finder = FileFinder(table.parent)
    additions: list[Addition] = []
    faults = []
    for row in rows:
        details = Details(**{name: row[name] or getattr(stated, name) for name in columns})
        try:
            additions += _from_row(project, row["file"], finder, details)
        except CuratorError as error:
            faults.append(row.error(error.message, error.hint))
        if len(faults) == FAULTS_SHOWN:
            break
    if faults:
        hints = dict.fromkeys(fault.hint for fault in faults)
        raise CuratorError("\n".join(fault.message for fault in faults), " ".join([*hints, "Nothing was added."]))
    return additions


def _from_row(project: ProjectFolder, file: str, finder: FileFinder, details: Details) -> Iterable[Addition]:
    if not details.language:
        raise CuratorError("it has no language.", "Fill the cell in, or delete the row.")
    if file and not _link(file):
        return _from_path(project, file, finder, _checked(project, details))
    details = _checked(project, replace(details, url=file or details.url))
    if not details.url:
        raise CuratorError("it names neither a file nor a url.", "Fill the cell in, or delete the row.")
    return [Addition(details.url, None, details)]
