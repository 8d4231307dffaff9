"""The first format of the catalog."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "people",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("folded_name", sa.Text(), nullable=True),
        sa.Column("channel_id", sa.Text(), nullable=True),
        sa.Column("merged_into", sa.Text(), nullable=True),
        sa.Column("split", sa.Text(), nullable=True),
        sa.CheckConstraint("split IN ('train', 'dev', 'test')", name=op.f("ck_people_known_split")),
        sa.CheckConstraint("merged_into != id", name=op.f("ck_people_not_merged_into_self")),
        sa.ForeignKeyConstraint(["merged_into"], ["people.id"], name=op.f("fk_people_merged_into")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_people")),
        sa.UniqueConstraint("channel_id", name=op.f("uq_people_channel_id")),
        sa.UniqueConstraint("folded_name", name=op.f("uq_people_folded_name")),
    )
    op.create_index(op.f("ix_people_merged_into"), "people", ["merged_into"], unique=False)
    op.create_table(
        "project",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("rubric", sa.JSON(), nullable=False),
        sa.Column("min_seconds", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_project")),
    )
    op.create_table(
        "quota_ledger",
        sa.Column("pacific_day", sa.Text(), nullable=False),
        sa.Column("bucket", sa.Text(), nullable=False),
        sa.Column("spent", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("pacific_day", "bucket", name=op.f("pk_quota_ledger")),
    )
    op.create_table(
        "releases",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.Column("manifest_sha256", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("version", name=op.f("pk_releases")),
    )
    op.create_table(
        "searches",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("keywords", sa.Text(), nullable=False),
        sa.Column("city", sa.Text(), nullable=True),
        sa.Column("channel_id", sa.Text(), nullable=True),
        sa.Column("page_token", sa.Text(), nullable=True),
        sa.Column("calls", sa.Integer(), server_default="0", nullable=False),
        sa.Column("pages", sa.Integer(), server_default="0", nullable=False),
        sa.Column("dry_pages", sa.Integer(), server_default="0", nullable=False),
        sa.Column("unconfirmed", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("ended", sa.Text(), nullable=True),
        sa.CheckConstraint("method IN ('api', 'page')", name=op.f("ck_searches_known_method")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_searches")),
        sa.UniqueConstraint("key", name=op.f("uq_searches_key")),
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("creator", sa.Text(), nullable=True),
        sa.Column("channel_id", sa.Text(), nullable=True),
        sa.Column("published_at", sa.Text(), nullable=True),
        sa.Column("declared_seconds", sa.Float(), nullable=True),
        sa.Column("declared_language", sa.Text(), nullable=True),
        sa.Column("filtered_reason", sa.Text(), nullable=True),
        sa.Column("metadata_at", sa.Text(), nullable=True),
        sa.CheckConstraint("kind IN ('youtube', 'file', 'url')", name=op.f("ck_sources_known_kind")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sources")),
        sa.UniqueConstraint("key", name=op.f("uq_sources_key")),
    )
    op.create_index(op.f("ix_sources_channel_id"), "sources", ["channel_id"], unique=False)
    op.create_index(op.f("ix_sources_url"), "sources", ["url"], unique=False)
    op.create_table(
        "tombstones",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_tombstones")),
    )
    op.create_table(
        "clips",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Text(), nullable=True),
        sa.Column("claimed_language", sa.Text(), nullable=False),
        sa.Column("license", sa.Text(), nullable=True),
        sa.Column("hold_reason", sa.Text(), nullable=True),
        sa.Column("admitted_hold", sa.Text(), nullable=True),
        sa.Column("admitted_note", sa.Text(), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("samples", sa.Integer(), nullable=True),
        sa.Column("sha256", sa.Text(), nullable=True),
        sa.Column("recipe", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("cleaned", sa.Boolean(), server_default=sa.text("0"), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("approved", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("adjudicated", sa.Boolean(), server_default=sa.text("0"), nullable=False),
        sa.CheckConstraint(
            "state IN ('candidate', 'failed', 'pending', 'accepted', 'rejected', 'disputed', 'held')",
            name=op.f("ck_clips_known_state"),
        ),
        sa.CheckConstraint("(samples IS NULL) = (sha256 IS NULL)", name=op.f("ck_clips_audio_is_whole")),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name=op.f("fk_clips_person_id")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_clips_source_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_clips")),
        sa.UniqueConstraint("source_id", name=op.f("uq_clips_source_id")),
    )
    op.create_index(op.f("ix_clips_person_id"), "clips", ["person_id"], unique=False)
    op.create_index(op.f("ix_clips_sha256"), "clips", ["sha256"], unique=False)
    op.create_index(op.f("ix_clips_state_language"), "clips", ["state", "language"], unique=False)
    op.create_table(
        "license_evidence",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("checked_at", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("available", sa.Boolean(), nullable=False),
        sa.Column("license", sa.Text(), nullable=True),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.CheckConstraint("method IN ('api', 'page', 'stated')", name=op.f("ck_license_evidence_known_method")),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name=op.f("fk_license_evidence_source_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_license_evidence")),
    )
    op.create_index(op.f("ix_license_evidence_source_id"), "license_evidence", ["source_id"], unique=False)
    op.create_table(
        "search_hits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("search_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["search_id"], ["searches.id"], name=op.f("fk_search_hits_search_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["source_id"], ["sources.id"], name=op.f("fk_search_hits_source_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_search_hits")),
        sa.UniqueConstraint("search_id", "source_id", name=op.f("uq_search_hits_search_id_source_id")),
    )
    op.create_index(op.f("ix_search_hits_source_id"), "search_hits", ["source_id"], unique=False)
    op.create_table(
        "settlements",
        sa.Column("person_id", sa.Text(), nullable=False),
        sa.Column("split", sa.Text(), nullable=False),
        sa.CheckConstraint("split IN ('train', 'dev', 'test')", name=op.f("ck_settlements_known_split")),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_settlements_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person_id", name=op.f("pk_settlements")),
    )
    op.create_table(
        "copies",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("other_start", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_copies_clip_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["other_id"], ["clips.id"], name=op.f("fk_copies_other_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", "other_id", "start", "other_start", name=op.f("pk_copies")),
    )
    op.create_index(op.f("ix_copies_other_id"), "copies", ["other_id"], unique=False)
    op.create_table(
        "drafts",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("auditor", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("marks", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_drafts_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", "auditor", name=op.f("pk_drafts")),
    )
    op.create_table(
        "file_names",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_file_names_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", "path", name=op.f("pk_file_names")),
    )
    op.create_index(op.f("ix_file_names_folded_name"), "file_names", ["folded_name"], unique=False)
    op.create_table(
        "fingerprints",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_fingerprints_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_fingerprints")),
        sa.UniqueConstraint("clip_id", name=op.f("uq_fingerprints_clip_id")),
    )
    op.create_table(
        "release_clips",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("split", sa.Text(), nullable=False),
        sa.Column("samples", sa.Integer(), server_default="0", nullable=False),
        sa.Column("wav_sha256s", sa.JSON(), server_default="[]", nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_release_clips_clip_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["version"], ["releases.version"], name=op.f("fk_release_clips_version"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("version", "clip_id", name=op.f("pk_release_clips")),
    )
    op.create_index(op.f("ix_release_clips_clip_id"), "release_clips", ["clip_id"], unique=False)
    op.create_table(
        "screenings",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("whisper_seconds", sa.Float(), nullable=False),
        sa.Column("measurements", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_screenings_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", name=op.f("pk_screenings")),
    )
    op.create_table(
        "signatures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("signer", sa.Text(), nullable=False),
        sa.Column("accept", sa.Boolean(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("dispute", sa.Text(), nullable=False),
        sa.Column("excluded", sa.JSON(), nullable=False),
        sa.Column("signed_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_signatures_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_signatures")),
    )
    op.create_index(op.f("ix_signatures_clip_id"), "signatures", ["clip_id"], unique=False)
    op.create_table(
        "verdicts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.Text(), nullable=False),
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("auditor", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("rubric", sa.JSON(), nullable=False),
        sa.Column("failed", sa.JSON(), nullable=False),
        sa.Column("excluded", sa.JSON(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("undoes", sa.Text(), nullable=True),
        sa.Column("revised", sa.Boolean(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("assisted", sa.Boolean(), nullable=True),
        sa.Column("heard", sa.JSON(), nullable=False),
        sa.Column("seconds_taken", sa.Float(), nullable=True),
        sa.Column("given_at", sa.Text(), nullable=False),
        sa.CheckConstraint(
            "decision IN ('valid', 'invalid', 'unsure', 'undo')", name=op.f("ck_verdicts_known_decision")
        ),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_verdicts_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_verdicts")),
        sa.UniqueConstraint("uid", name=op.f("uq_verdicts_uid")),
    )
    op.create_index(op.f("ix_verdicts_auditor"), "verdicts", ["auditor"], unique=False)
    op.create_index(op.f("ix_verdicts_clip_id"), "verdicts", ["clip_id"], unique=False)
    op.create_table(
        "landmarks",
        sa.Column("hash", sa.Integer(), nullable=False),
        sa.Column("fingerprint_id", sa.Integer(), nullable=False),
        sa.Column("frame", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["fingerprint_id"], ["fingerprints.id"], name=op.f("fk_landmarks_fingerprint_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("hash", "fingerprint_id", name=op.f("pk_landmarks")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_landmarks_fingerprint_id"), "landmarks", ["fingerprint_id"], unique=False)
    for table in ("verdicts", "signatures"):
        op.execute(
            f"CREATE TRIGGER {table}_are_append_only BEFORE UPDATE ON {table} "
            f"BEGIN SELECT RAISE(ABORT, '{table} are append-only'); END"
        )
