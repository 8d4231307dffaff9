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
    Column("proposed", JSON(none_as_null=True)),
    Column("sampled", JSON, nullable=False, server_default="[]"),
    Column("inherited", JSON, nullable=False, server_default="[]"),
    Column("recorded_at", Text),  # when it reached this catalog
    Column("import_id", Integer),
    Column("follows", JSON(none_as_null=True)),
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
    Column("uid", Text, unique=True, index=True),  # a returned file may be imported twice
    Column("import_id", Integer),
)

# Those who were added on purpose. The first two auditors need no row: their verdicts name them.
auditors = Table(
    "auditors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("added_at", Text, nullable=False),
)

imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("auditor", Text, nullable=False),
    Column("file_sha256", Text),  # not its name, which may be that of a speaker who later withdraws
    Column("saved_at", Text, nullable=False),  # when the file was last changed
    Column("imported_at", Text, nullable=False),
    Column("retracted_at", Text),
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
