"""Verdicts and the signatures that settle disputes, which triggers keep from being rewritten, and drafts."""

from sqlalchemy import JSON, Boolean, Column, Float, Integer, Table, Text

from curator.catalog.schema.base import clip_column, metadata, one_of
from curator.rules.verdicts import Decision

verdicts = Table(
    "verdicts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("uid", Text, nullable=False, unique=True),
    clip_column(index=True),
    Column("auditor", Text, nullable=False, index=True),
    Column("decision", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("audio_sha256", Text, nullable=False),
    Column("rubric", JSON, nullable=False),
    Column("failed", JSON, nullable=False),
    Column("excluded", JSON, nullable=False),
    Column("note", Text, nullable=False),
    Column("undoes", Text),
    Column("revised", Boolean, nullable=False),
    Column("origin", Text, nullable=False),
    Column("assisted", Boolean),
    Column("heard", JSON, nullable=False),
    Column("seconds_taken", Float),
    Column("given_at", Text, nullable=False),
    one_of("decision", Decision),
)

signatures = Table(
    "signatures",
    metadata,
    Column("id", Integer, primary_key=True),
    clip_column(index=True),
    Column("signer", Text, nullable=False),
    Column("accept", Boolean, nullable=False),
    Column("language", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("dispute", Text, nullable=False),
    Column("excluded", JSON, nullable=False),
    Column("signed_at", Text, nullable=False),
)

# What an auditor has marked on a clip that they have not judged yet. Only their own screen reads it.
drafts = Table(
    "drafts",
    metadata,
    clip_column(primary_key=True),
    Column("auditor", Text, primary_key=True),
    Column("audio_sha256", Text, nullable=False),
    Column("marks", Text, nullable=False),  # JSON
)
