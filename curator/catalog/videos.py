"""What searches and rechecks store about YouTube's videos. A page of them takes one statement for each table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields

from sqlalchemy import ColumnElement, Connection, bindparam, or_, select, true, update
from sqlalchemy.dialects.sqlite import insert

from curator import timestamps
from curator.catalog.clips import read_clips
from curator.catalog.schema.corpus import clips, license_evidence, people, sources
from curator.rules import names
from curator.rules.consensus import State
from curator.rules.licenses import EVIDENCE_DAYS
from curator.rules.records import Clip


@dataclass(frozen=True)
class Finding:
    """A licence as one check found it. The fields are `record_evidence`'s arguments."""

    method: str
    license: str
    basis: str


@dataclass(frozen=True)
class Metadata:
    """What YouTube says of a video, and what has to be renewed or deleted where the API said it."""

    title: str | None = None
    creator: str | None = None
    published_at: str | None = None
    declared_seconds: float | None = None
    declared_language: str | None = None
    metadata_at: str | None = None  # when the API gave it


@dataclass(frozen=True)
class Hit:
    """A video that a search found, and what was decided about it."""

    video_id: str
    channel_id: str | None
    metadata: Metadata
    finding: Finding | None
    language: str
    filtered_reason: str | None  # without one, it becomes a candidate


_METADATA = [field.name for field in fields(Metadata)]
_INSERT = insert(sources)
_UPSERT = _INSERT.on_conflict_do_update(
    index_elements=["key"],
    set_={name: _INSERT.excluded[name] for name in (*_METADATA, "channel_id", "filtered_reason")},
)
_RENEW = update(sources).where(sources.c.id == bindparam("source"))
_RETITLE = update(people).where(people.c.channel_id == bindparam("channel"), people.c.folded_name.is_(None))
_OWN_EVIDENCE = license_evidence.c.source_id == sources.c.id


def save_hits(db: Connection, hits: Sequence[Hit]) -> int:
    """Store videos that have no clip yet, and return how many new people the candidates among them bring."""
    if not hits:
        return 0
    rows = [
        {"key": names.video_key(hit.video_id), "kind": "youtube", "name": hit.video_id, **vars(hit.metadata)}
        | {"url": names.video_url(hit.video_id), "channel_id": hit.channel_id, "filtered_reason": hit.filtered_reason}
        for hit in hits
    ]
    db.execute(_UPSERT, rows)
    candidates = {names.video_key(hit.video_id): hit for hit in hits if hit.filtered_reason is None}
    return _make_candidates(db, candidates) if candidates else 0


def _make_candidates(db: Connection, hits: Mapping[str, Hit]) -> int:
    stored = db.execute(select(sources.c.key, sources.c.id).where(sources.c.key.in_(hits)))
    source_ids = {row.key: row.id for row in stored}
    channels, candidates = [], []
    for key, hit in hits.items():
        person_id = hit.channel_id and names.person_id(names.channel_key(hit.channel_id))
        if person_id:
            channels.append({"id": person_id, "name": hit.metadata.creator, "channel_id": hit.channel_id})
        candidates.append(
            {"id": names.clip_id(key), "source_id": source_ids[key], "person_id": person_id, "state": State.CANDIDATE}
            | {"claimed_language": hit.language, "language": hit.language}
            | {"license": hit.finding and hit.finding.license}
        )
    new_people = db.execute(insert(people).on_conflict_do_nothing(), channels).rowcount if channels else 0
    db.execute(insert(clips), candidates)
    add_evidence(db, {source_ids[key]: hit.finding for key, hit in hits.items() if hit.finding})
    return new_people


def add_evidence(db: Connection, findings: Mapping[int, Finding]) -> None:
    """Keep findings by source, and leave the clips as they are; `record_evidence` also holds or frees one."""
    dated = {"checked_at": timestamps.now(), "available": True}
    if rows := [{"source_id": source_id, **dated, **vars(finding)} for source_id, finding in findings.items()]:
        db.execute(insert(license_evidence), rows)


def clips_of_videos(db: Connection, video_ids: Collection[str]) -> list[Clip]:
    return read_clips(db, sources.c.key.in_([*map(names.video_key, video_ids)]), order=[sources.c.id])


def renew_metadata(db: Connection, renewed: Mapping[int, Metadata], channel_ids: Mapping[int, str | None]) -> None:
    """Both go by source."""
    rows = [{"source": source, "channel_id": channel_ids[source], **vars(each)} for source, each in renewed.items()]
    if rows:
        db.execute(_RENEW, rows)


def retitle_channels(db: Connection, titles: Mapping[str | None, str | None]) -> None:
    """Show each channel's person under the channel's title, unless they were given a name."""
    if rows := [{"channel": channel, "name": title} for channel, title in titles.items() if channel and title]:
        db.execute(_RETITLE, rows)


def videos_to_check(db: Connection, *, due_only: bool = False, fetched_only: bool = False) -> list[str]:
    """Return video ids. A filtered video is never due: its metadata is deleted instead, which costs no call."""
    due = clips.c.id.is_not(None) & or_(_expired(), _lacks_evidence()) if due_only else true()
    return list(_longest_unchecked_first(db, due & clips.c.sha256.is_not(None) if fetched_only else due))


def videos_lacking_evidence(db: Connection) -> dict[str, str]:
    """Map the ids of videos with no recent evidence to those of their clips."""
    return _longest_unchecked_first(db, clips.c.id.is_not(None) & _lacks_evidence())


def _longest_unchecked_first(db: Connection, which: ColumnElement[bool]) -> dict[str, str]:
    """Fetched clips come before the rest. In this order, a rerun goes on where a run stopped."""
    latest = select(license_evidence.c.checked_at).where(_OWN_EVIDENCE).order_by(license_evidence.c.id.desc()).limit(1)
    order = (clips.c.id.is_(None), clips.c.sha256.is_(None), latest.scalar_subquery(), sources.c.metadata_at)
    query = select(sources.c.name, clips.c.id).outerjoin(clips).where(sources.c.kind == "youtube", which)
    return {row.name: row.id for row in db.execute(query.order_by(*order, sources.c.id))}


def _lacks_evidence() -> ColumnElement[bool]:
    recent = license_evidence.c.checked_at >= timestamps.days_ago(EVIDENCE_DAYS)
    return ~select(license_evidence.c.id).where(_OWN_EVIDENCE, recent, license_evidence.c.method != "stated").exists()


def _expired() -> ColumnElement[bool]:
    return sources.c.metadata_at < timestamps.days_ago(EVIDENCE_DAYS)


def delete_expired_metadata(db: Connection) -> int:
    """Delete what the API said too long ago, and return of how many videos. A fetched clip keeps it as its credit."""
    return _delete_metadata(db, _expired())


def delete_metadata_of_gone(db: Connection, source_id: int) -> None:
    _delete_metadata(db, sources.c.id == source_id)
    db.execute(_RENEW, {"source": source_id, "metadata_at": None})  # nothing is left to renew


def _delete_metadata(db: Connection, which: ColumnElement[bool]) -> int:
    fetched = select(clips.c.id).where(clips.c.source_id == sources.c.id, clips.c.sha256.is_not(None)).exists()
    channel_ids = list(set(db.scalars(select(sources.c.channel_id).where(which, ~fetched))))
    deleted = db.execute(update(sources).where(which, ~fetched).values(vars(Metadata()))).rowcount
    credited = or_(sources.c.creator.is_not(None), clips.c.sha256.is_not(None))
    still_named = select(clips.c.id).join(sources).where(clips.c.person_id == people.c.id, credited).exists()
    untitled = update(people).where(people.c.folded_name.is_(None), ~still_named).values(name=None)
    for start in range(0, len(channel_ids), 500):  # older versions of SQLite take 999 values in a statement
        db.execute(untitled.where(people.c.channel_id.in_(channel_ids[start : start + 500])))
    return deleted
