"""The stored search plan, and what its hits say about each clip."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.search import search_hits, searches
from curator.rules.consensus import State
from curator.rules.names import video_key

_FIRST_LANGUAGE = (
    select(searches.c.language)
    .select_from(search_hits.join(searches))
    .where(search_hits.c.source_id == sources.c.id)
    .order_by(search_hits.c.id)
    .limit(1)
    .scalar_subquery()
)
_KNOWN = select(sources.c.name, clips.c.id, sources.c.metadata_at, _FIRST_LANGUAGE).select_from(
    sources.outerjoin(clips)
)


@dataclass(frozen=True)
class StoredSearch:
    """One query and how far it has got. The schema explains the fields."""

    key: str
    method: str
    language: str
    keywords: str
    city: str | None
    channel_id: str | None
    calls: int
    pages: int
    dry_pages: int
    page_token: str | None
    unconfirmed: list[str] | None
    ended: str | None


@dataclass(frozen=True)
class KnownVideo:
    clip_id: str | None
    metadata_at: str | None  # when the API last described it
    first_language: str | None  # of the first query to find it


def stored_searches(db: Connection) -> dict[str, StoredSearch]:
    columns = (searches.c[field.name] for field in fields(StoredSearch))
    return {row.key: StoredSearch(*row) for row in db.execute(select(*columns))}


def save_search(db: Connection, search: StoredSearch) -> int:
    db.execute(insert(searches).values(vars(search)).on_conflict_do_update(index_elements=["key"], set_=vars(search)))
    return db.execute(select(searches.c.id).where(searches.c.key == search.key)).scalar_one()


def forget_channels(db: Connection, channel_ids: Iterable[str]) -> None:
    db.execute(delete(searches).where(searches.c.channel_id.in_(list(channel_ids))))


def known_videos(db: Connection, video_ids: Iterable[str]) -> dict[str, KnownVideo]:
    rows = db.execute(_KNOWN.where(sources.c.key.in_([*map(video_key, video_ids)])))
    return {video_id: KnownVideo(*rest) for video_id, *rest in rows}


def record_hits(db: Connection, search_id: int, ranks: dict[str, int]) -> None:
    """Link the search to those of these source keys that are in the catalog."""
    ids = {row.key: row.id for row in db.execute(select(sources.c.key, sources.c.id).where(sources.c.key.in_(ranks)))}
    if rows := [{"search_id": search_id, "source_id": ids[key], "rank": ranks[key]} for key in ranks if key in ids]:
        db.execute(insert(search_hits).on_conflict_do_nothing(), rows)


def people_in_play(db: Connection, keys: Collection[str] | None = None) -> list[tuple[str, str]]:
    """Return each language and person with a clip that is accepted or may yet be, among these sources or all."""
    in_play = clips.c.state.not_in([State.FAILED, State.REJECTED, State.HELD])
    query = select(clips.c.language, PERSON.label("person")).select_from(clips.join(people)).where(in_play).distinct()
    rows = db.execute(query if keys is None else query.join(sources).where(sources.c.key.in_(keys)))
    return [(language, person) for language, person in rows]
