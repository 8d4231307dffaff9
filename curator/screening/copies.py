"""Link a clip to those that hold the same recording."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from curator.audio.fingerprint import MIN_VOTES, Fingerprint, likely_offsets, overlaps
from curator.catalog import copies
from curator.rules.spans import RATE, Span, intersect, total_samples
from curator.screening.measurements import DETECTOR_VERSION, Measurements

SHARED_SPEECH_SECONDS = 15  # longer than a greeting that opens every video
MOSTLY = 0.8


class Screened(NamedTuple):
    clip_id: str
    measurements: Measurements
    fingerprint: bytes


def link(db: Connection, clip: Screened) -> None:
    """Record the clip's copies among the indexed clips, and add it to the index."""
    copies.forget_fingerprint(db, clip.clip_id)
    hashes, frames = Fingerprint.parse(clip.fingerprint).first_landmarks()
    first_frames = dict(zip(hashes.tolist(), frames.tolist(), strict=True))
    for other in _candidates(db, first_frames):
        # In order of id, so that the result does not depend on which was screened first.
        copies.save_copies(db, shared_stretches(*sorted([clip, other], key=lambda each: each.clip_id)))
    copies.index_fingerprint(db, clip.clip_id, clip.fingerprint, first_frames.items())


def _candidates(db: Connection, first_frames: dict[int, int]) -> Iterator[Screened]:
    offsets = defaultdict(list)
    for mark, fingerprint_id, frame in copies.landmarks_with(db, list(first_frames)):
        offsets[fingerprint_id].append(frame - first_frames[mark])
    for fingerprint_id, votes in offsets.items():
        likely = len(votes) >= MIN_VOTES and likely_offsets(np.array(votes))
        if likely and (row := copies.fingerprinted_clip(db, fingerprint_id, DETECTOR_VERSION)):
            yield Screened(row.id, Measurements.model_validate_json(row.measurements), row.packed)


def shared_stretches(first: Screened, second: Screened) -> list[copies.Copy]:
    """Return what two clips share, if that includes speech or is most of one of them.

    A jingle or a backing track that two people both use is neither.
    """
    found = overlaps(first.fingerprint, second.fingerprint)
    here = [(start, end) for start, end, _ in found]
    there = [(start + offset, end + offset) for start, end, offset in found]
    sides = (here, first.measurements), (there, second.measurements)
    speech = min(total_samples(intersect(shared, _speech(measured))) for shared, measured in sides)
    if speech >= SHARED_SPEECH_SECONDS * RATE or any(_is_most(*side) for side in sides):
        return [copies.Copy(first.clip_id, second.clip_id, *overlap) for overlap in found]
    return []


def _is_most(shared: list[Span], measured: Measurements) -> bool:
    """Say whether the stretches hold most of a clip, and most of whatever speech it has."""
    speech = _speech(measured)
    most_of_speech = total_samples(intersect(shared, speech)) >= MOSTLY * total_samples(speech)
    return most_of_speech and total_samples(shared) >= MOSTLY * measured.seconds * RATE


def _speech(measured: Measurements) -> list[Span]:
    spoken = (span for span in measured.spans if span.label in ("whisper", "voiced"))
    return [(round(span.start * RATE), round(span.end * RATE)) for span in spoken]
