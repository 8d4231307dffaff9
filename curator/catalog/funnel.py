"""Count what became of every recording, from search hit to verdict."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from curator.catalog.schema.corpus import clips, sources
from curator.catalog.schema.search import search_hits
from curator.rules.consensus import State


class Unconverted(NamedTuple):
    filtered_reason: str | None
    state: State | None
    failure: str | None  # its kind
    recordings: int


def source_counts(db: Connection) -> tuple[int, int]:
    """Return how many recordings the catalog knows, and how many of them a search found."""
    known = db.execute(select(func.count()).select_from(sources)).scalar_one()
    return known, db.execute(select(func.count(search_hits.c.source_id.distinct()))).scalar_one()


def without_audio(db: Connection) -> list[Unconverted]:
    """Count the recordings that were never converted, by the filter's reason, the state and the kind of failure."""
    failure = func.substr(clips.c.failure, 1, func.instr(clips.c.failure, ":") - 1)  # the rest may hold a path
    causes = sources.c.filtered_reason, clips.c.state, failure.label("failure")
    query = select(*causes, func.count().label("recordings")).select_from(sources.outerjoin(clips))
    return [Unconverted(*row) for row in db.execute(query.where(clips.c.sha256.is_(None)).group_by(*causes))]


def state_counts(db: Connection) -> dict[str, int]:
    rows = db.execute(select(clips.c.state, func.count().label("clips")).group_by(clips.c.state))
    return {row.state: row.clips for row in rows}
