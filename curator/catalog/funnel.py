"""Count what became of every recording, from search hit to verdict."""

from sqlalchemy import Connection, func, select

from curator.catalog.schema.corpus import clips, sources
from curator.catalog.schema.search import search_hits


def source_counts(db: Connection) -> tuple[int, int]:
    """Return how many recordings the catalog knows, and how many of them a search found."""
    known = db.execute(select(func.count()).select_from(sources)).scalar_one()
    return known, db.execute(select(func.count(search_hits.c.source_id.distinct()))).scalar_one()


def without_audio(db: Connection) -> list[tuple[str | None, str | None, int]]:
    """Count the recordings that were never converted, by the filter's reason and by their clip's state."""
    causes = sources.c.filtered_reason, clips.c.state
    query = select(*causes, func.count()).select_from(sources.outerjoin(clips)).where(clips.c.sha256.is_(None))
    return list(db.execute(query.group_by(*causes)).tuples())


def state_counts(db: Connection) -> dict[str, int]:
    return dict(db.execute(select(clips.c.state, func.count()).group_by(clips.c.state)).tuples().all())
