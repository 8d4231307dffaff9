"""The search plan, its hits and the quota ledgers."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, Table, Text, UniqueConstraint

from curator.catalog.schema.base import metadata, one_of

searches = Table(
    "searches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # a digest of everything that is asked
    Column("method", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("keywords", Text, nullable=False),  # as sent
    Column("city", Text),
    Column("channel_id", Text),
    Column("page_token", Text),
    Column("calls", Integer, nullable=False, server_default="0"),
    Column("pages", Integer, nullable=False, server_default="0"),  # since it last started from the top
    Column("dry_pages", Integer, nullable=False, server_default="0"),  # in a row, with no new channel
    Column("unconfirmed", JSON(none_as_null=True)),  # the last page's video ids, until they are looked up
    Column("ended", Text),  # why it gets no more calls
    one_of("method", ["api", "page"]),
)

search_hits = Table(
    "search_hits",
    metadata,
    Column("id", Integer, primary_key=True),  # the order of discovery
    Column("search_id", Integer, ForeignKey("searches.id", ondelete="CASCADE"), nullable=False),
    Column("source_id", Integer, ForeignKey("sources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("rank", Integer, nullable=False),
    UniqueConstraint("search_id", "source_id"),
)

quota_ledger = Table(
    "quota_ledger",
    metadata,
    Column("pacific_day", Text, primary_key=True),
    Column("bucket", Text, primary_key=True),
    Column("spent", Integer, nullable=False),
)
