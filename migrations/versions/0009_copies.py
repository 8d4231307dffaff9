"""Give a link between copies a rate, since one may play faster than the other. Every earlier link has the rate 1."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("copies", sa.Column("rate", sa.Float(), nullable=False, server_default="1"))
