"""Find every trace of one person in a project. It screens what is unscreened, and deletes nothing."""

import mmap
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import Row

from baseline.cache import Cache
from curator.catalog import people, releases, tombstones, withdrawal
from curator.catalog.clips import find_clip
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.intake.paths import RECORDING_SUFFIXES
from curator.project import ProjectFolder
from curator.release import layout
from curator.release.selection.corpus import read_corpus
from curator.review.packets.reading import clips_in_packet, is_packet
from curator.rules import names
from curator.screening.stage import screen

SQLITE_MARK = b"SQLite format 3\0"
SHORTEST_SOUGHT_NAME = 4  # bytes; a shorter one turns up everywhere by chance
_CLIP_FILE = re.compile(r"(c[0-9a-f]{12})(-.*)?\.wav")


@dataclass
class Traces:
    person: str
    people: list[Row[Any]]
    clips: list[Row[Any]]  # their own, then other people's copies of them
    channels: set[str]
    credits: set[str]  # creators whom only their clips name
    spared: set[str]
    wav_sha256s: set[str]
    neighbours: list[str]  # other people with clips from the same channels
    only_released: set[str] = field(default_factory=set)  # their clips that the catalog does not know
    releases: list[Path] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # packets, originals and loose WAVs inside the project
    caches: list[Cache] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)

    @property
    def clip_ids(self) -> set[str]:
        return {clip.id for clip in self.clips}

    @property
    def names(self) -> set[str]:
        return {row.name for row in self.people if row.name}

    def clips_in(self, release: Path) -> set[str]:
        """Return their clips in a release, with those of a withdrawal that was interrupted there."""
        ids = {row.id for row in self.people}
        entries = layout.read_manifest(release)
        unknown = {entry.clip for entry in entries if entry.person in ids} - self.spared
        begun = {clip for each in layout.read_record(release).withdrawals for clip in each.clips}
        return unknown | self.clip_ids & (begun | {entry.clip for entry in entries})


def find_traces(project: ProjectFolder, typed: str, keep: Collection[str]) -> Traces:
    with project.reading() as db:
        person = people.merged_id(db, people.find_person(db, typed))
        begun = tombstones.is_withdrawn(db, person)
    if not begun:  # later, their audio may be gone already
        screen(project)
    with project.reading() as db:
        everyone, clips = withdrawal.all_people(db), withdrawal.all_clips(db)
        own = {clip.id for clip in clips if clip.person == person}
        pairs = [{overlap.clip, overlap.other} for overlap in read_corpus(db).overlaps]
        copies = {clip for pair in pairs if pair & own for clip in pair} - own
        kept = {find_clip(db, name) for name in keep}
        if strange := sorted(kept - copies):
            raise CuratorError(f"{strange[0]} is not another person's copy.", "--keep spares only those.")
        doomed = own | copies - kept
        placed = [row for row in releases.released_clips(db) if row.clip_id in doomed]
        originals = withdrawal.added_files(db, doomed)
    channels = {clip.channel_id for clip in clips if clip.id in own and clip.channel_id}
    emptied = _heard_from_nobody_else(channels, [clip for clip in clips if clip.id not in doomed], everyone)
    doomed |= {clip.id for clip in clips if clip.channel_id in emptied}
    others = [clip for clip in clips if clip.id not in doomed]
    credits = {clip.creator for clip in clips if clip.id in own and clip.creator} - {clip.creator for clip in others}
    # A creator was a person for as long as the clips were given to nobody else.
    former = {names.person_id(names.name_key(name)) for name in credits} - {clip.person for clip in others}
    rows = [
        row
        for row in everyone
        if person in (row.id, row.merged_into)
        or row.channel_id in emptied
        or (row.id in former and not row.merged_into)
    ]
    traces = Traces(
        person,
        rows,
        sorted((clip for clip in clips if clip.id in doomed), key=lambda clip: clip.id not in own),
        emptied | {row.channel_id for row in rows if row.channel_id},
        credits,
        spared={clip.id for clip in others},
        wav_sha256s={sha256 for row in placed for sha256 in row.wav_sha256s},
        neighbours=sorted({clip.person for clip in others if clip.channel_id in channels and clip.person}),
        caches=list({Cache(project.cache), Cache.beside(Path(project.root.anchor))}),
    )
    _search_folder(project, traces, {Path(row.path).suffix.lower() for row in originals})
    for path in (Path(row.path) for row in originals):
        if path.is_file() and path.resolve() not in traces.files:
            traces.out_of_reach.append(f"{path}, which you added")
    known = {clip.id for clip in clips} | traces.only_released
    for path in sorted(project.audio.glob("*.wav")):
        if path.stem not in known and path not in traces.files:
            traces.out_of_reach.append(f"{path}, which the catalog does not know, and so may be theirs")
    for version in sorted({row.version for row in placed}):
        traces.out_of_reach.append(f"any copy of release {version} outside this project")
    traces.out_of_reach.append("any packet, backup or saved model outside this project, and the sources on the web")
    return traces


def _heard_from_nobody_else(channels: set[str], others: list[Row[Any]], everyone: list[Row[Any]]) -> set[str]:
    """Return the channels that are left with nothing but their own unfetched candidates, and so go too."""
    owners = {row.id: row.channel_id for row in everyone if row.channel_id in channels}
    in_use = {row.channel_id for row in everyone if row.merged_into}
    for clip in others:
        if clip.sha256 or owners.get(clip.person) != clip.channel_id:
            in_use |= {clip.channel_id, owners.get(clip.person)}
    return channels - in_use


def tombstone_keys(traces: Traces) -> list[str]:
    keys = [row.id for row in traces.people] + [*map(names.name_key, traces.names)]
    keys += map(names.channel_key, traces.channels)
    keys += traces.only_released
    for clip in traces.clips:
        video_id = names.video_id_in(clip.url or "")
        keys += filter(None, [clip.id, clip.key, video_id and names.video_key(video_id)])
    return keys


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


def _search_folder(project: ProjectFolder, traces: Traces, suffixes: set[str]) -> None:
    """Releases, backups, packets and originals are told by their contents, wherever in the project they were put."""
    clip_ids = traces.clip_ids
    hashes = {sha256 for clip in traces.clips for sha256 in (clip.sha256, clip.key.removeprefix("file:"))}

    def is_their_sound(path: Path) -> bool:
        if path.suffix.lower() not in RECORDING_SUFFIXES | suffixes or path.parent.parent in traces.releases:
            return False
        if named := _CLIP_FILE.fullmatch(path.name):
            return path.parent != project.audio and named[1] in clip_ids
        return sha256_of(path) in hashes | traces.wav_sha256s

    for path in _files(project):
        try:
            if path.name == layout.RECORD and (path.parent / layout.MANIFEST).exists():
                entries = layout.read_manifest(path.parent)
                if clips := traces.clips_in(path.parent):
                    traces.releases.append(path.parent)
                    traces.only_released |= clips - clip_ids
                    traces.wav_sha256s |= {entry.sha256 for entry in entries if entry.clip in clips}
            elif is_their_sound(path):
                traces.files.append(path)
            elif path == project.catalog.path:
                continue
            elif _is_sqlite(path):
                traces.backups.append(path)
            elif is_packet(path) and clip_ids & clips_in_packet(path):
                traces.files.append(path)
        except (CuratorError, OSError) as error:
            traces.out_of_reach.append(f"{path}, which could not be searched: {getattr(error, 'message', error)}")


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(SQLITE_MARK)) == SQLITE_MARK


def _files(project: ProjectFolder) -> Iterator[Path]:
    """Links are followed only where the project's own folders were moved to another disk."""
    moved = [folder for folder in (project.releases, project.backups) if folder.is_symlink()]
    for top in (project.root, *moved):
        for folder, children, files in os.walk(top):
            skipped = Path(folder) == project.cache or "pyvenv.cfg" in files
            children[:] = [] if skipped else sorted(children)
            paths = (Path(folder, name) for name in sorted(files) if not skipped)
            yield from (path for path in paths if path.is_file() and not path.is_symlink())
