"""After a change that is meant, run `pytest tests/tui/test_snapshots.py --snapshot-update` and look at the pictures."""

import numpy as np
import pytest

from curator.rules.spans import RATE
from tests.review.fakes import screened_clip
from tests.support import judge
from tests.tui.driver import User, adjudication_app, review_app

SMALL, LARGE = (80, 24), (160, 48)
REVIEWING = ["u", 7, "]", "]", "t", "]", "e", "<", "3"]
SCREENS = {
    "review": (SMALL, REVIEWING),
    "review-large": (LARGE, REVIEWING),
    "unassisted": (SMALL, [2]),
    "help": (SMALL, ["?"]),
    "cut": (SMALL, ["f", "x"]),
    "jump": (SMALL, ["j"]),
    "language": (SMALL, ["l", *"port"]),
    "adjudication": (SMALL, [2]),
    "no_colour": (SMALL, [7, "m", "right", "3"]),
}


@pytest.fixture
def clips(root):
    """Steady tones, whose spectrogram makes a small picture that rounding does not change."""
    time = np.arange(150 * RATE)
    spans = [(0, 40, "whisper"), (40, 52, "voiced"), (58, 120, "whisper"), (130, 150, "whisper")]
    cuts = [(0, 6, "music"), (40, 58, "voiced"), (120, 130, "no_speech")]
    titles = {
        500: "[ASMR] 囁き Reading you to sleep [no talking] with rain, pages and a very long title",
        1000: "Lecture chuchotée",
    }
    period = np.round(2000 * np.sin(np.arange(32) * np.pi / 16)).astype(np.int16)  # of 500 Hz
    clips = []
    for pitch, title in titles.items():
        tones = period[time * np.where(time // RATE % 4 < 2, pitch // 500, 6) % 32] * (time // RATE % 8 < 7)
        details = {"title": title, "creator": "Quiet Hours", "declared_language": "ja", "samples": tones}
        clips.append(
            screened_clip(root, f"{pitch}.webm", spans, [(100, 118, "noise", 0.9)], cuts, heard="fr", **details)
        )
    return clips


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, monkeypatch, root, clips, name):
    size, steps = SCREENS[name]
    if name == "no_colour":
        monkeypatch.setenv("NO_COLOR", "1")
    if name == "adjudication":
        listened = {"heard": ((0, 61 * RATE),), "seconds_taken": 70}
        judge(root, clips[0], "ana", excluded=((100 * RATE, 118 * RATE),), **listened)
        judge(root, clips[0], "ben", "invalid", failed=("clean",), note="a piano comes in", **listened)
        app, device = adjudication_app(root, "ben")
    else:
        app, device = review_app(root, assisted=name != "unassisted")

    async def act(pilot):
        user = User(pilot, device)
        for step in steps:
            await (user.press(step) if isinstance(step, str) else user.listen(step))

    assert snap_compare(app, terminal_size=size, run_before=act)
