"""Judge a page of videos, and store each as a candidate or as set aside."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from curator import timestamps
from curator.catalog import Transaction
from curator.catalog.searches import known_videos
from curator.catalog.tombstones import withdrawn_among
from curator.catalog.videos import Hit, Metadata, save_hits
from curator.rules import names
from curator.search.filters import UNAVAILABLE, declared_language, reason_to_filter
from curator.settings import Settings
from curator.youtube.videos import Video


@dataclass
class Found:
    """What is new on a page."""

    candidates: int = 0
    people: int = 0
    filtered: Counter[str] = field(default_factory=Counter)  # by reason


def not_withdrawn(db: Transaction, videos: Iterable[Video]) -> list[Video]:
    keyed = [(video, _keys(video)) for video in videos]
    withdrawn = withdrawn_among(db, (key for _, keys in keyed for key in keys))
    return [video for video, keys in keyed if withdrawn.isdisjoint(keys)]


def _keys(video: Video) -> list[str]:
    """A channel's title is no key: anyone may take any title."""
    keys = [video.key, names.clip_id(video.key)]
    if video.channel_id:
        channel = names.channel_key(video.channel_id)
        keys += [channel, names.person_id(channel)]
    return keys


def metadata(video: Video, settings: Settings, *, from_api: bool) -> Metadata:
    language, dated = declared_language(video, settings), timestamps.now() if from_api else None
    return Metadata(video.title, video.creator, video.published_at, video.seconds, language, dated)


def store_videos(
    db: Transaction, settings: Settings, videos: Mapping[str, Video | None], language: str | None, *, from_api: bool
) -> Found:
    """Judge the videos that have no clip yet. They go by id, with None for one that the API left out."""
    known = known_videos(db, videos)
    new = (video_id for video_id in videos if video_id not in known or not known[video_id].clip_id)
    hits, found = [], Found()
    for video in not_withdrawn(db, (videos[video_id] or Video.of_id(video_id) for video_id in new)):
        before = known.get(video.name)
        found_for = (before.first_language if before else None) or language
        # A list of results says less than the API did, and so can't overrule it.
        if not found_for or (before and before.metadata_at and not from_api):
            continue
        there = videos[video.name] is not None
        reason = reason_to_filter(video, found_for, settings, needs_license=from_api) if there else UNAVAILABLE
        said = metadata(video, settings, from_api=from_api and there)
        hits.append(Hit(video.name, video.channel_id, said, video.finding, said.declared_language or found_for, reason))
        if reason is None:
            found.candidates += 1
        elif not before:
            found.filtered[reason] += 1
    found.people = save_hits(db, hits)
    return found
