"""Find the recording that a release's clip was cut from: among the user's files, or on the web."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from curator.audio.convert import convert
from curator.catalog import tombstones
from curator.catalog.withdrawal import added_files
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.project import ProjectFolder, find_root
from curator.release import layout
from curator.release.schema import Entry
from curator.rules import names
from curator.rules.licenses import PERMISSION, may_ship
from curator.rules.spans import RATE
from curator.settings import YouTube
from curator.youtube.batch import MAX_IN_A_ROW
from curator.youtube.errors import Gone, Inconclusive

if TYPE_CHECKING:
    from curator.youtube.downloader import Downloader


class Sources(ExitStack):
    def __init__(
        self, places: Sequence[Path], youtube: YouTube, cookies: Path | None, project: ProjectFolder | None = None
    ) -> None:
        super().__init__()
        self._project = project
        self._files = [file for place in places for file in _files_at(place)]
        self._by_name = defaultdict(list)
        for file in self._files:
            self._by_name[names.folded(file.name)].append(file)
        self._youtube, self._cookies = youtube, cookies
        self._failed_in_a_row = 0
        self._hash = cache(sha256_of)

    def is_withdrawn(self, entry: Entry) -> bool:
        if self._project is None:
            return False
        with self._project.reading() as db:
            return tombstones.is_withdrawn(db, entry.clip)

    def local(self, entry: Entry) -> Path | None:
        """Prefer the very file that was added, under any name; else take one that has its name or its video's id."""
        namesakes = list(self._by_name[names.folded(entry.name)])
        namesakes += [file for file in self._files if entry.video_id and entry.video_id in file.name]
        candidates = [*namesakes, *self._files] if entry.source_sha256 else []
        exact = (file for file in candidates if self._hash(file) == entry.source_sha256)
        return next(exact, None) or next(iter(namesakes), None)

    def download(self, entry: Entry, destination: Path) -> None:
        """Fetch the clip's source and convert it as its recipe says, or raise `Gone`."""
        url = names.video_url(entry.video_id) if entry.video_id else entry.url or ""
        if not url.startswith(("https://", "http://")):
            raise Gone(f"It has no link, and no file `{entry.name}` is among the sources.")
        if self._failed_in_a_row >= MAX_IN_A_ROW:
            raise Inconclusive(f"Not tried: the {MAX_IN_A_ROW} before it failed for no cause of their own.")
        in_a_row, self._failed_in_a_row = self._failed_in_a_row, 0
        try:
            self._download(url, entry, destination)
        except Inconclusive:
            self._failed_in_a_row = in_a_row + 1
            raise

    def _download(self, url: str, entry: Entry, destination: Path) -> None:
        page = self._downloader.look_up(url)
        found = page.video.finding
        # A page with the standard licence shows none.
        is_open = found is not None and may_ship(found.license, [entry.license])
        if page.video.on_youtube and not is_open and entry.license != PERMISSION:
            self._downloader.confirm_no_license(page.video)
            raise Gone("Its page no longer shows a Creative Commons licence.")
        format_id = entry.recipe.get("format_id")
        got = self._downloader.download(page, destination.parent, entry.language, format_id and str(format_id))
        try:
            got.check_length(convert_as_recorded(got.path, destination, entry) / RATE)
        finally:
            got.path.unlink()

    @cached_property
    def _downloader(self) -> "Downloader":
        from curator.youtube.downloader import Downloader

        return self.enter_context(Downloader(self._youtube, self._cookies))


def sources_for(release: Path, folder: Path | None, places: Sequence[Path], cookies: Path | None) -> Sources:
    """Add the files and the settings of the project that the user is in, or else that the release is in."""
    roots = [find_root(folder)] if folder else layout.projects_near(release, None)
    if not roots:
        return Sources(places, YouTube(), cookies)
    project = ProjectFolder(roots[0])
    with project.reading() as db:
        added = [_present_place(path, project.root) for path in added_files(db)]
    return Sources([*places, *filter(None, added)], project.settings.youtube, cookies, project)


def _present_place(added: Path, root: Path) -> Path | None:
    """Find a file that may have moved with its project, in the project's folder or beside it."""
    tails = [Path(*added.parts[first:]) for first in range(1, len(added.parts))]
    moved = (folder / tail for tail in tails for folder in (root, root.parent))
    return next(filter(Path.is_file, chain([added], moved)), None)


def convert_as_recorded(source: Path, destination: Path, entry: Entry) -> int:
    return convert(source, destination, entry.language, entry.recipe).samples


def _files_at(place: Path) -> Iterator[Path]:
    if not place.exists():
        raise CuratorError(f"There is no {place}.", "Give --sources a file or a folder of recordings.")
    walked = (Path(folder, name) for folder, _, files in sorted(os.walk(place)) for name in sorted(files))
    return (path.absolute() for path in (place, *walked) if path.is_file())
