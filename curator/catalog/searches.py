"""The stored search plan, and what its hits say about each clip."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.search import search_hits, searches
from curator.rules.consensus import State

_OWN_HIT = search_hits.c.source_id == clips.c.source_id
_NEAR_A_CITY = select(search_hits.c.id).join(searches).where(_OWN_HIT, searches.c.city.is_not(None)).exists()
_BEST_RANK = select(func.min(search_hits.c.rank)).where(_OWN_HIT).scalar_subquery()

# For `order_by` in a query on clips: hits near a city first, then by YouTube's ranking.
BEST_HITS_FIRST = (_NEAR_A_CITY.desc(), _BEST_RANK, clips.c.source_id)

_FIRST_LANGUAGE = (
    select(searches.c.language)
    .select_from(search_hits.join(searches))
    .where(search_hits.c.source_id == sources.c.id)
    .order_by(search_hits.c.id)
    .limit(1)
    .scalar_subquery()
)
_KNOWN = select(sources, clips.c.id.label("clip_id"), _FIRST_LANGUAGE.label("first_language")).select_from(
    sources.outerjoin(clips)
)


def stored_searches(db: Connection) -> dict[str, Row[Any]]:
    return {row.key: row for row in db.execute(select(searches))}


def save_search(db: Connection, columns: dict[str, Any]) -> int:
    statement = insert(searches).values(columns).on_conflict_do_update(index_elements=["key"], set_=columns)
    return db.execute(statement.returning(searches.c.id)).scalar_one()


def forget_channels(db: Connection, channel_ids: Iterable[str]) -> None:
    db.execute(delete(searches).where(searches.c.channel_id.in_(list(channel_ids))))


def known_sources(db: Connection, keys: Collection[str]) -> dict[str, Row[Any]]:
    """Return the sources by key, each with its `clip_id` and the `first_language` that it was found for."""
    return {row.key: row for row in db.execute(_KNOWN.where(sources.c.key.in_(keys)))}


def record_hits(db: Connection, search_id: int, ranks: dict[str, int]) -> None:
    """Link the search to those of these source keys that are in the catalog."""
    ids = {row.key: row.id for row in db.execute(select(sources.c.key, sources.c.id).where(sources.c.key.in_(ranks)))}
    if rows := [{"search_id": search_id, "source_id": ids[key], "rank": ranks[key]} for key in ranks if key in ids]:
        db.execute(insert(search_hits).on_conflict_do_nothing(), rows)


def people_in_play(db: Connection, keys: Collection[str] | None = None) -> list[Row[Any]]:
    """Return each language and person with a clip that is accepted or may yet be, among these sources or all."""
    in_play = clips.c.state.not_in([State.FAILED, State.REJECTED, State.HELD])
    query = select(clips.c.language, PERSON.label("person")).select_from(clips.join(people)).where(in_play).distinct()
    return list(db.execute(query if keys is None else query.join(sources).where(sources.c.key.in_(keys))))
