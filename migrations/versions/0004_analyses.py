"""Store each analysis's result apart, and give a screening its proposal.

An earlier screening stays as it is, and proposes the whole clip. It is replaced when its clip is next screened, which
a clip whose working copy was freed never is.
"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_analyses_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", "name", name=op.f("pk_analyses")),
    )
    op.rename_table("screenings", "first_screenings")
    op.create_table(
        "screenings",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("whisper_seconds", sa.Float(), nullable=False),
        sa.Column("kept_seconds", sa.Float(), nullable=False),
        sa.Column("pinned", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("measurements", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_screenings_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", name=op.f("pk_screenings")),
    )
    op.execute(
        """
        INSERT INTO screenings (clip_id, audio_sha256, whisper_seconds, kept_seconds, measurements)
        SELECT clip_id, audio_sha256, whisper_seconds, json_extract(measurements, '$.seconds'), measurements
        FROM first_screenings
        """
    )
    op.drop_table("first_screenings")
