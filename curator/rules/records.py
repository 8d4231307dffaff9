"""The nouns of a project, as the catalog returns them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from curator.rules.consensus import State
from curator.rules.permissions import Permission
from curator.rules.spans import Span


@dataclass(frozen=True, slots=True)
class Clip:
    """One recording, with its source and with what the auditors have made of it."""

    id: str
    name: str  # the video id or the file name
    state: State
    language: str  # the auditors' once accepted, else the claimed one
    claimed_language: str
    person: str | None  # after merges
    person_id: str | None  # before merges
    seconds: float | None
    approved: tuple[Span, ...]  # in samples; empty until the auditors accept it
    adjudicated: bool

    license: str | None
    hold_reason: str | None
    admitted_hold: str | None  # the hold that the user has lifted
    admitted_note: str | None

    samples: int  # 0 until it has a working copy
    sha256: str | None  # of the working copy
    recipe: Mapping[str, Any] | None  # how the working copy was made
    cleaned: bool  # its working copy was freed
    failure: str | None

    source_id: int
    key: str  # youtube:VIDEO_ID, file:SHA256 or url:...
    kind: str
    url: str | None
    title: str | None
    creator: str | None
    channel_id: str | None
    published_at: str | None
    declared_seconds: float | None
    declared_language: str | None
    filtered_reason: str | None
    metadata_at: str | None

    permission: Permission | None = None

    @property
    def can_be_fetched(self) -> bool:
        return self.kind != "file" and self.hold_reason is None


@dataclass(frozen=True, slots=True)
class Person:
    """A speaker as first recorded: by a given name, or as a channel. Merges join several into one."""

    id: str
    name: str | None
    folded_name: str | None  # only a given name, since two channels may share a title
    channel_id: str | None
    merged_into: str | None  # always someone who is not merged
    split: str | None  # set by the first release that holds them

    @property
    def merged_id(self) -> str:
        """The id that users and manifests see."""
        return self.merged_into or self.id


@dataclass(frozen=True, slots=True)
class Auditor:
    """Someone who may judge clips and sign decisions on disputes."""

    name: str  # folded
    added_at: str | None  # None for the first two, who just start


@dataclass(frozen=True, slots=True)
class Transcript:
    """What a model wrote for one utterance. Nobody has checked it."""

    start: int  # in samples
    end: int
    text: str | None  # None where no words could be trusted
    confidence: float | None  # from 0 to 1; it ranks transcripts, and is not the chance that one is right
    language: str
    model: str
    revision: str  # of the model: its commit, or the hash of its weights
