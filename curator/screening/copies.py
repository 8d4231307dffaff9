"""Read which clips hold the same recording."""

from collections.abc import Sequence
from functools import cache

from curator.catalog import Transaction, copies, screenings
from curator.rules.copies import Overlap, Speech, implied
from curator.rules.spans import RATE
from curator.screening.results import LabelledSpan, Screening


def read_overlaps(db: Transaction) -> list[Overlap]:
    """Return each stretch that two copies share, once, from the clip with the lower id."""

    @cache
    def speech_of(clip_id: str) -> Speech:
        found = screenings.screened_clips(db, [clip_id])
        return stored_speech(found[0].measurements) if found else Speech(0)

    stored = copies.stored_overlaps(db)
    return sorted([*stored, *implied(stored, speech_of)])


def stored_speech(measurements: str) -> Speech:
    screening = Screening.model_validate_json(measurements)
    return speech_in(screening.spans, screening.seconds)


def speech_in(timeline: Sequence[LabelledSpan], seconds: float) -> Speech:
    whisper, voiced = ([each.span for each in timeline if each.label == label] for label in ("whisper", "voiced"))
    return Speech(round(seconds * RATE), whisper, voiced)
