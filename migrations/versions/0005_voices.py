"""Store each clip's voice print, and the pairs of people whom a listener has told apart."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "voice_prints",
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("typical_at", sa.Float(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_voice_prints_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("clip_id", name=op.f("pk_voice_prints")),
    )
    op.create_table(
        "different_people",
        sa.Column("person_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text(), nullable=False),
        sa.Column("recorded_at", sa.Text(), nullable=False),
        sa.CheckConstraint("person_id < other_id", name=op.f("ck_different_people_in_order")),
        *(
            sa.ForeignKeyConstraint([name], ["people.id"], name=op.f(f"fk_different_people_{name}"), ondelete="CASCADE")
            for name in ("person_id", "other_id")
        ),
        sa.PrimaryKeyConstraint("person_id", "other_id", name=op.f("pk_different_people")),
    )
    op.create_index(op.f("ix_different_people_other_id"), "different_people", ["other_id"])
