"""Find and delete all that a catalog, or a backup of it, holds of one person."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection, delete, exists, select, update

from curator.catalog import copies, tombstones
from curator.catalog.schema.corpus import clips, file_names, people, project, sources
from curator.catalog.searches import forget_channels
from curator.rules.names import digest, folded


@dataclass(frozen=True)
class Erasure:
    people: Collection[str]
    channels: Collection[str]
    clips: Collection[str]
    spared: Collection[str]  # clips that stay, even where an old backup still has them as this person's
    tombstones: Mapping[str, bytes | None]  # key to fingerprint
    names: Collection[str] = ()


def added_files(db: Connection, clip_ids: Collection[str] | None = None) -> list[Path]:
    """Return the files that these clips, or all, were added from."""
    rows = db.execute(select(file_names).order_by(file_names.c.path))
    return [Path(row.path) for row in rows if clip_ids is None or row.clip_id in clip_ids]


def add_tombstones(db: Connection, erasure: Erasure) -> None:
    tombstones.add_digests(db, {digest(key): fingerprint for key, fingerprint in erasure.tombstones.items()})


def erase(db: Connection, erasure: Erasure) -> None:
    """Delete the sources, and with them the clips, verdicts, evidence, analyses and transcripts; then the people."""
    add_tombstones(db, erasure)
    for clip in db.execute(select(clips.c.id, clips.c.person_id, clips.c.source_id)).all():
        if clip.id in erasure.clips or (clip.person_id in erasure.people and clip.id not in erasure.spared):
            copies.unlink(db, clip.id)
            db.execute(delete(sources).where(sources.c.id == clip.source_id))
    unclipped = ~exists().where(clips.c.source_id == sources.c.id)
    db.execute(delete(sources).where(sources.c.channel_id.in_(list(erasure.channels)), unclipped))
    forget_channels(db, list(erasure.channels))
    gone = list(erasure.people)
    db.execute(update(clips).where(clips.c.person_id.in_(gone)).values(person_id=None))
    db.execute(update(people).where(people.c.merged_into.in_(gone)).values(merged_into=None))
    db.execute(delete(people).where(people.c.id.in_(gone)))
    settings = folded(db.scalar(select(project.c.settings)) or "")
    if any(name in settings for name in map(folded, [*erasure.names, *erasure.channels]) if name):
        db.execute(update(project).values(settings=None))  # the user can edit curator.toml, but not its copies


def widened(db: Connection, erasure: Erasure, barred: Collection[str]) -> Erasure:
    """Add whatever else a backup holds of those whose digests are barred, as one that was brought in later does."""
    gone = [row for row in db.execute(select(people)) if digest(row.id) in barred]
    return replace(
        erasure,
        people={*erasure.people, *(row.id for row in gone)},
        names={*erasure.names, *(row.name for row in gone if row.name)},
        channels={*erasure.channels, *(row.channel_id for row in gone if row.channel_id)},
        clips={*erasure.clips, *(clip for clip in db.scalars(select(clips.c.id)) if digest(clip) in barred)},
    )


def outlasting(db: Connection, person_id: str) -> set[str]:
    """Return the ids of all clips and people here, if this is a catalog from which the person was erased."""
    everyone = set(db.scalars(select(people.c.id)))
    if person_id in everyone or not tombstones.is_withdrawn(db, person_id):
        return set()
    return everyone | set(db.scalars(select(clips.c.id)))


def catalog_format(db: Connection) -> str | None:
    """Return the revision of a catalog, or None for another kind of database."""
    tables = set(db.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
    if not {"alembic_version", "clips", "tombstones"} <= tables:
        return None
    return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
