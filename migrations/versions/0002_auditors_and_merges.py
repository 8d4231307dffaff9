"""Record auditors, imports and merges, the proposal that a verdict answers, and a copy of the settings."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("project", sa.Column("settings", sa.Text()))
    op.add_column("verdicts", sa.Column("proposed", sa.JSON()))
    op.add_column("verdicts", sa.Column("sampled", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("verdicts", sa.Column("inherited", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("verdicts", sa.Column("recorded_at", sa.Text()))
    op.add_column("verdicts", sa.Column("import_id", sa.Integer()))
    op.add_column("signatures", sa.Column("uid", sa.Text()))
    op.add_column("signatures", sa.Column("import_id", sa.Integer()))
    op.create_index("ix_signatures_uid", "signatures", ["uid"], unique=True)
    op.create_table(
        "auditors",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("added_at", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_auditors"),
    )
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("auditor", sa.Text(), nullable=False),
        sa.Column("file_sha256", sa.Text()),
        sa.Column("saved_at", sa.Text(), nullable=False),
        sa.Column("imported_at", sa.Text(), nullable=False),
        sa.Column("retracted_at", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_imports"),
    )
    op.create_table(
        "merges",
        sa.Column("person_id", sa.Text(), nullable=False),
        sa.Column("kept_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], name="fk_merges_person_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["kept_id"], ["people.id"], name="fk_merges_kept_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("person_id", name="pk_merges"),
    )
    op.execute("INSERT INTO merges SELECT id, merged_into FROM people WHERE merged_into IS NOT NULL")
