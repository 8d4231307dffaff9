"""What the review stage reads, and the drafts that it keeps."""

import json
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, Text, delete, exists, insert, select, type_coerce

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.review import drafts, verdicts
from curator.catalog.schema.screening import screenings
from curator.catalog.schema.search import search_hits, searches
from curator.catalog.screenings import OF_PRESENT_AUDIO
from curator.catalog.states import read_arrivals
from curator.rules.consensus import State
from curator.rules.verdicts import DRAFT, Decision, Rubric, Verdict, standing

_ANSWERS = verdicts.c.origin != DRAFT


def own_history(db: Connection, clip_id: str, auditor: str) -> list[Verdict]:
    return [arrival.verdict for arrival in read_arrivals(db, clip_id=clip_id, auditor=auditor)]


def own_answers(db: Connection, auditor: str, rubric: Rubric) -> dict[str, Verdict]:
    """Return the auditor's standing answer on each clip, without its spans and note: the first screen waits on this."""
    columns = verdicts.c["clip_id", "decision", "language", "audio_sha256", "undoes", "revised", "uid", "given_at"]
    as_text = (type_coerce(column, Text) for column in verdicts.c["rubric", "failed"])
    current = (clips.c.id == verdicts.c.clip_id) & (clips.c.sha256 == verdicts.c.audio_sha256)
    query = select(*columns, *as_text).join(clips, current).where(verdicts.c.auditor == auditor, _ANSWERS)
    parsed, names = cache(json.loads), columns.keys()
    histories: dict[str, list[Verdict]] = defaultdict(list)
    for *plain, seen_rubric, failed in db.execute(query.order_by(verdicts.c.id)).all():
        given = dict(zip(names, plain, strict=True))
        given.update(decision=Decision(given["decision"]), rubric=parsed(seen_rubric), failed=tuple(parsed(failed)))
        histories[given["clip_id"]].append(Verdict(auditor=auditor, **given))
    chains = {clip: standing(history, history[0].audio_sha256, rubric) for clip, history in histories.items()}
    return {clip: chain[auditor][-1] for clip, chain in chains.items() if chain}


def waiting(db: Connection, auditor: str) -> dict[str, bool]:
    """Map each pending clip to whether another auditor has answered.

    Any row counts, even one undone or reopened by new criteria: which verdicts survive depends on what they said.
    """
    answered = exists().where(verdicts.c.clip_id == clips.c.id, verdicts.c.auditor != auditor, _ANSWERS)
    return dict(db.execute(select(clips.c.id, answered).where(clips.c.state == State.PENDING)).all())


class QueuedClip(NamedTuple):
    """What the queue's order rests on."""

    id: str
    state: str
    language: str
    samples: int
    cleaned: bool
    license: str | None
    person: str | None
    whisper_seconds: float | None
    kept_seconds: float | None


def queued_clips(db: Connection) -> list[QueuedClip]:
    """Return every pending and accepted clip."""
    columns = clips.c["id", "state", "language", "samples", "cleaned", "license"]
    query = select(*columns, PERSON, *screenings.c["whisper_seconds", "kept_seconds"]).select_from(clips)
    query = query.outerjoin(people).outerjoin(screenings, OF_PRESENT_AUDIO)
    return list(map(QueuedClip._make, db.execute(query.where(clips.c.state.in_([State.PENDING, State.ACCEPTED])))))


def disputed(db: Connection) -> list[str]:
    query = select(clips.c.id).where(clips.c.state == State.DISPUTED)
    return list(db.scalars(query.order_by(clips.c.language, clips.c.id)))


def searched_languages(db: Connection, source_id: int) -> set[str]:
    return set(db.scalars(select(searches.c.language).join(search_hits).where(search_hits.c.source_id == source_id)))


def lengths(db: Connection) -> dict[str, int]:
    return dict(db.execute(select(clips.c.id, clips.c.samples).where(clips.c.sha256.is_not(None))).all())


def titles_answered_by(db: Connection, auditor: str) -> dict[str, tuple[str, str | None]]:
    answered = select(verdicts.c.clip_id).where(verdicts.c.auditor == auditor)
    query = select(clips.c.id, sources.c.name, sources.c.title).join(sources).where(clips.c.id.in_(answered))
    return {clip_id: (name, title) for clip_id, name, title in db.execute(query)}


def draft_of(db: Connection, clip_id: str, auditor: str, audio_sha256: str) -> str | None:
    return db.scalar(select(drafts.c.marks).filter_by(clip_id=clip_id, auditor=auditor, audio_sha256=audio_sha256))


def keep_draft(db: Connection, clip_id: str, auditor: str, audio_sha256: str, marks: str | None) -> None:
    db.execute(delete(drafts).filter_by(clip_id=clip_id, auditor=auditor))
    if marks:
        db.execute(insert(drafts).values(clip_id=clip_id, auditor=auditor, audio_sha256=audio_sha256, marks=marks))
