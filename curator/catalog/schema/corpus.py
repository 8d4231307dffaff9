"""People, sources, licence evidence and clips."""

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from curator.catalog.schema.base import clip_column, metadata, one_of
from curator.rules.consensus import State

project = Table(
    "project",
    metadata,
    Column("id", Text, primary_key=True),  # ties a packet to its project
    # The rules under which the stored states were decided.
    Column("rubric", JSON, nullable=False),
    Column("min_seconds", Float, nullable=False),
    Column("settings", Text),  # curator.toml as last read, in case the file is lost
)

people = Table(
    "people",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text),  # for display: a given name or a channel's title
    Column("folded_name", Text, unique=True),  # given names only, since two channels may share a title
    Column("channel_id", Text, unique=True),
    Column("merged_into", Text, ForeignKey("people.id"), index=True),  # always someone who is not merged
    Column("split", Text),  # set by the first release that holds this person
    one_of("split", ["train", "dev", "test"]),
    CheckConstraint("merged_into != id", name="not_merged_into_self"),
)

# Each statement that two people are one. `people.merged_into` follows from these.
merges = Table(
    "merges",
    metadata,
    Column("person_id", Text, ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("kept_id", Text, ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, unique=True),  # youtube:VIDEO_ID, file:SHA256 or url:...
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),  # the video id or the file name
    Column("url", Text, index=True),
    Column("title", Text),
    Column("creator", Text),
    Column("channel_id", Text, index=True),
    Column("published_at", Text),
    Column("declared_seconds", Float),
    Column("declared_language", Text),
    Column("filtered_reason", Text),  # why it has no clip, or is no longer to be fetched
    Column("metadata_at", Text),  # when the API last gave the columns above
    one_of("kind", ["youtube", "file", "url"]),
)

license_evidence = Table(
    "license_evidence",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source_id", Integer, ForeignKey("sources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("checked_at", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("available", Boolean, nullable=False),
    Column("license", Text),
    Column("basis", Text, nullable=False),
    one_of("method", ["api", "page", "stated"]),
)

clips = Table(
    "clips",
    metadata,
    Column("id", Text, primary_key=True),
    Column("source_id", Integer, ForeignKey("sources.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("person_id", Text, ForeignKey("people.id"), index=True),  # before merges
    Column("claimed_language", Text, nullable=False),
    Column("license", Text),  # the one that it was taken, and ships, under
    Column("permission_granted_on", Date),
    Column("permission_note", Text),
    Column("hold_reason", Text),
    Column("admitted_hold", Text),  # the hold that the user has lifted
    Column("admitted_note", Text),
    Column("failure", Text),
    Column("samples", Integer),
    Column("sha256", Text, index=True),
    Column("recipe", JSON(none_as_null=True)),
    Column("cleaned", Boolean, nullable=False, server_default=false()),  # its working copy was freed
    # Only `catalog.states.restate` writes the rest.
    Column("state", Text, nullable=False),
    Column("language", Text, nullable=False),  # the auditors' once accepted, else the claimed one
    Column("approved", JSON(none_as_null=True)),  # spans of samples, once the auditors accept it
    Column("adjudicated", Boolean, nullable=False, server_default=false()),
    one_of("state", State),
    CheckConstraint("(samples IS NULL) = (sha256 IS NULL)", name="audio_is_whole"),
    Index(None, "state", "language"),
)

file_names = Table(
    "file_names",
    metadata,
    clip_column(primary_key=True),
    Column("path", Text, primary_key=True),  # absolute; one recording may be added from several
    Column("folded_name", Text, nullable=False, index=True),
)
