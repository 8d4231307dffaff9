"""A sound device that the test turns by hand, and clips with measurements that the test lays down."""

import numpy as np
from sqlalchemy import select

from curator.audio.playback import Player
from curator.catalog import clips
from curator.catalog.schema.review import verdicts
from curator.catalog.states import verdict_of_row
from curator.project import ProjectFolder
from curator.review.project_assignment import ProjectAssignment
from curator.review.session import ReviewSession
from curator.rules.spans import RATE
from curator.screening.results import Flag, LabelledSpan, Screening
from tests.support import put_clip, put_screening


class HandDevice:
    """Asks for samples as miniaudio's device does, but only when told to."""

    backend = "by hand"
    running = False

    def start(self, feed):
        self.feed, self.running = feed, True

    def close(self):
        self.running = False

    def pull(self, seconds):
        frames = round(seconds * RATE)
        periods = [min(480, frames - done) for done in range(0, frames, 480)]
        return np.frombuffer(b"".join(self.feed.send(period) for period in periods), np.int16)


def connected_player():
    device = HandDevice()
    player = Player(lambda: device)
    player.connect()
    return player, device


def sit(root, auditor, assisted=True, language=None):
    """Begin a session, on a clock that stands still."""
    player, device = connected_player()
    session = ReviewSession(
        ProjectAssignment(ProjectFolder(root), auditor, language), player, assisted, clock=lambda: 0
    )
    session.advance()
    return session, device


def measured(seconds, spans=(), flags=()):
    """Spans are (start, end, label), and flags (start, end, kind, strength)."""
    return Screening(
        seconds=seconds,
        whisper_seconds=sum(end - start for start, end, label in spans if label == "whisper"),
        spans=[LabelledSpan(start=start, end=end, label=label) for start, end, label in spans],
        flags=[
            Flag(start=start, end=end, kind=kind, strength=strength, listen_at=(start + end) / 2)
            for start, end, kind, strength in flags
        ],
    )


def screened_clip(root, name, spans=((0, 3, "whisper"),), flags=(), **details):
    clip_id = put_clip(root, name, **{"person": name} | details)
    put_screening(root, clip_id, measured(clip_row(root, clip_id).seconds, spans, flags))
    return clip_id


def clip_row(root, clip_id):
    with ProjectFolder(root).reading() as db:
        return clips.get_clip(db, clip_id)


def stored_verdicts(root):
    with ProjectFolder(root).reading() as db:
        return [verdict_of_row(row) for row in db.execute(select(verdicts).order_by(verdicts.c.id))]
