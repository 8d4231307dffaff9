"""Machine transcripts."""

from sqlalchemy import CheckConstraint, Column, Float, Integer, Table, Text, UniqueConstraint

from curator.catalog.schema.base import clip_column, metadata

transcripts = Table(
    "transcripts",
    metadata,
    Column("id", Integer, primary_key=True),
    clip_column(),
    Column("audio_sha256", Text, nullable=False),
    Column("start", Integer, nullable=False),  # samples
    Column("end", Integer, nullable=False),
    Column("text", Text),  # null where no words could be trusted, so that they are not tried again
    Column("confidence", Float),
    Column("language", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("revision", Text, nullable=False),
    Column("model_source", Text, nullable=False),  # may be a path on this computer, and so is never released
    UniqueConstraint("clip_id", "start", "end"),
    CheckConstraint('start < "end"', name="runs_forward"),
    CheckConstraint("(text IS NULL) = (confidence IS NULL)", name="text_has_confidence"),
)
