"""The reads and writes that only `add`, `fetch` and `clean` need."""

import json
from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, select

from curator.catalog.clips import CLIPS_WITH_SOURCES, select_clips
from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.release import release_clips


def clip_of_source(db: Connection, key: str) -> Row[Any] | None:
    return db.execute(select_clips().where(sources.c.key == key)).first()


def clips_with_ids(db: Connection, clip_ids: Collection[str]) -> list[Row[Any]]:
    """The ids go in as one JSON value, since SQLite limits the number of parameters."""
    listed = func.json_each(json.dumps(list(clip_ids))).table_valued("value")
    return list(db.execute(select_clips().where(clips.c.id.in_(select(listed.c.value)))))


def people_of_channel(db: Connection, channel_id: str) -> list[str]:
    query = (
        select(PERSON).select_from(CLIPS_WITH_SOURCES).where(sources.c.channel_id == channel_id, PERSON.is_not(None))
    )
    return list(db.scalars(query.distinct().order_by(PERSON)))


def was_released(db: Connection, clip_id: str) -> bool:
    return bool(db.scalar(select(exists().where(release_clips.c.clip_id == clip_id))))


def person_label(db: Connection, person_id: str) -> str:
    return db.scalar(select(people.c.name).where(people.c.id == person_id)) or person_id


def drop_person_if_unused(db: Connection, person_id: str) -> None:
    """Forget a person to whom no clip, merge or split refers."""
    others = people.alias()
    used = exists().where(clips.c.person_id == person_id) | exists().where(others.c.merged_into == person_id)
    bare = people.c.merged_into.is_(None) & people.c.split.is_(None)
    db.execute(delete(people).where(people.c.id == person_id, bare, ~used))


def with_audio(db: Connection) -> list[Row[Any]]:
    """Return every clip that has been converted, whether or not its working copy is still there."""
    return list(db.execute(select_clips().where(clips.c.sha256.is_not(None)).order_by(sources.c.id)))


def can_be_fetched_again(clip: Row[Any]) -> bool:
    return clip.kind != "file" and clip.hold_reason is None
