"""What all tables share."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import CheckConstraint, Column, ForeignKey, MetaData, Text

# SQLite changes a table by rebuilding it, and a rebuild drops constraints that have no name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def clip_column(name: str = "clip_id", **options: Any) -> Column[str]:
    """A reference that goes when its clip is withdrawn."""
    return Column(name, Text, ForeignKey("clips.id", ondelete="CASCADE"), nullable=False, **options)


def one_of(column: str, values: Iterable[str]) -> CheckConstraint:
    listed = ", ".join(f"'{value}'" for value in values)
    return CheckConstraint(f"{column} IN ({listed})", name=f"known_{column}")
