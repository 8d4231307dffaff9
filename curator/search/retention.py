"""Delete the API's metadata where it was not renewed in time. A fetched clip keeps all of it, for its credit."""

from sqlalchemy import ColumnElement, Connection, or_, select, update

from curator import timestamps
from curator.catalog.schema.corpus import clips, people, sources
from curator.project import ProjectFolder
from curator.rules.licenses import EVIDENCE_DAYS
from curator.search.hits import METADATA


def delete_expired(project: ProjectFolder) -> int:
    with project.writing() as db:
        return delete_metadata(db, sources.c.metadata_at < timestamps.days_ago(EVIDENCE_DAYS))


def delete_metadata(db: Connection, which: ColumnElement[bool]) -> int:
    """Blank the unfetched among these sources, and their channels' titles. Return how many sources that was."""
    fetched = select(clips.c.id).where(clips.c.source_id == sources.c.id, clips.c.sha256.is_not(None)).exists()
    blank = update(sources).where(which, ~fetched).values(dict.fromkeys(METADATA))
    channel_ids = db.scalars(blank.returning(sources.c.channel_id)).all()
    credited = or_(sources.c.creator.is_not(None), clips.c.sha256.is_not(None))
    still_named = select(clips.c.id).join(sources).where(clips.c.person_id == people.c.id, credited).exists()
    untitled = update(people).where(people.c.folded_name.is_(None), ~still_named).values(name=None)
    distinct = list(set(channel_ids))
    for start in range(0, len(distinct), 10_000):  # SQLite takes 32,766 values in a statement
        db.execute(untitled.where(people.c.channel_id.in_(distinct[start : start + 10_000])))
    return len(channel_ids)
