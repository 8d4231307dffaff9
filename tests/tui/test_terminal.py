"""The installed command in a real pseudo-terminal, sounding through a real PulseAudio server."""

import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np
import pytest

from curator.rules import spans
from curator.rules.spans import RATE
from tests.review.fakes import clip_row, screened_clip, stored_verdicts
from tests.support import CURATOR, edit_settings, put_clip

pty = pytest.importorskip("pty")

PATIENCE_SECONDS = 120


@pytest.fixture(scope="module")
def sound_server():
    """Give the environment in which programs play into a null sink, and never on the tester's own speakers."""
    if not (sys.platform == "linux" and shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("this needs pulseaudio and parec, on Linux")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # a socket's path must be short
        environment = os.environ | {"HOME": folder, "XDG_RUNTIME_DIR": folder, "PULSE_SERVER": f"unix:{folder}/sound"}
        modules = [
            f"module-null-sink sink_name=out rate={RATE} channels=1 norewinds=1",
            f"module-native-protocol-unix socket={folder}/sound auth-anonymous=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
            try:
                while subprocess.run(["pactl", "info"], env=environment, capture_output=True).returncode:
                    assert server.poll() is None
                    time.sleep(0.05)
                yield {name: environment[name] for name in ("XDG_RUNTIME_DIR", "PULSE_SERVER")}
            finally:
                server.kill()


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.written, self._read_to = descriptor, "", 0

    def expect(self, pattern):
        """Wait until this is written, after what was last expected."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.compile(pattern).search(self.written, self._read_to)):
            assert select.select([self.descriptor], [], [], max(deadline - time.monotonic(), 0))[0], self.written[
                -2000:
            ]
            text = os.read(self.descriptor, 1 << 20).decode(errors="replace")
            self.written += re.sub(r"\x1b\[[0-9;]*m", "", text)
        self._read_to = found.end()
        return found

    def press(self, keys):
        os.write(self.descriptor, keys.encode())

    def approve_and_quit(self):
        self.expect(r"heard 0:0[1-9]")
        self.press("v")
        self.expect("Nothing more waits")
        self.press("q")
        self.expect("Next:")


@contextmanager
def running(folder, sound_server, *arguments):
    descriptor, child = pty.openpty()
    environment = os.environ | sound_server | {"COLUMNS": "100", "LINES": "24"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], child)
    with subprocess.Popen([*CURATOR, *arguments], cwd=folder, env=environment, **streams) as process:
        os.close(child)
        try:
            yield Terminal(descriptor)
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
            os.close(descriptor)


def places_in(source, recorded, piece=RATE // 20):
    """Return where in the source each loud piece of the recording comes from, or None where it is from nowhere."""
    spectrum, found = np.fft.rfft(source), []
    for sound in recorded[: len(recorded) // piece * piece].reshape(-1, piece)[::6]:
        if np.abs(sound).reshape(10, -1).mean(axis=1).min() > 50:
            at = int(np.fft.irfft(spectrum * np.fft.rfft(sound, len(source)).conj()).argmax())
            found.append(at if np.corrcoef(sound, np.resize(source[at : at + piece], piece))[0, 1] > 0.9 else None)
    return found


def test_the_sound_server_gets_the_excerpt_that_the_screen_names(root, sound_server, tmp_path):
    source = (np.random.default_rng(0).standard_normal(128 * RATE) * 1000).astype(np.int16)
    screened_clip(root, "a.wav", cuts=[(0, 20, "music"), (60, 80, "voiced")], samples=source)
    record = ["parec", "-d", "out.monitor", "--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=30"]
    with running(root, sound_server, "review", "--as", "ana") as terminal:
        terminal.expect("excerpt 1 of")
        terminal.press(" .. ")
        minutes, seconds = terminal.expect(r"Paused +(\d):(\d\d) / 2:08  excerpt 3 of").groups()
        time.sleep(0.5)  # the device's buffer empties
        with subprocess.Popen(record, env=os.environ | sound_server, stdout=subprocess.PIPE) as recorder:
            recorded = recorder.stdout.read(2)
            terminal.press(" ")
            terminal.expect(r"heard 0:0[3-9]")
            terminal.press(" ")
            terminal.expect("Paused")
            recorder.terminate()
            recorded += recorder.stdout.read()
        terminal.press("v")
        terminal.expect("Nothing more waits")
        terminal.press("q")
        terminal.expect("Next:")
    named = (60 * int(minutes) + int(seconds)) * RATE
    found = places_in(source, np.frombuffer(recorded[: len(recorded) // 2 * 2], np.int16))
    places = [at for at in found if at is not None]
    (verdict,) = stored_verdicts(root)
    (excerpt,) = (span for span in verdict.sampled if span[0] - RATE < named < span[1] - RATE)
    assert len(places) >= max(3, len(found) - 2)  # a busy machine may drop out within a piece
    assert named <= places[0] < places[1] < places[2] < excerpt[1] and places[0] < named + 2 * RATE
    assert all(spans.intersect([(at, at + 1)], verdict.heard) for at in places)


def test_one_auditor_in_the_project_and_one_by_packet_with_no_project(root, cli, sound_server, tmp_path):
    clip = put_clip(root, "a.wav")
    edit_settings(root, "propose_cuts = true", "propose_cuts = false")
    with running(root, sound_server, "review", "--as", "Ana") as terminal:
        terminal.expect("Screening 1 clip")
        terminal.approve_and_quit()
    assert "ALSA" not in terminal.written
    assert list((root / "backups").glob("*.db"))
    cli("packet", "--for", "ben", tmp_path / "ben.zip")
    with running(tmp_path, sound_server, "review", "--as", "Ben", "ben.zip") as terminal:
        terminal.approve_and_quit()
    cli("verdicts", "import", tmp_path / "ben.verdicts.json", "--as", "ben")
    assert clip_row(root, clip).state == "accepted"


def test_without_a_terminal_it_names_the_other_way(root, cli):
    assert "No clip waits for ana" in cli("review", "--as", "ana").err
    screened_clip(root, "a.wav")
    assert "verdicts import" in cli("review", "--as", "ana", status=1).err
