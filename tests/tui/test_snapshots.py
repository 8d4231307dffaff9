"""After a change that is meant, run `pytest tests/tui/test_snapshots.py --snapshot-update` and look at the pictures."""

import numpy as np
import pytest

from curator.rules.spans import RATE
from tests.review.fakes import screened_clip
from tests.support import judge
from tests.tui.driver import User, adjudication_app, review_app

SCREENS = {
    "review": ["u", 7, "m", "right", "right", "x", "3", "."],
    "unassisted": [2],
    "help": ["?"],
    "note": ["n", *"a door at 1:20"],
    "language": ["l"],
    "revisit": ["u", "3", "i", "r"],
    "finished": ["u", "v"],
    "adjudication": [2],
    "no_colour": [7, "m", "right", "3"],
}


@pytest.fixture
def clips(root):
    """Steady tones, whose spectrogram makes a small picture that rounding does not change."""
    time = np.arange(150 * RATE)
    spans = [(0, 40, "whisper"), (40, 52, "voiced"), (58, 120, "whisper"), (130, 150, "whisper")]
    titles = {
        500: "[ASMR] 囁き Reading you to sleep [no talking] with rain, pages and a very long title",
        1000: "Lecture chuchotée",
    }
    period = np.round(2000 * np.sin(np.arange(32) * np.pi / 16)).astype(np.int16)  # of 500 Hz
    clips = []
    for pitch, title in titles.items():
        tones = period[time * np.where(time // RATE % 4 < 2, pitch // 500, 6) % 32] * (time // RATE % 8 < 7)
        details = {"title": title, "creator": "Quiet Hours", "declared_language": "ja", "samples": tones}
        clips.append(screened_clip(root, f"{pitch}.webm", spans, [(100, 118, "music", 0.9)], **details))
    return clips


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, monkeypatch, root, clips, name, size):
    if name == "no_colour":
        monkeypatch.setenv("NO_COLOR", "1")
    if name == "adjudication":
        listened = {"heard": ((0, 61 * RATE),), "seconds_taken": 70}
        judge(root, clips[0], "ana", excluded=((100 * RATE, 118 * RATE),), **listened)
        judge(root, clips[0], "ben", "invalid", failed=("clean",), note="a piano comes in", **listened)
        app, device = adjudication_app(root, "cy")
    else:
        app, device = review_app(root, assisted=name != "unassisted")

    async def act(pilot):
        user = User(pilot, device)
        for step in SCREENS[name]:
            await (user.press(step) if isinstance(step, str) else user.listen(step))

    assert snap_compare(app, terminal_size=size, run_before=act)
