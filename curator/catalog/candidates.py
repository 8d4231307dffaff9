"""The clips that wait to be fetched."""

from sqlalchemy import Connection, delete, func, select

from curator.catalog.clips import read_clips
from curator.catalog.intake import drop_person_if_unused
from curator.catalog.schema.corpus import clips, sources
from curator.catalog.schema.search import search_hits, searches
from curator.rules.consensus import State
from curator.rules.records import Clip

_OWN_HIT = search_hits.c.source_id == clips.c.source_id
_NEAR_A_CITY = select(search_hits.c.id).join(searches).where(_OWN_HIT, searches.c.city.is_not(None)).exists()
_BEST_RANK = select(func.min(search_hits.c.rank)).where(_OWN_HIT).scalar_subquery()


def unfetched(db: Connection, state: State) -> list[Clip]:
    """Return the candidates, or the failures, best first: hits near a city, then by their place in the results."""
    best_first = _NEAR_A_CITY.desc(), _BEST_RANK, clips.c.source_id
    return read_clips(db, clips.c.state == state, sources.c.filtered_reason.is_(None), order=best_first)


def count_candidates(db: Connection, languages: set[str]) -> int:
    """Count in these languages, or with none in all."""
    waiting = clips.c.state == State.CANDIDATE, sources.c.filtered_reason.is_(None)
    query = select(func.count()).select_from(clips.join(sources)).where(*waiting)
    return db.execute(query.where(clips.c.language.in_(languages)) if languages else query).scalar_one()


def drop_candidate(db: Connection, clip: Clip) -> None:
    db.execute(delete(sources).where(sources.c.id == clip.source_id))
    if clip.person_id:
        drop_person_if_unused(db, clip.person_id)
