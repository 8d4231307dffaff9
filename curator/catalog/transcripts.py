"""Store and read machine transcripts. One counts only for the audio and the language that it was made in."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import Connection, insert, select

from curator.catalog.schema.transcripts import transcripts
from curator.rules.records import Clip, Transcript
from curator.rules.spans import Span


def transcripts_of(db: Connection, clip: Clip) -> dict[Span, Transcript]:
    query = select(*transcripts.c[Transcript.__match_args__])
    query = query.filter_by(clip_id=clip.id, audio_sha256=clip.sha256, language=clip.language)
    return {(row.start, row.end): Transcript(*row) for row in db.execute(query)}


def save_transcripts(db: Connection, clip: Clip, new: Iterable[Transcript], model_source: str) -> None:
    """Store them in place of any earlier ones of the same spans."""
    made_from = {"clip_id": clip.id, "audio_sha256": clip.sha256, "model_source": model_source}
    db.execute(insert(transcripts).prefix_with("OR REPLACE"), [asdict(each) | made_from for each in new])


def last_model_source(db: Connection) -> str | None:
    return db.scalar(select(transcripts.c.model_source).order_by(transcripts.c.id.desc()).limit(1))
