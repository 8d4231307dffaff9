"""Link a clip to those that hold the same recording.

The index holds each sound for only its first few clips. A later copy is compared with those and linked to them, which
implies its links to all the rest. So neither many copies nor one jingle in every clip makes the work grow.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from curator.audio.alignment import Frames, promising
from curator.audio.fingerprint import Fingerprint
from curator.audio.matching import matches
from curator.audio.spectrum import HOP
from curator.catalog import copies, screenings
from curator.project import ProjectFolder
from curator.rules.copies import UNCERTAIN_EDGE, Overlap, Speech, are_copies
from curator.rules.records import Clip
from curator.rules.spans import union
from curator.screening.analyses.whisper import Timeline
from curator.screening.copies import speech_in, stored_speech

HOLDERS = 3  # more than one, since the first may be a poor copy
COMMON = 16  # a landmark that so many clips have is indexed no more, which bounds what a look-up returns
LANDMARKS_A_TRANSACTION = 2000  # a verdict may be waiting for the catalog
LOOKUPS_A_TRANSACTION = 10_000


class _Sound(NamedTuple):
    clip_id: str
    speech: Speech
    fingerprints: Sequence[Fingerprint]


class _Hits(NamedTuple):
    """The indexed landmarks that equal one of ours."""

    hashes: Frames
    numbers: Frames  # of their fingerprints
    here: Frames
    there: Frames


def link(project: ProjectFolder, clip: Clip, timeline: Timeline, fingerprints: Sequence[bytes]) -> None:
    """Record the clip's copies among the indexed clips, and index what is new. No transaction spans a comparison."""
    ours = _Sound(clip.id, speech_in(timeline.spans, timeline.seconds), [*map(Fingerprint.parse, fingerprints)])
    holders = np.zeros(clip.samples // HOP + 1, np.uint8)  # how many indexed clips were found to hold each frame
    found: dict[str, list[Overlap]] = {}
    hits = _look_up(project, ours.fingerprints)
    for number in promising(*hits[1:]):  # oldest first
        theirs = np.flatnonzero(hits.numbers == number)
        wanted = theirs[holders[hits.here[theirs]] < HOLDERS]
        other = len(promising(*(each[wanted] for each in hits[1:]))) and _indexed(project, int(number))
        if not other or other.clip_id == clip.id:
            continue
        # In order of id, so that the result does not depend on which was screened first.
        first, second = sorted([ours, other], key=lambda sound: sound.clip_id)
        shared = [
            Overlap(first.clip_id, second.clip_id, *it) for it in matches(first.fingerprints, second.fingerprints)
        ]
        found[other.clip_id] = shared if shared and are_copies(shared, first.speech, second.speech) else []
        held = (it.here if first is ours else it.there for it in shared)
        for start, end in union((max(0, start - UNCERTAIN_EDGE), end + UNCERTAIN_EDGE) for start, end in held):
            holders[start // HOP : end // HOP] += holders[start // HOP : end // HOP] < HOLDERS
    with project.writing() as db:
        if not screenings.has_audio(db, clip.id, clip.sha256):  # it was withdrawn meanwhile
            return
        if not screenings.screening_of(db, clip.id):  # whatever it is linked to was for other audio
            copies.unlink(db, clip.id)
        still_there = screenings.with_audio(db, found)
        copies.replace_overlaps(db, {(min(clip.id, it), max(clip.id, it)): found[it] for it in still_there})
        own_number = copies.save_fingerprint(db, clip.id, fingerprints[0])
    hashes, frames = ours.fingerprints[0].first_landmarks
    seen, clips_with_it = np.unique(hits.hashes, return_counts=True)
    new = (holders[frames] < HOLDERS) & ~np.isin(hashes, seen[clips_with_it >= COMMON])
    _index(project, clip, own_number, list(zip(hashes[new].tolist(), frames[new].tolist(), strict=True)))


def _look_up(project: ProjectFolder, fingerprints: Sequence[Fingerprint]) -> _Hits:
    hashes, first = np.unique(np.concatenate([each.hashes for each in fingerprints]), return_index=True)
    frames = np.concatenate([each.frames for each in fingerprints])[first]
    found = [np.empty((0, 3), np.int64)]
    for at in range(0, len(hashes), LOOKUPS_A_TRANSACTION):
        with project.reading() as db:
            rows = copies.landmarks_with(db, hashes[at : at + LOOKUPS_A_TRANSACTION].tolist())
        found.append(np.array(rows, np.int64).reshape(-1, 3))
    marks, numbers, there = np.concatenate(found).T
    return _Hits(marks, numbers, frames[np.searchsorted(hashes, marks)].astype(np.int64), there)


def _indexed(project: ProjectFolder, number: int) -> _Sound | None:
    with project.reading() as db:
        other = copies.indexed_clip(db, number)
    return other and _Sound(other.id, stored_speech(other.measurements), [Fingerprint.parse(other.fingerprint)])


def _index(project: ProjectFolder, clip: Clip, number: int, landmarks: Sequence[tuple[int, int]]) -> None:
    took = 0.0
    for at in range(0, len(landmarks), LANDMARKS_A_TRANSACTION):
        time.sleep(took)  # SQLite keeps no queue: another writer gets in only if it finds the catalog free
        with project.writing() as db:
            began = time.monotonic()
            if screenings.has_audio(db, clip.id, clip.sha256):
                copies.save_landmarks(db, number, landmarks[at : at + LANDMARKS_A_TRANSACTION])
        took = time.monotonic() - began
