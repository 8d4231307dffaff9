"""Record a permission as a dated grant. One that was only stated in prose is kept, and waits for its grant."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("clips", sa.Column("permission_granted_on", sa.Date()))
    op.add_column("clips", sa.Column("permission_note", sa.Text()))
    # The user's own words stay in the evidence's basis.
    for table in "clips", "license_evidence":
        op.execute(f"UPDATE {table} SET license = 'unconfirmed permission' WHERE license = 'permission'")
