"""Releases, and what is left of a withdrawn person."""

from sqlalchemy import JSON, Column, ForeignKey, ForeignKeyConstraint, Integer, LargeBinary, Table, Text

from curator.catalog.schema.base import clip_column, metadata, one_of

releases = Table(
    "releases",
    metadata,
    Column("version", Text, primary_key=True),
    Column("created_at", Text, nullable=False),
    Column("manifest_sha256", Text, nullable=False),
    Column("utterances_sha256", Text),
)

release_clips = Table(
    "release_clips",
    metadata,
    Column("version", Text, ForeignKey("releases.version", ondelete="CASCADE"), primary_key=True),
    clip_column(primary_key=True, index=True),
    Column("split", Text, nullable=False),
    Column("samples", Integer, nullable=False, server_default="0"),
    Column("wav_sha256s", JSON, nullable=False, server_default="[]"),  # a withdrawal finds cached features by these
)

# What the manifest said of a clip. A release that left the project before this table came has no rows.
release_labels = Table(
    "release_labels",
    metadata,
    Column("version", Text, primary_key=True),
    Column("clip_id", Text, primary_key=True),
    Column("language", Text, nullable=False),
    Column("person_id", Text, ForeignKey("people.id", ondelete="SET NULL")),
    Column("license", Text, nullable=False),
    ForeignKeyConstraint(
        ["version", "clip_id"], [release_clips.c.version, release_clips.c.clip_id], ondelete="CASCADE"
    ),
)

# The split that the user chose for someone who turned out to be in two splits.
settlements = Table(
    "settlements",
    metadata,
    Column("person_id", Text, ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("split", Text, nullable=False),
    one_of("split", ["train", "dev", "test"]),
)

tombstones = Table(
    "tombstones",
    metadata,
    Column("digest", Text, primary_key=True),  # of a source's or a person's key, or of a working copy's hash
    Column("fingerprint", LargeBinary),
)
