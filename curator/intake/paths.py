"""Find the files that a user means: a name as any system spells it, or the recordings in a folder."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote, urlsplit

from curator.rules.names import folded

# fmt: off
RECORDING_SUFFIXES = {
    ".3g2", ".3ga", ".3gp", ".aac", ".ac3", ".aif", ".aifc", ".aiff", ".amr", ".ape", ".asf", ".au", ".avi", ".awb",
    ".bwf", ".caf", ".dts", ".eac3", ".f4v", ".flac", ".flv", ".m2ts", ".m4a", ".m4b", ".m4r", ".m4s", ".m4v", ".mka",
    ".mkv", ".mov", ".mp2", ".mp3", ".mp4", ".mpc", ".mpeg", ".mpg", ".mpga", ".mts", ".mxf", ".oga", ".ogg", ".ogv",
    ".opus", ".qt", ".ra", ".rf64", ".rm", ".sph", ".spx", ".tak", ".ts", ".tta", ".vob", ".w64", ".wav", ".weba",
    ".webm", ".wma", ".wmv", ".wv",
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


def recordings_in(folder: Path, own_folders: Collection[Path]) -> tuple[list[Path], dict[str, list[Path]]]:
    """Return the recordings under the folder in a fixed order, and all that is left out by the reason.

    The paths are relative. Links are followed, and each folder is read once. An unreadable one is an error.
    """

    def fail(error: OSError) -> None:
        raise error

    top, own = folder.resolve(), {each.resolve() for each in own_folders}
    recordings: list[Path] = []
    seen, passed_over = {top}, defaultdict(list)
    for parent, folders, files in os.walk(top, onerror=fail, followlinks=True):
        entered, is_folder = [], set(folders)
        for name in sorted(folders + files):
            path = Path(parent, name).relative_to(top)
            if name.startswith("."):
                passed_over["hidden"].append(path)
            elif name not in is_folder:
                is_recording = path.suffix.lower() in RECORDING_SUFFIXES
                (recordings if is_recording else passed_over["not named like audio or video"]).append(path)
            elif (real := (top / path).resolve()) in own:
                passed_over["of the project's own"].append(path)
            elif real in seen or real in top.parents:
                passed_over["linking to a folder that is read already, or that holds this one"].append(path)
            else:
                seen.add(real)
                entered.append(name)
        folders[:] = entered
    return sorted(recordings), dict(passed_over)


def storable(path: Path) -> Path:
    """Return the absolute path, with any bytes that are not UTF-8 replaced so that the catalog can hold it."""
    return Path(os.fsencode(os.path.abspath(path)).decode(errors="replace"))  # noqa: PTH100 - keeps a link's own name
