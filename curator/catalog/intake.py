"""The reads and writes that only `add`, `fetch` and `clean` need."""

from typing import Any

from sqlalchemy import Connection, Row, delete, exists, select

from curator.catalog.clips import select_clips
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.release import release_clips


def clip_of_source(db: Connection, key: str) -> Row[Any] | None:
    return db.execute(select_clips().where(sources.c.key == key)).first()


def was_released(db: Connection, clip_id: str) -> bool:
    return bool(db.scalar(select(exists().where(release_clips.c.clip_id == clip_id))))


def person_label(db: Connection, person_id: str) -> str:
    return db.scalar(select(people.c.name).where(people.c.id == person_id)) or person_id


def drop_person_if_unused(db: Connection, person_id: str) -> None:
    """Forget a name that was only ever a mistake: no clip, channel, merge or split refers to it."""
    others = people.alias()
    used = exists().where(clips.c.person_id == person_id) | exists().where(others.c.merged_into == person_id)
    bare = people.c.channel_id.is_(None) & people.c.merged_into.is_(None) & people.c.split.is_(None)
    db.execute(delete(people).where(people.c.id == person_id, bare, ~used))
