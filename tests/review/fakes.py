"""A sound device that the test turns by hand, and clips with measurements that the test lays down."""

import numpy as np

from curator.audio.playback import Player
from curator.catalog import clips
from curator.catalog.states import read_arrivals
from curator.project import ProjectFolder
from curator.review import cuts
from curator.review.project_assignment import ProjectAssignment
from curator.review.session import ReviewSession
from curator.rules.spans import RATE, complement, in_seconds
from curator.rules.verdicts import Decision
from curator.screening.results import Cut, Doubt, Flag, LabelledSpan, Screening
from tests.support import noise, put_clip, put_screening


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


def start_review(root, auditor, assisted=True, languages=()):
    """Begin a session, on a clock that stands still."""
    session = ReviewSession(ProjectAssignment(ProjectFolder(root), auditor, languages), assisted, clock=lambda: 0)
    session.advance()
    return session


def approve(session):
    return session.decide(Decision.VALID, even_unheard=True)


def cut_out(session, *stretches):
    session.set_cuts("the cut", cuts.add(session.open.cuts, stretches))


def measured(seconds, spans=(), flags=(), cuts=None, doubts=(), heard_language=None):
    """Spans are (start, end, label), flags and doubts (start, end, kind, strength), and cuts (start, end, reason).

    With no list of cuts there is no proposal.
    """
    kept = complement([(start * RATE, end * RATE) for start, end, _ in cuts or ()], seconds * RATE)
    return Screening(
        seconds=seconds,
        whisper_seconds=sum(end - start for start, end, label in spans if label == "whisper"),
        heard_language=heard_language,
        spans=[LabelledSpan(start=start, end=end, label=label) for start, end, label in spans],
        flags=[
            Flag(start=start, end=end, kind=kind, strength=strength, listen_at=(start + end) / 2)
            for start, end, kind, strength in flags
        ],
        keep=[in_seconds(span) for span in kept],
        cuts=[Cut(start=start, end=end, reason=reason) for start, end, reason in cuts or ()],
        doubts=[Doubt(start=start, end=end, reason=kind, strength=strength) for start, end, kind, strength in doubts],
        proposal_checks=() if cuts is None else ("whisper",),
    )


def screened_clip(root, name, spans=((0, 3, "whisper"),), flags=(), cuts=None, doubts=(), heard=None, **details):
    clip_id = put_clip(root, name, **{"person": name} | details)
    put_screening(root, clip_id, measured(clip_row(root, clip_id).seconds, spans, flags, cuts, doubts, heard))
    return clip_id


UNTIDY_CUTS = [(0, 20, "music"), (20, 30, "voiced"), (70, 90, "second_voice"), (150, 160, "no_speech")]


def untidy_clip(root, name="untidy.wav", **details):
    """200 s, of which the proposal keeps 140."""
    spans = [(0, 20, "music"), (20, 30, "voiced"), (30, 150, "whisper"), (160, 200, "whisper")]
    found = {"cuts": UNTIDY_CUTS, "doubts": [(120, 124, "music", 0.6)], "samples": noise(200, name)}
    return screened_clip(root, name, spans, **found | details)


def clip_row(root, clip_id):
    with ProjectFolder(root).reading() as db:
        return clips.get_clip(db, clip_id)


def stored_verdicts(root):
    with ProjectFolder(root).reading() as db:
        return [arrival.verdict for arrival in read_arrivals(db)]
