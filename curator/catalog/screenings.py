"""Store and read what screening found. A result counts only for the audio that it was made from."""

import json
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from curator.catalog.clips import among, read_clips
from curator.catalog.schema.corpus import clips, sources
from curator.catalog.schema.screening import analyses, screenings
from curator.rules.records import Clip

OF_PRESENT_AUDIO = (screenings.c.clip_id == clips.c.id) & (screenings.c.audio_sha256 == clips.c.sha256)
ANALYSED = (analyses.c.clip_id == clips.c.id) & (analyses.c.audio_sha256 == clips.c.sha256)


class StoredAnalysis(NamedTuple):
    name: str
    version: int
    basis: str
    result: str  # JSON


class StoredScreening(NamedTuple):
    whisper_seconds: float
    kept_seconds: float
    pinned: bool
    measurements: str  # JSON


class Coverage(NamedTuple):
    """What has been done for a clip that has a working copy."""

    claimed_language: str
    bases: dict[str, str]  # of each stored analysis, by its name


class ScreenedClip(NamedTuple):
    id: str
    name: str
    language: str
    measurements: str  # JSON


def coverage(db: Connection, clip_ids: Iterable[str] | None = None) -> dict[str, Coverage]:
    bases = select(func.json_group_object(analyses.c.name, analyses.c.basis)).where(ANALYSED).scalar_subquery()
    query = select(clips.c.id, clips.c.claimed_language, bases)
    rows = db.execute(query.where(clips.c.sha256.is_not(None), ~clips.c.cleaned, among(clip_ids))).all()
    parsed = cache(json.loads)  # nearly all clips have the same
    return {clip_id: Coverage(language, parsed(done)) for clip_id, language, done in rows}


def with_audio(db: Connection, clip_ids: Iterable[str]) -> dict[str, Clip]:
    return {clip.id: clip for clip in read_clips(db, among(clip_ids), clips.c.sha256.is_not(None))}


def has_audio(db: Connection, clip_id: str, sha256: str | None) -> bool:
    return db.scalar(select(clips.c.id).filter_by(id=clip_id, sha256=sha256)) is not None


def analyses_of(db: Connection, clip_id: str) -> list[StoredAnalysis]:
    query = select(*analyses.c[StoredAnalysis._fields]).join(clips, ANALYSED).where(clips.c.id == clip_id)
    return [StoredAnalysis(*row) for row in db.execute(query)]


def save_analysis(db: Connection, clip: Clip, analysis: StoredAnalysis) -> None:
    db.execute(delete(analyses).filter_by(clip_id=clip.id, name=analysis.name))
    db.execute(insert(analyses).values(clip_id=clip.id, audio_sha256=clip.sha256, **analysis._asdict()))


def screening_of(db: Connection, clip_id: str) -> tuple[Clip, StoredScreening] | None:
    query = select(*screenings.c[StoredScreening._fields]).join(clips, OF_PRESENT_AUDIO).where(clips.c.id == clip_id)
    row = db.execute(query).first()
    return (with_audio(db, [clip_id])[clip_id], StoredScreening(*row)) if row else None


def pinned_clips(db: Connection) -> set[str]:
    return set(db.scalars(select(clips.c.id).join(screenings, OF_PRESENT_AUDIO).where(screenings.c.pinned)))


def save_screening(db: Connection, clip: Clip, screening: StoredScreening) -> None:
    db.execute(delete(screenings).filter_by(clip_id=clip.id))
    db.execute(insert(screenings).values(clip_id=clip.id, audio_sha256=clip.sha256, **screening._asdict()))


def screened_clips(db: Connection, clip_ids: Iterable[str] | None = None) -> list[ScreenedClip]:
    columns = clips.c.id, sources.c.name, clips.c.language, screenings.c.measurements
    query = select(*columns).select_from(clips.join(sources).join(screenings, OF_PRESENT_AUDIO)).where(among(clip_ids))
    return sorted(map(ScreenedClip._make, db.execute(query)), key=lambda clip: (clip.language, clip.name, clip.id))
