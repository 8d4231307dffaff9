"""Which YouTube channels the catalog knows a video or a person by."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select

from curator.catalog.people import members
from curator.catalog.schema.corpus import clips, sources
from curator.rules.names import video_key

_CHANNELS = select(sources.c.channel_id).where(sources.c.channel_id.is_not(None)).order_by(sources.c.channel_id)


def channel_of_video(db: Connection, video_id: str) -> str | None:
    return db.scalar(_CHANNELS.where(sources.c.key == video_key(video_id)))


def channels_of_person(db: Connection, person_id: str) -> list[str]:
    return list(db.scalars(_CHANNELS.join(clips).where(clips.c.person_id.in_(members(db, person_id))).distinct()))


def usual_language(db: Connection, channel_ids: Collection[str]) -> str | None:
    theirs = select(clips.c.language).join(sources).where(sources.c.channel_id.in_(channel_ids))
    return db.scalar(theirs.group_by(clips.c.language).order_by(func.count().desc(), clips.c.language))
