"""SQLite's own check of a catalog."""

from sqlalchemy import Connection


def is_intact(db: Connection) -> bool:
    pages_are_sound = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok"
    return pages_are_sound and not db.exec_driver_sql("PRAGMA foreign_key_check").first()
