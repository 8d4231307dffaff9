"""Recognise what was withdrawn, from hashes and fingerprints alone."""

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.schema.release import tombstones
from curator.rules.names import digest


def bury(db: Connection, key: str, fingerprint: bytes | None = None) -> None:
    """Bar a source's key, a person's key or id, a clip's id or a working copy's hash for good."""
    db.execute(insert(tombstones).values(digest=digest(key), fingerprint=fingerprint).on_conflict_do_nothing())


def is_withdrawn(db: Connection, *keys: str) -> bool:
    return db.scalar(select(tombstones.c.digest).where(tombstones.c.digest.in_([*map(digest, keys)]))) is not None


def withdrawn_fingerprints(db: Connection) -> list[bytes]:
    return list(db.scalars(select(tombstones.c.fingerprint).where(tombstones.c.fingerprint.is_not(None))))
