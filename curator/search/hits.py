"""Store a page of videos as candidates or as filtered sources, with one statement for each table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from curator import timestamps
from curator.catalog.schema.corpus import clips, license_evidence, people, sources
from curator.catalog.schema.release import tombstones
from curator.catalog.searches import known_sources
from curator.rules import names
from curator.rules.consensus import State
from curator.search.filters import UNAVAILABLE, declared_language, reason_to_filter
from curator.settings import Settings
from curator.youtube.videos import Video

METADATA = ("title", "creator", "published_at", "declared_seconds", "declared_language", "metadata_at")

_INSERT = insert(sources)
_UPSERT = _INSERT.on_conflict_do_update(
    index_elements=["key"], set_={name: _INSERT.excluded[name] for name in (*METADATA, "channel_id", "filtered_reason")}
)


@dataclass
class Yield:
    candidates: int = 0
    people: int = 0
    filtered: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Yield") -> None:
        self.candidates += other.candidates
        self.people += other.people
        self.filtered += other.filtered


def not_withdrawn(db: Connection, videos: Iterable[Video]) -> list[Video]:
    marked = [(video, {names.digest(key) for key in _keys(video)}) for video in videos]
    every = [digest for _, digests in marked for digest in digests]
    buried = set(db.scalars(select(tombstones.c.digest).where(tombstones.c.digest.in_(every))))
    return [video for video, digests in marked if not digests & buried]


def _keys(video: Video) -> list[str]:
    keys = [video.key, names.clip_id(video.key)]
    if video.channel_id:
        keys += [names.channel_key(video.channel_id), _person(video.channel_id)]
    return [*keys, names.name_key(video.creator)] if video.creator else keys


def _person(channel_id: str) -> str:
    return names.person_id(names.channel_key(channel_id))


def metadata(video: Video, settings: Settings, *, from_api: bool) -> dict[str, Any]:
    dated = {
        "declared_language": declared_language(video, settings),
        "metadata_at": timestamps.now() if from_api else None,
    }
    return dict.fromkeys((*METADATA, "channel_id")) | video.source_columns() | dated


def store_videos(
    db: Connection, settings: Settings, videos: Mapping[str, Video | None], language: str | None, *, from_api: bool
) -> Yield:
    """Judge the videos that have no clip yet. They go by id, with None for one that the API left out."""
    allowed = not_withdrawn(db, (video or Video.of_id(video_id) for video_id, video in videos.items()))
    known = known_sources(db, [video.key for video in allowed])
    rows, admitted, found = [], [], Yield()
    for video in allowed:
        before = known.get(video.key)
        found_for = (before and before.first_language) or language
        # A list of results says less than the API did, and so can't overrule it.
        if not found_for or (before and (before.clip_id or (before.metadata_at and not from_api))):
            continue
        there = videos[video.name] is not None
        reason = reason_to_filter(video, found_for, settings, needs_license=from_api) if there else UNAVAILABLE
        identity = {"key": video.key, "kind": "youtube", "name": video.name, "filtered_reason": reason}
        rows.append(identity | metadata(video, settings, from_api=from_api and there))
        if reason is None:
            admitted.append((video, declared_language(video, settings) or found_for))
        elif not before:
            found.filtered[reason] += 1
    if rows:
        db.execute(_UPSERT, rows)
    if admitted:
        found.candidates, found.people = len(admitted), _make_candidates(db, admitted)
    return found


def _make_candidates(db: Connection, admitted: list[tuple[Video, str]]) -> int:
    """Give each video a clip, a person and its evidence, and return how many of the people are new."""
    stored = known_sources(db, [video.key for video, _ in admitted])
    channels, candidates, evidence = [], [], []
    for video, language in admitted:
        source_id = stored[video.key].id
        person_id = video.channel_id and _person(video.channel_id)
        if person_id:
            channels.append({"id": person_id, "name": video.creator, "channel_id": video.channel_id})
        if video.finding:
            evidence.append(evidence_row(source_id, video))
        clip = {
            "id": names.clip_id(video.key),
            "source_id": source_id,
            "person_id": person_id,
            "state": State.CANDIDATE,
        }
        license = video.finding and video.finding.license
        candidates.append(clip | {"claimed_language": language, "language": language, "license": license})
    new_people = db.execute(insert(people).on_conflict_do_nothing(), channels).rowcount if channels else 0
    db.execute(insert(clips), candidates)
    if evidence:
        db.execute(insert(license_evidence), evidence)
    return new_people


def evidence_row(source_id: int, video: Video) -> dict[str, Any]:
    assert video.finding
    return {"source_id": source_id, "checked_at": timestamps.now(), "available": True, **asdict(video.finding)}
