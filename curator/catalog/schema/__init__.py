"""The catalog's tables, one module for each stage. Alembic alone creates and changes them."""

from curator.catalog.schema import corpus, packets, release, review, screening, search, transcripts
from curator.catalog.schema.base import metadata

__all__ = ["corpus", "metadata", "packets", "release", "review", "screening", "search", "transcripts"]
