"""Turn what `add` is given into a checked list, before anything is changed."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from curator import tables
from curator.errors import CuratorError
from curator.intake.paths import FileFinder, recordings_in
from curator.project import ProjectFolder
from curator.reporting import Reporter
from curator.rules.languages import language_code
from curator.rules.licenses import license_id
from curator.rules.names import folded, is_blank, video_id_in
from curator.rules.permissions import Permission, read_permission
from curator.text import counted, first_few

FAULTS_SHOWN = 10

_TEXTS = ("language", "license", "person", "creator", "title", "url")
_GRANTED, _NOTE = "permission_granted", "permission_note"
_SYNONYMS = {_GRANTED: ["permission granted on", "granted on"], _NOTE: ["permission notes"]}
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:\d{3}")


@dataclass(frozen=True)
class Details:
    """What the user says about a recording; "" is "not said"."""

    language: str = ""
    license: str = ""
    person: str = ""
    creator: str = ""
    title: str = ""
    url: str = ""
    permission: Permission | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.permission, Permission | None):
            raise CuratorError(f"{self.permission!r} is not a Permission.", "Give `curator.Permission(date, note)`.")


@dataclass(frozen=True)
class Addition:
    label: str  # how messages name it
    path: Path | None  # without one, it is downloaded from `details.url`
    details: Details


class Gatherer:
    """Lists the recordings that files, folders, tables and links stand for."""

    def __init__(self, project: ProjectFolder, stated: Details, encoding: str | None, reporter: Reporter) -> None:
        texts = {name: getattr(stated, name).strip() for name in _TEXTS}
        for name, value in (texts | {"permission-note": stated.permission.note if stated.permission else ""}).items():
            if re.search("[\ud800-\udfff]", value):  # how Python keeps an argument's undecodable bytes
                raise CuratorError(f"--{name} is not valid text.", "Set the terminal to UTF-8, or use a table.")
        self.project, self.stated, self.encoding, self.reporter = project, replace(stated, **texts), encoding, reporter

    def gather(self, arguments: Iterable[str]) -> list[Addition]:
        here = FileFinder(Path())
        additions: list[Addition] = []
        for argument in arguments:
            link = _link(argument)
            if not link and Path(argument).suffix.lower() in tables.SUFFIXES:
                additions += self._from_table(Path(argument))
            elif not self.stated.language:
                hint = "Say so with --language, such as `--language fr`."
                raise CuratorError(f"Which language is {argument} in?", hint)
            elif link:
                additions.append(Addition(argument, None, self._checked(replace(self.stated, url=link))))
            else:
                additions += self._from_path(argument, here, self._checked(self.stated))
        return additions

    def _checked(self, details: Details) -> Details:
        for name in details.person, details.creator:
            if "\ufffd" in name or re.fullmatch(r"\?[? ]*\?", name):
                hint = 'Type it again, and save the table as "CSV UTF-8".'
                raise CuratorError(f"`{name}` is a name whose letters were lost when it was saved.", hint)
        if not is_blank(details.url) and not _link(details.url):
            raise CuratorError(f"`{details.url}` is not a web address.", "Give one that starts with https://.")
        if re.match(r"\w+://[^/?#]*@", details.url):
            raise CuratorError("A link holds a user name or password, which a release would publish.", "Use --cookies.")
        return replace(
            details,
            language=language_code(details.language, self.project.settings.languages),
            license=details.license if license_id(details.license) else "",
            person="" if is_blank(details.person) else details.person,  # or strangers would be one person
            creator="" if is_blank(details.creator) else details.creator,
            title="" if folded(details.title) in ("-", "n/a", "#n/a") else details.title,
            url=_link(details.url),
        )

    def _from_path(self, typed: str, finder: FileFinder, details: Details) -> Iterator[Addition]:
        if not typed.strip():
            raise CuratorError("A file's name is empty.", "Name a file, a folder, a table or a link.")
        path = finder.find(typed)
        if not os.path.isdir(path):  # noqa: PTH112 - Path's raises on a name that is too long
            yield Addition(typed, path, details)
            return
        project = self.project
        recordings, passed_over = recordings_in(path, {project.audio, project.releases, project.cache})
        for why, names in passed_over.items():
            self.reporter.note(f"{typed}: passing over {counted(len(names), 'item')} {why}: {first_few(names)}.")
        if not recordings:
            raise CuratorError(f"There is no audio or video file in {typed}.", "Name the folder that holds them.")
        for name in recordings:
            yield Addition(str(typed / name), path.resolve() / name, details)

    def _from_table(self, table: Path) -> list[Addition]:
        if self.stated.permission:
            cause = f"One permission can't be granted for all of {table}, whatever its rows say."
            raise CuratorError(cause, f"Put the date into the {_GRANTED} column of each row that has one.")
        needs = {"language": ("language",), "license": ("license", _GRANTED)}
        required = [("file", "url"), *(need for name, need in needs.items() if not getattr(self.stated, name))]
        optional = [*_TEXTS, _GRANTED, _NOTE]
        rows = tables.read_table(table, required, optional, _SYNONYMS, encoding=self.encoding, note=self.reporter.note)
        finder = FileFinder(table.parent)
        additions: list[Addition] = []
        faults = []
        for row in rows:
            try:
                additions += self._from_row(row["file"], finder, self._details_in(row))
            except CuratorError as error:
                faults.append(row.error(error.message, error.hint))
            if len(faults) == FAULTS_SHOWN:
                break
        if faults:
            hints = dict.fromkeys(fault.hint for fault in faults)
            raise CuratorError("\n".join(fault.message for fault in faults), " ".join([*hints, "Nothing was added."]))
        return additions

    def _details_in(self, row: tables.Row) -> Details:
        """Options fill the cells that the table leaves empty. A note with no date is only prose."""
        for name, cell in row.cells.items():
            if _FORMULA_ERROR.fullmatch(cell):
                raise CuratorError(f"its {name} is the spreadsheet error {cell}.", "Type the value in its place.")
        texts = {name: row[name] or getattr(self.stated, name) for name in _TEXTS}
        if not is_blank(row[_GRANTED]):
            return Details(**texts, permission=read_permission(row[_GRANTED], row[_NOTE]))
        if not is_blank(row[_NOTE]) and not row["license"]:
            texts["license"] = f"permission: {row[_NOTE]}"
        return Details(**texts, permission=None)

    def _from_row(self, file: str, finder: FileFinder, details: Details) -> Iterable[Addition]:
        if not details.language:
            raise CuratorError("it has no language.", "Fill the cell in, or delete the row.")
        if file and not _link(file):
            return self._from_path(file, finder, self._checked(details))
        details = self._checked(replace(details, url=file or details.url))
        if not details.url:
            raise CuratorError("it names neither a file nor a url.", "Fill the cell in, or delete the row.")
        return [Addition(details.url, None, details)]


def _link(text: str) -> str:
    """Return the text as a web address, or "" when it is not one."""
    if _LINK.fullmatch(text):
        return text
    is_bare = "://" not in text and (video_id_in(text) or re.fullmatch(r"www\.\S+/\S*", text))
    return f"https://{text}" if is_bare and not os.path.lexists(text) else ""
