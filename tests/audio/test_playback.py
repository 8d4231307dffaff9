import subprocess
import sys
import threading

import miniaudio
import pytest

from curator.audio import playback, wav
from curator.audio.excerpts import Recording
from curator.audio.playback import Player, Run
from curator.errors import CuratorError
from curator.rules.spans import RATE
from tests.review.fakes import connected_player
from tests.support import noise


@pytest.fixture
def recording(tmp_path):
    return Recording(tmp_path / "clip.wav", wav.write_blocks(tmp_path / "clip.wav", [noise(6, 1)]))


def test_only_what_the_device_took_counts_as_heard(recording):
    player, device = connected_player()
    assert not device.pull(0.1).any()
    player.run = run = Run(recording, [(4 * RATE, 5 * RATE), (0, 2 * RATE)], 0)
    device.pull(1.1)
    assert run.heard == [(4 * RATE, 5 * RATE)]
    device.pull(0.65)
    assert run.heard == [(4 * RATE, 5 * RATE), (0, RATE // 2)]
    assert len(device.pull(3)) == 3 * RATE
    assert run.ended
    assert run.place == (1, 2 * RATE)


def test_a_file_that_goes_away_ends_the_run_and_not_the_device(recording):
    player, device = connected_player()
    player.run = run = Run(recording, [(0, 6 * RATE)], 0)
    device.pull(0.5)
    recording.path.unlink()
    assert not device.pull(2)[RATE:].any()
    assert "can't be read" in run.fault.message
    assert run.heard == [(0, RATE)]


def test_miniaudio_plays_a_run_to_its_end(recording, monkeypatch):
    real, ended = miniaudio.PlaybackDevice, threading.Event()
    monkeypatch.setattr(
        miniaudio, "PlaybackDevice", lambda **given: real(**given | {"backends": [miniaudio.Backend.NULL]})
    )

    class Watched(Run):
        def take(self, wanted_bytes):
            sound = super().take(wanted_bytes)
            if self.ended:
                ended.set()
            return sound

    player = Player()
    player.connect()
    player.run = Watched(recording, [(0, RATE // 5)], 0)
    assert ended.wait(60)
    assert player.fault is None
    player.close()
    assert player.run.heard == [(0, RATE // 5)]


@pytest.mark.parametrize(("over_ssh", "remedy"), [(False, "headphones"), (True, "packet")])
def test_no_device_comes_with_its_remedy(monkeypatch, over_ssh, remedy):
    def refuse(backends, **_):
        assert miniaudio.Backend.NULL not in backends
        raise miniaudio.MiniaudioError("cannot init context")

    monkeypatch.setattr(miniaudio, "PlaybackDevice", refuse)
    monkeypatch.setenv("SSH_CONNECTION", "set")
    if not over_ssh:
        monkeypatch.delenv("SSH_CONNECTION")
    with pytest.raises(CuratorError, match=f"no sound device.*{remedy}"):
        playback.check_sound()


def test_what_c_libraries_write_is_hidden_and_pythons_is_not():
    script = """
import os, sys
from curator.audio.playback import native_messages_hidden
with native_messages_hidden():
    os.write(2, b"ALSA ")
    sys.__stderr__.write("screen ")
    sys.stderr.write("note ")
os.write(2, b"after")
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b"screen note after"
