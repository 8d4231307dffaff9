"""Link a clip to those that hold the same recording."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from curator.audio.fingerprint import MIN_VOTES, Fingerprint, likely_offsets, overlaps
from curator.catalog import copies, screenings
from curator.project import ProjectFolder
from curator.rules.spans import RATE, Span, intersect, total_samples
from curator.screening.analyses.whisper import Timeline
from curator.screening.results import Screening

SHARED_SPEECH_SECONDS = 15  # longer than a greeting that opens every video
MOSTLY = 0.8
LANDMARKS_A_TRANSACTION = 2000  # ten minutes of sound; a verdict may be waiting for the catalog


class Screened(NamedTuple):
    clip_id: str
    timeline: Timeline | Screening
    fingerprint: bytes


def link(project: ProjectFolder, clip: Screened, sha256: str) -> None:
    """Record the clip's copies among the indexed clips, and add it to the index. No transaction spans a comparison."""
    hashes, frames = Fingerprint.parse(clip.fingerprint).first_landmarks()
    landmarks = list(zip(hashes.tolist(), frames.tolist(), strict=True))
    batches = [landmarks[at : at + LANDMARKS_A_TRANSACTION] for at in range(0, len(landmarks), LANDMARKS_A_TRANSACTION)]
    found = {
        # In order of id, so that the result does not depend on which was screened first.
        other.clip_id: shared_stretches(*sorted([clip, other], key=lambda each: each.clip_id))
        for other in _candidates(project, batches)
        if other.clip_id != clip.clip_id
    }
    with project.writing() as db:
        if not screenings.has_audio(db, clip.clip_id, sha256):  # it was withdrawn meanwhile
            return
        copies.forget_fingerprint(db, clip.clip_id)
        copies.save_copies(db, [copy for other in screenings.with_audio(db, found) for copy in found[other]])
        number = copies.save_fingerprint(db, clip.clip_id, clip.fingerprint)
    for batch in batches:
        with project.writing() as db:
            if screenings.has_audio(db, clip.clip_id, sha256):
                copies.save_landmarks(db, number, batch)


def _candidates(project: ProjectFolder, batches: list[list[tuple[int, int]]]) -> Iterator[Screened]:
    offsets = defaultdict(list)
    for first_frames in map(dict, batches):
        with project.reading() as db:
            matches = copies.landmarks_with(db, list(first_frames))
        for mark, fingerprint_id, frame in matches:
            offsets[fingerprint_id].append(frame - first_frames[mark])
    for fingerprint_id, votes in offsets.items():
        if len(votes) >= MIN_VOTES and likely_offsets(np.array(votes)):
            with project.reading() as db:
                other = copies.fingerprinted_clip(db, fingerprint_id)
            if other:
                yield Screened(other[0], Screening.model_validate_json(other[2]), other[1])


def shared_stretches(first: Screened, second: Screened) -> list[copies.Copy]:
    """Return what two clips share, if that includes speech or is most of one of them.

    A jingle or a backing track that two people both use is neither.
    """
    found = overlaps(first.fingerprint, second.fingerprint)
    here = [(start, end) for start, end, _ in found]
    there = [(start + offset, end + offset) for start, end, offset in found]
    sides = (here, first.timeline), (there, second.timeline)
    speech = min(total_samples(intersect(shared, _speech(measured))) for shared, measured in sides)
    if speech >= SHARED_SPEECH_SECONDS * RATE or any(_is_most(*side) for side in sides):
        return [copies.Copy(first.clip_id, second.clip_id, *overlap) for overlap in found]
    return []


def _is_most(shared: list[Span], measured: Timeline | Screening) -> bool:
    """Say whether the stretches hold most of a clip, and most of whatever speech it has."""
    speech = _speech(measured)
    most_of_speech = total_samples(intersect(shared, speech)) >= MOSTLY * total_samples(speech)
    return most_of_speech and total_samples(shared) >= MOSTLY * measured.seconds * RATE


def _speech(measured: Timeline | Screening) -> list[Span]:
    spoken = (span for span in measured.spans if span.label in ("whisper", "voiced"))
    return [(round(span.start * RATE), round(span.end * RATE)) for span in spoken]
