"""Search the project's folder for one person. Things are told by their contents, wherever they were put."""

import mmap
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from curator.errors import CuratorError
from curator.files import sha256_of
from curator.intake.paths import RECORDING_SUFFIXES
from curator.project import ProjectFolder
from curator.release import layout
from curator.release.formats.optional import FOLDERS
from curator.reporting import Failure
from curator.review.packets.contents import INDEX
from curator.withdrawal import caches
from curator.withdrawal.archives import Holding, clip_named_by, is_archive, search_archive
from curator.withdrawal.records import InCatalog, OnDisk

SQLITE_MARK = b"SQLite format 3\0"
SHORTEST_SOUGHT_NAME = 4  # bytes; a shorter one turns up everywhere by chance
_PACKET_INDEXES = (INDEX, "packet.json")  # of an unpacked packet, in either format


def find_on_disk(project: ProjectFolder, catalog: InCatalog) -> OnDisk:
    disk, paths = OnDisk(wav_sha256s=set(catalog.wav_sha256s)), list(_files(project))
    # Releases come first: after a restore, they may know clips of this person that the catalog does not.
    for search, among in (
        (_Search.as_release, [path for path in paths if path.name == layout.RECORD]),
        (_Search.as_file, paths),
    ):
        searching = _Search(project, catalog, disk)
        for path in among:
            try:
                search(searching, path)
            except FileNotFoundError:  # another command's scratch file
                continue
            except (CuratorError, OSError) as error:
                disk.unsearched.append(Failure(str(path), getattr(error, "message", str(error))))
    known = catalog.clip_ids | catalog.spared | disk.released_clips
    disk.unknown_audio = [
        path for path in sorted(project.audio.glob("*.wav")) if path.stem not in known and path not in disk.files
    ]
    disk.cached = caches.derived_from(project, disk.wav_sha256s)
    return disk


class _Search:
    def __init__(self, project: ProjectFolder, catalog: InCatalog, disk: OnDisk) -> None:
        self.project, self.catalog, self.disk = project, catalog, disk
        self.clip_ids = catalog.clip_ids | disk.released_clips
        sources = {clip.key.removeprefix("file:") for clip in catalog.clips}
        self.hashes = sources | {clip.sha256 for clip in catalog.clips if clip.sha256} | disk.wav_sha256s
        self.suffixes = RECORDING_SUFFIXES | {path.suffix.lower() for path in catalog.originals}

    def as_release(self, record: Path) -> None:
        release = record.parent
        if not (release / layout.MANIFEST).exists():
            return
        entries = layout.read_manifest(release)
        by_person = {entry.clip for entry in entries if entry.person in self.catalog.person_ids} - self.catalog.spared
        begun = {clip for each in layout.read_record(release).withdrawals for clip in each.clips}
        if clips := by_person | self.clip_ids & (begun | {entry.clip for entry in entries}):
            self.disk.releases[release] = clips
            self.disk.wav_sha256s |= {entry.sha256 for entry in entries if entry.clip in clips}

    def as_file(self, path: Path) -> None:
        in_format = any(up.name in FOLDERS.values() and up.parent in self.disk.releases for up in path.parents)
        if path == self.project.catalog.path or in_format:  # both are written again without them
            return
        if clip := clip_named_by(path.name):
            is_rewritten = path.parent == self.project.audio or path.parent.parent in self.disk.releases
            if clip in self.clip_ids and not is_rewritten:
                self.disk.files += [each for each in (path, *_indexes_beside(path)) if each not in self.disk.files]
            if clip in self.clip_ids or path.suffix.lower() in self.suffixes:
                return
        if path.suffix.lower() in self.suffixes and sha256_of(path) in self.hashes:
            self.disk.files.append(path)
        elif _is_sqlite(path):
            self.disk.backups.append(path)
        elif is_archive(path) and (holding := search_archive(path, self.clip_ids, self.hashes, self.suffixes)):
            lists = {Holding.PACKET: self.disk.files, Holding.RELEASES: self.disk.archives}
            lists.get(holding, self.disk.mixed_archives).append(path)


def _indexes_beside(path: Path) -> list[Path]:
    """An unpacked packet's index holds the titles of its clips."""
    return [index for folder in path.parents[1:3] for name in _PACKET_INDEXES if (index := folder / name).is_file()]


def mentions(project: ProjectFolder, sought: Collection[str]) -> list[Path]:
    """Return the files, other than audio and code, that still hold one of these names."""
    needles = [name.encode() for name in sought if len(name.encode()) >= SHORTEST_SOUGHT_NAME]
    found = []
    for path in _files(project):
        if path.suffix not in (".wav", ".py"):
            with (
                suppress(OSError, ValueError),  # an empty file can't be mapped
                path.open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents,
            ):
                if any(contents.find(needle) >= 0 for needle in needles):
                    found.append(path)
    return found


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(SQLITE_MARK)) == SQLITE_MARK


def _files(project: ProjectFolder) -> Iterator[Path]:
    """Links are followed only where the project's own folders were moved to another disk."""
    moved = [folder for folder in (project.releases, project.backups) if folder.is_symlink()]
    for top in (project.root, *moved):
        for folder, children, files in os.walk(top):
            skipped = Path(folder) in (project.cache, project.locks) or "pyvenv.cfg" in files
            children[:] = [] if skipped else sorted(children)
            paths = (Path(folder, name) for name in sorted(files) if not skipped)
            yield from (path for path in paths if path.is_file() and not path.is_symlink())
