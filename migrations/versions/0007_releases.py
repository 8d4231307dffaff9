"""Keep the labels that each clip was released under, and the hash of each release's utterances."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("releases", sa.Column("utterances_sha256", sa.Text))
    op.create_table(
        "release_labels",
        sa.Column("version", sa.Text),
        sa.Column("clip_id", sa.Text),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("person_id", sa.Text),
        sa.Column("license", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("version", "clip_id", name="pk_release_labels"),
        sa.ForeignKeyConstraint(
            ["version", "clip_id"],
            ["release_clips.version", "release_clips.clip_id"],
            name="fk_release_labels_version",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="fk_release_labels_person_id", ondelete="SET NULL"),
    )
