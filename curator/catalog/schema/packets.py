"""Which clips are out in which packets."""

from sqlalchemy import Column, Table, Text

from curator.catalog.schema.base import clip_column, metadata

packed_clips = Table(
    "packed_clips",
    metadata,
    Column("auditor", Text, primary_key=True),
    Column("packet", Text, primary_key=True),  # its file name, which also names the verdicts that come back
    clip_column(primary_key=True, index=True),
    Column("question", Text, nullable=False),  # what the packet asks: the criteria as JSON, or a dispute's id
)
