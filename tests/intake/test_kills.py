"""`kill -9` and Ctrl-C at random moments, and then a rerun, end where an undisturbed run does."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from tests.intake.recordings import STATED, audio_folder, write_wav
from tests.support import CURATOR, noise

KILLS = int(os.environ.get("CURATOR_TEST_KILLS", 3))  # raise it for a soak run

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def outcome(root):
    with closing(sqlite3.connect(root / "catalog.db")) as db:
        db.execute("UPDATE license_evidence SET checked_at = ''")
        return list(db.iterdump()), audio_folder(root)


def interrupt(root, arguments, stored, delay, how):
    """Start the command, wait until it is at work and has stored this many clips, and stop it a moment later."""
    stale = set(root.glob("audio/.incoming-*"))
    with subprocess.Popen([*CURATOR, "-C", root, *arguments], stderr=subprocess.PIPE, start_new_session=True) as run:
        while run.poll() is None:
            if set(root.glob("audio/.incoming-*")) - stale and len(list(root.glob("audio/c*.wav"))) >= stored:
                time.sleep(delay)
                (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)
                break
            time.sleep(0.005)
        assert b"Traceback" not in run.stderr.read()  # this also waits for the workers, which hold the pipe
    return run.returncode


def check_interruptions(curator, root, arguments, clips):
    pristine = shutil.copytree(root, root.with_name("pristine"))
    curator("-C", root, *arguments, status=1)
    expected, statuses, chance = outcome(root), [], random.Random(0)
    assert len(expected[1]) == clips
    for start in range(0, KILLS, 3):
        disturbed = shutil.copytree(pristine, root.with_name(f"disturbed-{start}"))
        signals = chance.sample([signal.SIGKILL, signal.SIGKILL, signal.SIGINT], 3)
        for stored, how in zip(sorted(chance.sample(range(clips - 3), 3)), signals, strict=True):
            statuses.append(interrupt(disturbed, arguments, stored, chance.uniform(0, 0.08), how))
        curator("-C", disturbed, *arguments, status=None)
        assert outcome(disturbed) == expected
    assert -signal.SIGKILL in statuses


def stereo(path):
    sound = noise(3, path.name)
    return write_wav(path, sound, -sound)


def test_add(curator, root, tmp_path):
    for number in range(8):
        stereo(tmp_path / "in" / f"{number}.wav")
    (tmp_path / "in" / "3-empty.wav").touch()
    check_interruptions(curator, root, ["add", tmp_path / "in", *STATED], 8)


def test_fetch(curator, root, candidate, tmp_path):
    for number in range(8):
        candidate(
            str(number), ["en", "fr"][number % 2], f"channel {number % 3}", audio=stereo(tmp_path / f"{number}.wav")
        )
    candidate("private", fault="private")
    check_interruptions(curator, root, ["fetch"], 8)
