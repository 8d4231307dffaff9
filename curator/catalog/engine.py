"""Open the catalog, and give out its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from curator.errors import CuratorError
from curator.files import replacing

BUSY_SECONDS = 60

_RESTORE = "Move it aside and copy the newest file in backups/ to its place."
_PERMISSIONS = "Check that you may write to it and to its folder."
_FAULTS = {
    sqlite3.SQLITE_BUSY: ("is locked by another program", "Close that program and run this again."),
    sqlite3.SQLITE_FULL: ("can't grow, because the disk is full", "Free some space and run this again."),
    sqlite3.SQLITE_IOERR: ("can't be read or written", "Check that the disk is connected and not full."),
    sqlite3.SQLITE_READONLY: ("is read-only", _PERMISSIONS),
    sqlite3.SQLITE_CANTOPEN: ("can't be opened", _PERMISSIONS),
    sqlite3.SQLITE_CORRUPT: ("is damaged", _RESTORE),
    sqlite3.SQLITE_NOTADB: ("is damaged", _RESTORE),
}


def damaged(path: Path) -> CuratorError:
    return CuratorError(f"The catalog {path} is damaged.", _RESTORE)


class Catalog:
    """One SQLite file. It keeps the rollback journal, which unlike WAL is safe on a shared folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # a withdrawn name must not linger in free pages
        return connection

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("PRAGMA query_only = ON", "BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Take the write lock first: a reader that turns writer fails at once instead of waiting."""
        return self._transaction("BEGIN IMMEDIATE")

    def migrating(self) -> AbstractContextManager[Connection]:
        """With foreign keys on, rebuilding a table would silently delete the rows that refer to it."""
        return self._transaction("PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE")

    def copy_to(self, destination: Path) -> None:
        """Write a consistent copy, even while others write."""
        destination.parent.mkdir(parents=True, exist_ok=True)
        with (
            self._explained(),
            replacing(destination) as scratch,
            closing(self._connect()) as source,
            closing(sqlite3.connect(scratch)) as copy,
        ):
            copy.execute("PRAGMA journal_mode = OFF")
            copy.execute("PRAGMA synchronous = OFF")  # it is synced once, when writers need no longer wait
            source.backup(copy)

    def vacuum(self) -> None:
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("VACUUM")

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as db:
            for statement in opening:
                db.exec_driver_sql(statement)
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
            if code not in _FAULTS:
                raise
            cause, remedy = _FAULTS[code]
            raise CuratorError(f"The catalog {self.path} {cause}.", remedy) from error
