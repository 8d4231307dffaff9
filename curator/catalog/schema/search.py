"""The search plan, its hits and the quota ledgers."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from curator.catalog.schema.base import metadata

searches = Table(
    "searches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("language", Text, nullable=False),
    Column("keywords", Text, nullable=False),
    Column("city", Text),
    Column("channel_id", Text),
    Column("page_token", Text),
    Column("pages", Integer, nullable=False, server_default="0"),
    Column("ended", Text),  # why it gets no more calls
)

search_hits = Table(
    "search_hits",
    metadata,
    Column("search_id", Integer, ForeignKey("searches.id", ondelete="CASCADE"), primary_key=True),
    Column("source_id", Integer, ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("rank", Integer, nullable=False),
)

quota_ledger = Table(
    "quota_ledger",
    metadata,
    Column("pacific_day", Text, primary_key=True),
    Column("bucket", Text, primary_key=True),
    Column("spent", Integer, nullable=False),
)
