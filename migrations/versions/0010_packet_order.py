"""Record which verdicts each of a packet's came after in its browser. That is unknown for those already imported."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("verdicts", sa.Column("follows", sa.JSON(none_as_null=True)))
