"""The analyses' results, voice prints, the fingerprint index and the copies that it links."""

from sqlalchemy import Boolean, CheckConstraint, Column, Float, ForeignKey, Integer, LargeBinary, Table, Text, false

from curator.catalog.schema.base import clip_column, metadata

analyses = Table(
    "analyses",
    metadata,
    clip_column(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("audio_sha256", Text, nullable=False),
    Column("basis", Text, nullable=False),  # the versions and the model that it rests on
    Column("result", Text, nullable=False),  # JSON
)

# What a clip's analyses add up to, stored so that every reader sees the same proposal.
screenings = Table(
    "screenings",
    metadata,
    clip_column(primary_key=True),
    Column("audio_sha256", Text, nullable=False),
    Column("whisper_seconds", Float, nullable=False),
    Column("kept_seconds", Float, nullable=False),
    Column("pinned", Boolean, nullable=False, server_default=false()),  # an auditor has had its proposal
    Column("measurements", Text, nullable=False),  # JSON
)

voice_prints = Table(
    "voice_prints",
    metadata,
    clip_column(primary_key=True),
    Column("audio_sha256", Text, nullable=False),
    Column("seconds", Float, nullable=False),  # of speech that it was made from
    Column("typical_at", Float, nullable=False),  # where the voice sounds most like its print
    Column("vector", LargeBinary, nullable=False),  # the mean of CAM++'s vectors, as 32-bit floats
)

# Two people, before merges, who sound alike and whom a listener has told apart.
different_people = Table(
    "different_people",
    metadata,
    Column("person_id", Text, ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("other_id", Text, ForeignKey("people.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("recorded_at", Text, nullable=False),
    CheckConstraint("person_id < other_id", name="in_order"),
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
    Column("rate", Float, nullable=False, server_default="1"),  # how many times as long it lasts there
)
