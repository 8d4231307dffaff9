"""Sentences that Whisper can understand: eSpeak NG's speech, as simulated whisper."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from curator.audio.decode import decode_blocks
from training import signals, voices

SHARED_AUDIO = Path(__file__).resolve().parents[3] / "shared/audio"
needs_recordings = pytest.mark.skipif(not SHARED_AUDIO.is_dir(), reason="the real recordings are not here")

ENGLISH = (
    "Good evening and welcome back to my channel. Today we are going to read a story about a little house in the woods."
)
MORE_ENGLISH = "Please close your eyes and take a deep breath. I hope that you have had a very good day at work."


@cache
def whispered(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spoken.wav")
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "145", "-w", path, text], check=True)
        spoken = np.concatenate(list(decode_blocks(path)))
    return signals.unit(voices.whisper(np.random.default_rng(1), signals.unit(spoken))[0])
