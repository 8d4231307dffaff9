"""Voice prints, and the pairs of people whom a listener has told apart. Prints are biometric data: none may ship."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people
from curator.catalog.schema.screening import analyses, different_people, voice_prints
from curator.catalog.screenings import ANALYSED
from curator.rules.records import Clip
from curator.timestamps import now


class VoicePrint(NamedTuple):
    seconds: float  # of speech that it was made from
    typical_at: float  # where the voice sounds most like its print
    vector: bytes


class PrintedClip(NamedTuple):
    id: str
    person: str | None  # after merges
    cleaned: bool
    seconds: float
    typical_at: float
    vector: bytes


def save_print(db: Connection, clip: Clip, voice: VoicePrint | None) -> None:
    db.execute(delete(voice_prints).filter_by(clip_id=clip.id))
    if voice:
        db.execute(insert(voice_prints).values(clip_id=clip.id, audio_sha256=clip.sha256, **voice._asdict()))


def printed_clips(db: Connection) -> list[PrintedClip]:
    current = (voice_prints.c.clip_id == clips.c.id) & (voice_prints.c.audio_sha256 == clips.c.sha256)
    query = select(clips.c.id, PERSON, clips.c.cleaned, *voice_prints.c[VoicePrint._fields])
    query = query.select_from(clips.join(voice_prints, current).outerjoin(people)).order_by(clips.c.id)
    return list(map(PrintedClip._make, db.execute(query).all()))


def count_unheard(db: Connection) -> int:
    """Count the clips with a working copy on which the voice analysis has never run."""
    heard = select(analyses.c.clip_id).where(ANALYSED, analyses.c.name == "voice").exists()
    return db.execute(select(func.count()).where(clips.c.sha256.is_not(None), ~clips.c.cleaned, ~heard)).scalar_one()


def told_apart(db: Connection) -> dict[tuple[str, str], frozenset[str]]:
    """Map each recorded pair to the people whom its two rows now stand for, after merges."""
    one, other = (
        select(PERSON).where(people.c.id == column).scalar_subquery()
        for column in different_people.c["person_id", "other_id"]
    )
    rows = db.execute(select(different_people.c.person_id, different_people.c.other_id, one, other))
    return {(first, second): frozenset(merged) for first, second, *merged in rows}


def record_difference(db: Connection, one: str, other: str) -> None:
    row = {"person_id": min(one, other), "other_id": max(one, other), "recorded_at": now()}
    db.execute(insert(different_people).values(row).on_conflict_do_nothing())


def forget_difference(db: Connection, person_id: str, other_id: str) -> None:
    db.execute(delete(different_people).filter_by(person_id=person_id, other_id=other_id))
