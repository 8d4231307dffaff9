"""Find the files that a user means: a name as any system spells it, or the recordings in a folder."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote, urlsplit

from curator.rules.names import folded

# fmt: off
RECORDING_SUFFIXES = {
    ".3gp", ".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".ape", ".au", ".avi", ".caf", ".flac", ".flv", ".m2ts",
    ".m4a", ".m4b", ".m4s", ".m4v", ".mka", ".mkv", ".mov", ".mp2", ".mp3", ".mp4", ".mpeg", ".mpg", ".mts", ".oga",
    ".ogg", ".ogv", ".opus", ".sph", ".ts", ".w64", ".wav", ".weba", ".webm", ".wma", ".wmv", ".wv",
}
# fmt: on

_WINDOWS_ROOT = re.compile(r"/?[A-Za-z]:[\\/]|\\\\")


class FileFinder:
    """Looks names up under one folder. Each folder is listed at most once, however long the table."""

    def __init__(self, base: Path) -> None:
        self.base = base
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, typed: str) -> Path:
        """Return the one file that the name can mean, or else the name as typed, which will then be reported."""
        if typed.lower().startswith("file:/"):
            typed = unquote(urlsplit(typed).path)
        literal = self.base / os.path.expanduser(typed)  # noqa: PTH111 - Path's raises on a name such as ~sleep.mp3
        if os.path.exists(literal):  # noqa: PTH110 - Path's raises on a name that is too long
            return literal
        parts = [part for part in re.split(r"[\\/]", typed) if part]
        if _WINDOWS_ROOT.match(typed):  # written on another computer, so only its end can mean something here
            found = (self._respelt(self.base, parts[start:]) for start in range(1, len(parts)))
            return next(filter(None, found), literal)
        return self._respelt(Path("/") if typed.startswith("/") else self.base, parts) or literal

    def _respelt(self, path: Path, parts: list[str]) -> Path | None:
        """Follow the parts whatever their case and Unicode form, as Windows and macOS do."""
        for part in parts:
            names = [part] if part in (".", "..") else self._listing(path).get(folded(part), [])
            if part not in names and len(names) != 1:
                return None
            path /= part if part in names else names[0]
        return path

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            self._listings[folder] = {}
            for entry in folder.glob("*"):
                self._listings[folder].setdefault(folded(storable(entry).name), []).append(entry.name)
        return self._listings[folder]


def files_in(folder: Path, skipped_folders: Collection[Path]) -> list[Path]:
    """Return every file under the folder in a fixed order, but for hidden ones. An unreadable folder is an error."""

    def fail(error: OSError) -> None:
        raise error

    files = []
    for parent, folders, names in os.walk(folder.resolve(), onerror=fail):
        folders[:] = [name for name in folders if name[0] != "." and Path(parent, name) not in skipped_folders]
        files += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(files)


def storable(path: Path) -> Path:
    """Return the absolute path, with any bytes that are not UTF-8 replaced so that the catalog can hold it."""
    return Path(os.fsencode(os.path.abspath(path)).decode(errors="replace"))  # noqa: PTH100 - keeps a link's own name
