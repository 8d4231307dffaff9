"""Store what a recheck found about videos that have clips."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from curator.catalog.clips import update_clip
from curator.catalog.evidence import GONE, record_evidence
from curator.catalog.schema.corpus import clips, license_evidence, people, sources
from curator.rules.licenses import may_ship
from curator.rules.names import video_key
from curator.search import hits, retention
from curator.settings import Settings
from curator.youtube.videos import Video

NO_LICENSE_ROW = "its page no longer shows a licence"

_RENEW = update(sources).where(sources.c.id == bindparam("source"))
_RETITLE = update(people).where(people.c.channel_id == bindparam("channel"), people.c.folded_name.is_(None))
_CLIPS = select(sources, *clips.c["license", "hold_reason", "sha256"], clips.c.id.label("clip_id")).select_from(
    sources.join(clips)
)


def store_findings(
    db: Connection, settings: Settings, videos: Mapping[str, Video | None], method: str
) -> tuple[dict[str, str | None], list[str]]:
    """Keep evidence for these videos, by id, where None is one that is gone.

    Return the holds that changed, by video id, and the ids of the videos whose licence the API did not report.
    """
    theirs = _CLIPS.where(sources.c.key.in_([*map(video_key, videos)]))
    rows = db.execute(theirs).all()
    unchanged, unknown = [], []
    for row in rows:
        video = videos[row.name]
        if video is None:
            _store_gone(db, row, method)
        elif video.finding is None and method == "api":
            unknown.append(row.name)
        elif video.finding and video.finding.license == row.license and not row.hold_reason:
            unchanged.append(hits.evidence_row(row.id, video))
        else:
            _store_changed(db, row, video, settings)
    if unchanged:
        db.execute(insert(license_evidence), unchanged)
    if method == "api":
        _renew_metadata(db, settings, [(row, video) for row in rows if (video := videos[row.name])])
    before = {row.name: row.hold_reason for row in rows}
    after = db.execute(theirs) if len(unchanged) < len(rows) else ()
    return {row.name: row.hold_reason for row in after if row.hold_reason != before[row.name]}, unknown


def _store_gone(db: Connection, row: Row[Any], method: str) -> None:
    basis = "the API no longer lists the video" if method == "api" else "its page says that it is private or removed"
    record_evidence(db, row.id, method=method, license=None, basis=basis, available=False)
    retention.delete_metadata(db, sources.c.id == row.id)
    db.execute(_RENEW, {"source": row.id, "metadata_at": None})  # nothing is left to renew


def _store_changed(db: Connection, row: Row[Any], video: Video, settings: Settings) -> None:
    finding = video.finding
    if finding is None:  # without a key, this is the only sign of a change to the standard licence
        record_evidence(db, row.id, method="page", license=None, basis=NO_LICENSE_ROW)
        if row.hold_reason in (None, GONE):
            update_clip(db, row.clip_id, hold_reason=NO_LICENSE_ROW)
    elif row.license or may_ship(finding.license, settings.release.extra_licenses):
        record_evidence(db, row.id, **asdict(finding))
    else:  # found without a key, so it never had a licence to lose
        db.execute(insert(license_evidence), hits.evidence_row(row.id, video))
        update_clip(db, row.clip_id, hold_reason=f"the licence is {finding.license}")


def _renew_metadata(db: Connection, settings: Settings, found: list[tuple[Row[Any], Video]]) -> None:
    renewed, channels = [], {}
    for row, video in found:
        latest = hits.metadata(video, settings, from_api=True)
        # A fetched clip keeps its credit, and what its download told us that the API does not.
        kept = [name for name in hits.METADATA if name in ("title", "creator") or latest[name] is None]
        own = {name: getattr(row, name) for name in kept if row.sha256 and getattr(row, name)}
        renewed.append({"source": row.id} | latest | own)
        channels[video.channel_id] = video.creator
    if renewed:
        db.execute(_RENEW, renewed)
        db.execute(_RETITLE, [{"channel": channel_id, "name": title} for channel_id, title in channels.items()])
