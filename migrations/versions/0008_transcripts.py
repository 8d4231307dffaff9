"""Store machine transcripts of accepted clips' utterances."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "transcripts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("model_source", sa.Text(), nullable=False),
        sa.CheckConstraint('start < "end"', name=op.f("ck_transcripts_runs_forward")),
        sa.CheckConstraint("(text IS NULL) = (confidence IS NULL)", name=op.f("ck_transcripts_text_has_confidence")),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_transcripts_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_transcripts")),
        sa.UniqueConstraint("clip_id", "start", "end", name=op.f("uq_transcripts_clip_id_start_end")),
    )
