"""Record where a recording comes from."""

from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.schema.corpus import sources


def save_source(db: Connection, key: str, name: str, **columns: Any) -> int:
    """Insert the source, or update the given columns of a known one, which keeps its first name."""
    statement = insert(sources).values(key=key, kind=key.partition(":")[0], name=name, **columns)
    statement = statement.on_conflict_do_update(index_elements=["key"], set_={"key": key, **columns})
    db.execute(statement)  # RETURNING needs SQLite 3.35, and Debian 11 has 3.34
    return db.execute(select(sources.c.id).where(sources.c.key == key)).scalar_one()
