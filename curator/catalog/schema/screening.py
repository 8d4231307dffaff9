"""Machine measurements, the fingerprint index and the copies that it links."""

from sqlalchemy import Column, Float, ForeignKey, Integer, LargeBinary, Table, Text

from curator.catalog.schema.base import clip_column, metadata

screenings = Table(
    "screenings",
    metadata,
    clip_column(primary_key=True),
    Column("audio_sha256", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("whisper_seconds", Float, nullable=False),
    Column("measurements", Text, nullable=False),  # JSON
)

fingerprints = Table(
    "fingerprints",
    metadata,
    Column("id", Integer, primary_key=True),  # a fraction of the size of a clip's id, in every landmark
    clip_column(unique=True),
    Column("packed", LargeBinary, nullable=False),
)

landmarks = Table(
    "landmarks",
    metadata,
    Column("hash", Integer, primary_key=True),
    Column("fingerprint_id", Integer, ForeignKey("fingerprints.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("frame", Integer, nullable=False),  # only the first, so that a loop costs no more than one round of it
    sqlite_with_rowid=False,
)

copies = Table(
    "copies",
    metadata,
    clip_column(primary_key=True),
    clip_column("other_id", primary_key=True, index=True),
    # Samples `start` to `end` of the clip are heard again from `other_start` in the other.
    Column("start", Integer, primary_key=True),
    Column("end", Integer, nullable=False),
    Column("other_start", Integer, primary_key=True),
)
