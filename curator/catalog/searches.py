"""The stored search plan, and what its hits say about each clip."""

from sqlalchemy import func, select

from curator.catalog.schema.corpus import clips
from curator.catalog.schema.search import search_hits, searches

_OWN_HIT = search_hits.c.source_id == clips.c.source_id
_NEAR_A_CITY = select(search_hits.c.id).join(searches).where(_OWN_HIT, searches.c.city.is_not(None)).exists()
_BEST_RANK = select(func.min(search_hits.c.rank)).where(_OWN_HIT).scalar_subquery()

# For `order_by` in a query on clips: hits near a city first, then by YouTube's ranking.
BEST_HITS_FIRST = (_NEAR_A_CITY.desc(), _BEST_RANK, clips.c.source_id)
