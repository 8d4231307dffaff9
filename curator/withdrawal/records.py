"""What a withdrawal is about to delete, and what it did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from curator.catalog.packets import SentPacket
from curator.reporting import Failure
from curator.rules.records import Clip, Person


@dataclass(frozen=True)
class InCatalog:
    """All that the catalog holds of one person."""

    person: str | None = None  # their id after merges; None if they are gone, and only leftovers are sought
    people: tuple[Person, ...] = ()  # every name and channel that stands for them
    clips: tuple[Clip, ...] = ()  # their own, then other people's copies of them
    channels: frozenset[str] = frozenset()
    credits: frozenset[str] = frozenset()  # creators whom only their clips name
    spared: frozenset[str] = frozenset()  # the id of every other clip
    originals: tuple[Path, ...] = ()  # the files that their clips were added from
    versions: tuple[str, ...] = ()  # of the releases that have held them
    wav_sha256s: frozenset[str] = frozenset()  # of their WAVs in those releases
    packets: tuple[SentPacket, ...] = ()
    neighbours: tuple[str, ...] = ()  # other people with clips from the same channels
    sound_alike: Mapping[str, str] = field(default_factory=dict)  # others who may be this person, with their names
    reassigned: tuple[Clip, ...] = ()  # theirs in a restored catalog, but no longer when they withdrew

    @property
    def clip_ids(self) -> set[str]:
        return {clip.id for clip in self.clips}

    @property
    def person_ids(self) -> set[str]:
        return {person.id for person in self.people}

    @property
    def names(self) -> set[str]:
        return {person.name for person in self.people if person.name}

    @property
    def copies(self) -> list[Clip]:
        """Other people's clips that hold their recording."""
        return [clip for clip in self.clips if clip.sha256 and clip.person_id not in self.person_ids]


@dataclass
class OnDisk:
    """Where else they are, in the project's folder and the baselines' caches."""

    releases: dict[Path, set[str]] = field(default_factory=dict)  # each with their clips in it
    wav_sha256s: set[str] = field(default_factory=set)
    backups: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # packets, originals and loose WAVs
    archives: list[Path] = field(default_factory=list)  # of nothing but releases that are here unpacked too
    kept_archives: dict[Path, str] = field(default_factory=dict)  # with why each is left to the user
    cached: list[Path] = field(default_factory=list)  # folders of features and models
    unsearched: list[Failure] = field(default_factory=list)
    unknown_audio: list[Path] = field(default_factory=list)  # working copies of no clip, as after a restore

    @property
    def released_clips(self) -> set[str]:
        return {clip for clips in self.releases.values() for clip in clips}


@dataclass(frozen=True)
class Preview:
    """What a withdrawal would delete."""

    catalog: InCatalog
    disk: OnDisk

    @property
    def is_empty(self) -> bool:
        return not (self.catalog.person or self.disk.releases or self.disk.files or self.disk.archives)

    @property
    def out_of_reach(self) -> list[str]:
        """Describe what may hold them and that the withdrawal can't delete."""
        catalog, disk = self.catalog, self.disk
        outside = [path for path in catalog.originals if path.is_file() and path.resolve() not in disk.files]
        return [
            *(f"{path}, an archive that holds their audio among other things" for path in disk.kept_archives),
            *(f"{name}, which could not be searched: {cause}" for name, cause in disk.unsearched),
            *(f"{path}, which you added" for path in outside),
            *(f"{path}, which the catalog does not know, and so may be theirs" for path in disk.unknown_audio),
            *(f"any copy of release {version} outside this project" for version in catalog.versions),
            *(f"the packet {name}, which went to {auditor or 'an auditor'}" for name, auditor in catalog.packets),
            "any packet, backup or saved model outside this project, and the sources on the web",
        ]


@dataclass(frozen=True)
class Withdrawn:
    """The outcome of a withdrawal."""

    person: str | None = None  # None if they had been withdrawn already
    clip_ids: tuple[str, ...] = ()
    releases: tuple[Path, ...] = ()  # those written again
    sound_alike: tuple[str, ...] = ()  # other people who may be this one, and were left alone
    out_of_reach: tuple[str, ...] = ()
    still_named_in: tuple[Path, ...] = ()  # the user's own files in the project
    failures: tuple[Failure, ...] = ()  # what still holds them: too damaged to clean, or not ours to delete
