"""Find and delete all that a catalog, or a backup of it, holds of one person."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, select, update

from curator.catalog import tombstones
from curator.catalog.clips import select_clips
from curator.catalog.schema.corpus import clips, file_names, people, sources
from curator.catalog.searches import forget_channels


@dataclass(frozen=True)
class Erasure:
    people: Collection[str]
    channels: Collection[str]
    clips: Collection[str]
    spared: Collection[str]  # clips that stay, even where an old backup still has them as this person's
    tombstones: Mapping[str, bytes | None]  # key to fingerprint


def all_clips(db: Connection) -> list[Row[Any]]:
    return list(db.execute(select_clips().order_by(clips.c.id)))


def all_people(db: Connection) -> list[Row[Any]]:
    return list(db.execute(select(people).order_by(people.c.id)))


def added_files(db: Connection, clip_ids: Iterable[str] | None = None) -> list[Row[Any]]:
    """Return the `clip_id` and `path` of each file that these clips, or all, were added from."""
    wanted = None if clip_ids is None else set(clip_ids)
    rows = db.execute(select(file_names).order_by(file_names.c.path))
    return [row for row in rows if wanted is None or row.clip_id in wanted]


def bury_all(db: Connection, erasure: Erasure) -> None:
    for key, fingerprint in erasure.tombstones.items():
        tombstones.bury(db, key, fingerprint)


def erase(db: Connection, erasure: Erasure) -> None:
    """Delete the sources, and with them the clips, verdicts, evidence and measurements; then the people."""
    bury_all(db, erasure)
    for clip in db.execute(select(clips.c.id, clips.c.person_id, clips.c.source_id)).all():
        if clip.id in erasure.clips or (clip.person_id in erasure.people and clip.id not in erasure.spared):
            db.execute(delete(sources).where(sources.c.id == clip.source_id))
    unclipped = ~exists().where(clips.c.source_id == sources.c.id)
    db.execute(delete(sources).where(sources.c.channel_id.in_(list(erasure.channels)), unclipped))
    forget_channels(db, list(erasure.channels))
    gone = list(erasure.people)
    db.execute(update(clips).where(clips.c.person_id.in_(gone)).values(person_id=None))
    db.execute(update(people).where(people.c.merged_into.in_(gone)).values(merged_into=None))
    db.execute(delete(people).where(people.c.id.in_(gone)))


def catalog_format(db: Connection) -> str | None:
    """Return the revision of a catalog, or None for another kind of database."""
    tables = set(db.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
    if not {"alembic_version", "clips", "tombstones"} <= tables:
        return None
    return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
