"""The stand-in's videos, what can be wrong with each, and which of them a query matches."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from curator.rules.names import digest, folded, video_url

EARTH_RADIUS_KM = 6371


@dataclass
class Track:
    """One audio format. `only` is the unnamed track of a video that has no dubs."""

    audio: bytes | Path
    role: Literal["only", "original", "default", "dub", "descriptive"] = "only"
    language: str | None = None
    quality: Literal["low", "medium"] = "medium"
    drc: bool = False


@dataclass(frozen=True)
class Refusal:
    """What the player says in place of playing."""

    status: str
    reason: str
    subreason: str = ""


@dataclass
class Upload:
    id: str
    title: str = "ASMR whisper"
    channel: str = "A channel"
    audio: bytes | Path = b""
    seconds: float = 600
    language: str | None = None  # the declared audio language
    license: Literal["creativeCommon", "youtube"] = "creativeCommon"
    published: str = "2026-01-15T12:00:00Z"
    location: tuple[float, float] | None = None
    live: Literal["none", "live", "upcoming"] = "none"
    tracks: list[Track] = field(default_factory=list)  # these replace `audio`
    channel_id: str = ""  # follows from the channel's title unless given

    duration: str | None = None  # replaces the API's own text; "" leaves it out
    stale: bool = False  # search still lists it, whatever has become of it
    translated: bool = False  # listings give its title and its channel's in English
    fault: str | Refusal | None = None  # `faults.py` lists the names
    license_row: str = "Creative Commons Attribution license (reuse allowed)"  # "" leaves the row out
    cuts: int = 0  # this many transfers end halfway
    content_length: bool = True  # whether a transfer declares its length
    lists_size: bool = True  # whether the page gives each format's size
    ranges: bool = True  # whether a transfer can be resumed
    forbidden: int = 0  # this many transfers get HTTP 403

    def __post_init__(self) -> None:
        self.channel_id = self.channel_id or f"UC{digest(self.channel)[:22]}"

    @property
    def url(self) -> str:
        return video_url(self.id)

    @property
    def gone(self) -> bool:
        return self.fault in ("private", "removed", "deleted")

    @property
    def handle(self) -> str:
        return "@" + "".join(folded(self.channel).split())

    def offered_tracks(self) -> list[Track]:
        return self.tracks or [Track(self.audio, language=self.language)]

    def listed(self, creative_commons_only: bool) -> bool:
        return self.stale or not (self.gone or (creative_commons_only and self.license != "creativeCommon"))

    def matches(self, query: str) -> bool:
        """A space is AND, `|` is OR and binds tighter, and `-` excludes, as in `boating|sailing -fishing`."""
        text = self.title.casefold()
        return all(
            term[1:] not in text if term.startswith("-") else any(word in text for word in term.split("|"))
            for term in query.casefold().split()
        )

    def within(self, latitude: float, longitude: float, radius_km: float) -> bool:
        if self.location is None:
            return False
        north, east, other_north, other_east = map(math.radians, (*self.location, latitude, longitude))
        cosine = math.sin(north) * math.sin(other_north)
        cosine += math.cos(north) * math.cos(other_north) * math.cos(east - other_east)
        return EARTH_RADIUS_KM * math.acos(min(cosine, 1)) <= radius_km
