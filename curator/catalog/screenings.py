"""Store and read machine measurements. One counts only for the audio that it was made from."""

from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from curator.catalog.schema.corpus import clips, sources
from curator.catalog.schema.screening import screenings

OF_PRESENT_AUDIO = (screenings.c.clip_id == clips.c.id) & (screenings.c.audio_sha256 == clips.c.sha256)


def unscreened(db: Connection, version: int) -> list[Row[Any]]:
    """Return the `id`, `name`, `sha256` and `samples` of each clip with audio that this version has not measured."""
    measured = select(screenings.c.clip_id).where(OF_PRESENT_AUDIO, screenings.c.version == version).exists()
    wanted = select(clips.c.id, sources.c.name, clips.c.sha256, clips.c.samples).join_from(clips, sources)
    return list(db.execute(wanted.where(clips.c.sha256.is_not(None), ~clips.c.cleaned, ~measured)))


def has_audio(db: Connection, clip_id: str, sha256: str) -> bool:
    return db.execute(select(clips.c.sha256).where(clips.c.id == clip_id)).scalar() == sha256


def save_screening(
    db: Connection, clip_id: str, audio_sha256: str, version: int, whisper_seconds: float, measurements: str
) -> None:
    db.execute(delete(screenings).where(screenings.c.clip_id == clip_id))
    row = {"audio_sha256": audio_sha256, "version": version, "whisper_seconds": whisper_seconds}
    db.execute(insert(screenings).values(clip_id=clip_id, measurements=measurements, **row))


def measurements_json(db: Connection, clip_id: str) -> str | None:
    return db.execute(select(screenings.c.measurements).where(OF_PRESENT_AUDIO, clips.c.id == clip_id)).scalar()


def screened_clips(db: Connection) -> list[Row[Any]]:
    """Return the `id`, `name`, `language` and `measurements` of each screened clip."""
    columns = clips.c.id, sources.c.name, clips.c.language, screenings.c.measurements
    joined = clips.join(sources).join(screenings, OF_PRESENT_AUDIO)
    return list(db.execute(select(*columns).select_from(joined).order_by(clips.c.language, sources.c.name, clips.c.id)))
