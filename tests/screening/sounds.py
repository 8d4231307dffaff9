"""Generated recordings. The whisper is simulated from eSpeak NG's speech."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from curator.audio import wav
from curator.audio.decode import decode_blocks
from curator.rules.spans import RATE
from training import music, signals

WORDS = """close your eyes and listen to the quiet evening while we slowly count every little star above this
sleepy harbour where yellow boats are rocking under paper lanterns because tomorrow brings another gentle morning"""


@cache
def _spoken(seed):
    rng = np.random.default_rng(seed)
    text = ", ".join(" ".join(rng.choice(WORDS.split(), 8)) for _ in range(24))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spoken.wav")
        subprocess.run(
            ["espeak-ng", "-v", f"en-us+f{seed % 4 + 1}", "-s", str(150 + seed), "-w", path, text], check=True
        )
        return np.concatenate(list(decode_blocks(path)))


def voiced(seconds, seed=0):
    return signals.unit(_spoken(seed)[: seconds * RATE])


@cache
def _whispered(seed):
    """Keep each frame's broad spectrum, less its bass, and fill it with noise."""
    spectrum = np.abs(signals.analyse(voiced(60, seed)))
    broad = np.stack([np.roll(spectrum, shift, axis=1) for shift in range(-4, 5)]).mean(axis=0)
    return signals.shaped_noise(np.random.default_rng(seed), broad * signals.gain(signals.high_pass(900, 2)))


def whisper(seconds, seed=0):
    return signals.unit(_whispered(seed)[: seconds * RATE])


@cache
def tune(seconds):
    return signals.unit(music.compose(np.random.default_rng(3), seconds * RATE))


def hiss(seconds, seed=0):
    return signals.hiss(np.random.default_rng(seed), seconds * RATE)


def pcm(samples, decibels=-30):
    return (samples * 10 ** (decibels / 20) * wav.FULL_SCALE).round().clip(-32768, 32767).astype(np.int16)


def saved(path, samples, decibels=-30):
    wav.write_blocks(path, [pcm(samples, decibels)])
    return path


def reupload(source, destination, start=3.37, change="anull"):
    """Trim it, turn it down, put it through a filter and encode it again."""
    options = ["-af", f"volume=-9dB,{change},aresample=16000", "-c:a", "aac", "-aac_coder", "fast", "-b:a", "48k"]
    subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-ss", str(start), "-i", source, *options, destination], check=True
    )
    return destination


def faster(samples, speed):
    """Play it at another speed, and so at another pitch."""
    return np.fft.irfft(np.fft.rfft(samples), round(len(samples) / speed)) / speed
