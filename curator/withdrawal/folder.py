"""Search the project's folder for one person. Things are told by their contents, wherever they were put."""

import mmap
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from curator.catalog import tombstones
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.intake.paths import RECORDING_SUFFIXES
from curator.project import ProjectFolder
from curator.release import caches, layout
from curator.release.formats.optional import FOLDERS
from curator.release.leak_cache import key_of
from curator.reporting import Failure
from curator.rules.names import digest
from curator.withdrawal.archives import PACKET_INDEXES, Holding, Sought, clip_named_by, search_archive
from curator.withdrawal.records import InCatalog, OnDisk

SQLITE_MARK = b"SQLite format 3\0"
SHORTEST_SOUGHT_NAME = 4  # bytes; a shorter one turns up everywhere by chance
MIXED = "It holds their audio among other things. Delete it, or unpack it and take their files out."
ONLY_COPY = (
    "It holds their audio, and may be the only copy of the rest of a release. "
    "Unpack it in the project and run this again, or delete it."
)


def find_on_disk(project: ProjectFolder, catalog: InCatalog) -> OnDisk:
    search, paths = _Search(project, catalog), list(_files(project))
    # Releases come first: after a restore, they may know clips of this person that the catalog does not.
    search.each(search.as_release, [path for path in paths if path.name == layout.RECORD])
    search.each(search.as_file, paths)
    disk = search.disk
    unknown = (path for path in project.audio.glob("*.wav") if not search.is_their_clip(path.stem))
    disk.unknown_audio = sorted(path for path in unknown if path.stem not in catalog.spared and path not in disk.files)
    disk.cached = caches.derived_from(project, disk.wav_sha256s)
    return disk


class _Search:
    """It also finds what is left of anyone who withdrew earlier."""

    def __init__(self, project: ProjectFolder, catalog: InCatalog) -> None:
        self.project, self.catalog, self.disk = project, catalog, OnDisk(wav_sha256s=set(catalog.wav_sha256s))
        self._clip_ids = catalog.clip_ids
        self._keys = {key for clip in catalog.clips for key in (clip.key, clip.sha256)}
        self._suffixes = RECORDING_SUFFIXES | {path.suffix.lower() for path in catalog.originals}
        self._unpacked: dict[Path, str] = {}
        with project.reading() as db:
            self._barred = tombstones.all_digests(db)

    def each(self, search: Callable[[Path], None], paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                search(path)
            except FileNotFoundError:  # another command's scratch file
                continue
            except (CuratorError, OSError) as error:
                self.disk.unsearched.append(Failure(str(path), getattr(error, "message", str(error))))

    def is_their_clip(self, clip_id: str) -> bool:
        return clip_id in self._clip_ids or (clip_id not in self.catalog.spared and digest(clip_id) in self._barred)

    def is_their_recording(self, sha256: str) -> bool:
        keys = sha256, f"file:{sha256}"
        return sha256 in self.disk.wav_sha256s or any(key in self._keys or digest(key) in self._barred for key in keys)

    def as_release(self, record: Path) -> None:
        release, person_ids = record.parent, self.catalog.person_ids
        if not (release / layout.MANIFEST).exists():
            return
        entries = layout.read_wavs(release)
        theirs = {entry.clip for entry in entries if entry.person in person_ids or self.is_their_clip(entry.clip)}
        stated = layout.read_record(release)
        self._unpacked[release] = key_of(stated)
        begun = {clip for each in stated.withdrawals for clip in each.clips}
        if clips := (theirs - self.catalog.spared) | (begun & self._clip_ids):
            self.disk.releases[release] = clips
            self.disk.wav_sha256s |= {entry.sha256 for entry in entries if entry.clip in clips}
            self._clip_ids |= clips

    def as_file(self, path: Path) -> None:
        disk, clip = self.disk, clip_named_by(path.name)
        in_format = any(up.name in FOLDERS.values() and up.parent in disk.releases for up in path.parents)
        if path == self.project.catalog.path or in_format:  # both are written again without them
            return
        if clip and self.is_their_clip(clip):
            goes_anyway = path.parent.parent in disk.releases or (
                path.parent == self.project.audio and clip in self._clip_ids
            )
            if not goes_anyway:
                disk.files += [each for each in (path, *_indexes_beside(path)) if each not in disk.files]
        elif not clip and path.suffix.lower() in self._suffixes and self.is_their_recording(sha256_of(path)):
            disk.files.append(path)
        elif _is_sqlite(path):
            disk.backups.append(path)
        else:
            self._as_archive(path)

    def _as_archive(self, path: Path) -> None:
        sought = Sought(self.is_their_clip, self.is_their_recording, self._suffixes, self._unpacked)
        match search_archive(path, sought):
            case Holding.PACKET:
                self.disk.files.append(path)
            case Holding.RELEASES:
                self.disk.archives.append(path)
            case Holding.ONLY_COPY:
                self.disk.kept_archives[path] = ONLY_COPY
            case Holding.MIXED:
                self.disk.kept_archives[path] = MIXED


def _indexes_beside(path: Path) -> list[Path]:
    """An unpacked packet's index holds the titles of its clips."""
    return [index for folder in path.parents[1:3] for name in PACKET_INDEXES if (index := folder / name).is_file()]


def mentions(project: ProjectFolder, sought: Collection[str]) -> list[Path]:
    """Return the files, other than audio and code, that still hold one of these names."""
    needles = [name.encode() for name in sought if len(name.encode()) >= SHORTEST_SOUGHT_NAME]
    found = []
    for path in _files(project) if needles else ():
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
