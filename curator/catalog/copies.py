"""The index of fingerprints, and the clips that it has shown to share a recording."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, or_, select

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


def save_fingerprint(db: Connection, clip_id: str, packed: bytes) -> int:
    """Return the number by which its landmarks refer to it."""
    return db.execute(insert(fingerprints).values(clip_id=clip_id, packed=packed)).lastrowid


def save_landmarks(db: Connection, number: int, first_frames: Iterable[tuple[int, int]]) -> None:
    rows = [(mark, number, frame) for mark, frame in first_frames]
    db.exec_driver_sql("INSERT INTO landmarks (hash, fingerprint_id, frame) VALUES (?, ?, ?)", rows)


def landmarks_with(db: Connection, hashes: list[int]) -> Sequence[Any]:
    """Return the `hash`, `fingerprint_id` and `frame` of each indexed landmark that has one of these hashes."""
    wanted = func.json_each(json.dumps(hashes)).table_valued("value")  # there can be more than SQLite has parameters
    return db.execute(select(landmarks).where(landmarks.c.hash.in_(select(wanted.c.value)))).all()


def fingerprinted_clip(db: Connection, fingerprint_id: int) -> tuple[str, bytes, str] | None:
    """Return its id, its packed fingerprint and its screening's JSON, unless its audio has changed since."""
    joined = fingerprints.join(clips).join(screenings, OF_PRESENT_AUDIO)
    wanted = select(clips.c.id, fingerprints.c.packed, screenings.c.measurements).select_from(joined)
    row = db.execute(wanted.where(fingerprints.c.id == fingerprint_id)).first()
    return (row.id, row.packed, row.measurements) if row else None
