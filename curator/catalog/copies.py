"""The index of fingerprints, and the clips that it has shown to share a recording."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, or_, select, union

from curator.catalog.schema.corpus import clips
from curator.catalog.schema.screening import analyses, copies, fingerprints, screenings
from curator.catalog.screenings import OF_PRESENT_AUDIO
from curator.rules.copies import Overlap


class IndexedClip(NamedTuple):
    id: str
    fingerprint: bytes
    measurements: str  # JSON


def stored_overlaps(db: Connection) -> list[Overlap]:
    """Return each shared stretch once, from the clip with the lower id. A pair can share several."""
    columns = *copies.c["clip_id", "other_id", "start", "end"], copies.c.other_start - copies.c.start, copies.c.rate
    return [Overlap(*row) for row in db.execute(select(*columns).order_by(*copies.primary_key))]


def replace_overlaps(db: Connection, by_pair: Mapping[tuple[str, str], Sequence[Overlap]]) -> None:
    """Store what each of these pairs shares, which may be nothing."""
    for (clip_id, other_id), shared in by_pair.items():
        pair = {"clip_id": clip_id, "other_id": other_id}
        db.execute(delete(copies).filter_by(**pair))
        rows = [{"start": it.start, "end": it.end, "other_start": it.there[0], "rate": it.rate} for it in shared]
        if rows:
            db.execute(insert(copies).prefix_with("OR IGNORE").values(pair), rows)


def unlink(db: Connection, clip_id: str) -> None:
    """Drop a clip's links. Its copies may be linked through it alone, so the next screening links them afresh."""
    linked = union(
        select(copies.c.other_id).filter_by(clip_id=clip_id), select(copies.c.clip_id).filter_by(other_id=clip_id)
    )
    db.execute(delete(analyses).where(analyses.c.name == "copies", analyses.c.clip_id.in_(linked)))
    db.execute(delete(copies).where(or_(copies.c.clip_id == clip_id, copies.c.other_id == clip_id)))


def save_fingerprint(db: Connection, clip_id: str, packed: bytes) -> int:
    """Return the number by which its landmarks refer to it. Those of an unchanged fingerprint stay."""
    db.execute(delete(fingerprints).where(fingerprints.c.clip_id == clip_id, fingerprints.c.packed != packed))
    db.execute(insert(fingerprints).prefix_with("OR IGNORE").values(clip_id=clip_id, packed=packed))
    return db.execute(select(fingerprints.c.id).filter_by(clip_id=clip_id)).scalar_one()


def save_landmarks(db: Connection, number: int, first_frames: Iterable[tuple[int, int]]) -> None:
    rows = [(mark, number, frame) for mark, frame in first_frames]
    db.exec_driver_sql("INSERT OR IGNORE INTO landmarks (hash, fingerprint_id, frame) VALUES (?, ?, ?)", rows)


def landmarks_with(db: Connection, hashes: list[int]) -> list[tuple[int, int, int]]:
    """Return the hash, the fingerprint's number and the frame of each indexed landmark that has one of these hashes."""
    query = "SELECT hash, fingerprint_id, frame FROM json_each(?) CROSS JOIN landmarks ON hash = value"
    return list(map(tuple, db.exec_driver_sql(query, (json.dumps(hashes),))))  # more than SQLite has parameters


def indexed_clip(db: Connection, number: int) -> IndexedClip | None:
    """Return the clip of this fingerprint, unless its audio has changed since."""
    joined = fingerprints.join(clips).join(screenings, OF_PRESENT_AUDIO)
    wanted = select(clips.c.id, fingerprints.c.packed, screenings.c.measurements).select_from(joined)
    row = db.execute(wanted.where(fingerprints.c.id == number)).first()
    return IndexedClip(*row) if row else None
