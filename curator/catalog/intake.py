"""The reads and writes that only `add`, `fetch` and `clean` need."""

from sqlalchemy import Connection, delete, exists, select

from curator.catalog.clips import CLIPS_WITH_SOURCES, read_clips
from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.release import release_clips, releases
from curator.rules.records import Clip, Person


def clip_of_source(db: Connection, key: str) -> Clip | None:
    return next(iter(read_clips(db, sources.c.key == key)), None)


def people_of_channel(db: Connection, channel_id: str) -> list[str]:
    query = (
        select(PERSON).select_from(CLIPS_WITH_SOURCES).where(sources.c.channel_id == channel_id, PERSON.is_not(None))
    )
    return list(db.scalars(query.distinct().order_by(PERSON)))


def releases_holding(db: Connection, clip_id: str) -> tuple[str, ...]:
    """Return the versions, oldest first."""
    query = select(releases.c.version).join(release_clips).where(release_clips.c.clip_id == clip_id)
    return tuple(db.scalars(query.order_by(releases.c.created_at, releases.c.version)))


def get_person(db: Connection, person_id: str) -> Person:
    return Person(**db.execute(select(people).filter_by(id=person_id)).mappings().one())


def drop_person_if_unused(db: Connection, person_id: str | None) -> None:
    """Forget a person to whom no clip, merge or split refers."""
    others = people.alias()
    used = exists().where(clips.c.person_id == person_id) | exists().where(others.c.merged_into == person_id)
    bare = people.c.merged_into.is_(None) & people.c.split.is_(None)
    db.execute(delete(people).where(people.c.id == person_id, bare, ~used))
