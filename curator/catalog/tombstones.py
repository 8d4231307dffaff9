"""Recognise what was withdrawn, from hashes and fingerprints alone."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError
from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.schema.release import tombstones
from curator.errors import CuratorError
from curator.files import replacing
from curator.rules import names
from curator.rules.names import digest

FORMAT = 1


class _Copy(BaseModel):
    """The tombstones as a file beside the catalog, so that restoring an older catalog brings nobody back."""

    model_config = ConfigDict(defer_build=True, ser_json_bytes="base64", val_json_bytes="base64")

    format: int
    fingerprints: dict[str, bytes | None] = {}  # by digest


def add_tombstone(db: Connection, key: str) -> None:
    """Bar a source's key, a person's key or id, a clip's id or a working copy's hash for good."""
    add_digests(db, {digest(key): None})


def add_digests(db: Connection, fingerprints: Mapping[str, bytes | None]) -> None:
    rows = [{"digest": each, "fingerprint": fingerprint} for each, fingerprint in fingerprints.items()]
    if rows:
        db.execute(insert(tombstones).on_conflict_do_nothing(), rows)


def is_withdrawn(db: Connection, *keys: str) -> bool:
    return db.scalar(select(tombstones.c.digest).where(tombstones.c.digest.in_([*map(digest, keys)]))) is not None


def withdrawn_among(db: Connection, keys: Iterable[str]) -> set[str]:
    by_digest = {digest(key): key for key in keys}
    return {
        by_digest[each] for each in db.scalars(select(tombstones.c.digest).where(tombstones.c.digest.in_(by_digest)))
    }


def all_digests(db: Connection) -> frozenset[str]:
    return frozenset(db.scalars(select(tombstones.c.digest)))


def person_keys(typed: str) -> list[str]:
    """Return the keys that a person's name, earlier name, id or channel id is barred under."""
    name = names.name_key(typed)
    return [name, names.person_id(name), names.folded(typed), names.channel_key(typed.strip())]


def withdrawn_fingerprints(db: Connection) -> list[bytes]:
    return list(db.scalars(select(tombstones.c.fingerprint).where(tombstones.c.fingerprint.is_not(None))))


def write_copy(db: Connection, path: Path) -> None:
    copy = _Copy(format=FORMAT, fingerprints={row.digest: row.fingerprint for row in db.execute(select(tombstones))})
    with replacing(path) as scratch:
        scratch.write_text(copy.model_dump_json(), "utf-8")


def only_in_copy(db: Connection, path: Path) -> dict[str, bytes | None]:
    if not path.exists():
        return {}
    try:
        copy = _Copy.model_validate_json(path.read_bytes())
    except ValidationError:
        raise CuratorError(f"{path} is damaged.", "Restore it, or delete it if the catalog is the newest.") from None
    if copy.format > FORMAT:
        raise CuratorError(f"{path} is from a newer version.", "Upgrade asmr-curator.")
    known = all_digests(db)
    return {each: fingerprint for each, fingerprint in copy.fingerprints.items() if each not in known}
