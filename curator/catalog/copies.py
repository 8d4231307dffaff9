"""The index of fingerprints, and the clips that it has shown to share a recording."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, func, insert, or_, select

from curator.catalog.schema.corpus import clips
from curator.catalog.schema.screening import copies, fingerprints, landmarks, screenings
from curator.catalog.screenings import OF_PRESENT_AUDIO


class Copy(NamedTuple):
    """Samples `start` to `end` of one clip are heard `offset` samples later in the other."""

    clip_id: str
    other_id: str
    start: int
    end: int
    offset: int


def all_copies(db: Connection) -> list[Copy]:
    """Return each shared stretch once, from the clip with the lower id. A pair can share several."""
    columns = copies.c.clip_id, copies.c.other_id, copies.c.start, copies.c.end, copies.c.other_start - copies.c.start
    return [Copy(*row) for row in db.execute(select(*columns).order_by(*copies.primary_key))]


def save_copies(db: Connection, found: Iterable[Copy]) -> None:
    rows = [
        {"clip_id": clip_id, "other_id": other_id, "start": start, "end": end, "other_start": start + offset}
        for clip_id, other_id, start, end, offset in found
    ]
    if rows:
        db.execute(insert(copies).prefix_with("OR IGNORE"), rows)


def forget_fingerprint(db: Connection, clip_id: str) -> None:
    db.execute(delete(fingerprints).where(fingerprints.c.clip_id == clip_id))
    db.execute(delete(copies).where(or_(copies.c.clip_id == clip_id, copies.c.other_id == clip_id)))


def hold_index_in_memory(db: Connection) -> None:
    """Let this transaction write each changed page once, instead of spilling it again and again."""
    db.exec_driver_sql("PRAGMA cache_size = -32768")  # KiB: the index of about 100 hours


def index_fingerprint(db: Connection, clip_id: str, packed: bytes, first_frames: Iterable[tuple[int, int]]) -> None:
    added = insert(fingerprints).values(clip_id=clip_id, packed=packed).returning(fingerprints.c.id)
    number = db.execute(added).scalar_one()
    if rows := [(mark, number, frame) for mark, frame in first_frames]:
        db.exec_driver_sql("INSERT INTO landmarks (hash, fingerprint_id, frame) VALUES (?, ?, ?)", rows)


def landmarks_with(db: Connection, hashes: list[int]) -> Sequence[Any]:
    """Return the `hash`, `fingerprint_id` and `frame` of each indexed landmark that has one of these hashes."""
    wanted = func.json_each(json.dumps(hashes)).table_valued("value")  # there can be more than SQLite has parameters
    return db.execute(select(landmarks).where(landmarks.c.hash.in_(select(wanted.c.value)))).all()


def fingerprinted_clip(db: Connection, fingerprint_id: int, version: int) -> Row[Any, Any, Any] | None:
    """Return its `id`, `packed` fingerprint and `measurements`, unless it is due to be screened again."""
    joined = fingerprints.join(clips).join(screenings, OF_PRESENT_AUDIO)
    wanted = select(clips.c.id, fingerprints.c.packed, screenings.c.measurements).select_from(joined)
    return db.execute(wanted.where(fingerprints.c.id == fingerprint_id, screenings.c.version == version)).first()
