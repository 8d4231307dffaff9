"""Short source files for the intake tests, made with real ffmpeg from generated sound."""

import subprocess
import wave

import numpy as np

from curator.audio import wav
from curator.catalog.clips import read_clips
from curator.project import ProjectFolder
from tests.support import noise

STATED = ("--language", "fr", "--license", "CC BY 4.0", "--person", "Ana")


def stated(*options):
    """These options, and those of STATED that they leave out."""
    pairs = zip(STATED[::2], STATED[1::2], strict=True)
    return [*(word for pair in pairs if pair[0] not in options for word in pair), *options]


def write_wav(path, *channels, rate=16_000):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as writer:
        writer.setparams((len(channels), 2, rate, 0, "NONE", ""))
        writer.writeframes(np.stack(channels, axis=1).astype("<i2").tobytes())
    return path


def recording(path, seconds=3, seed=None):
    """A WAV in the project's own format, which is added without starting ffmpeg."""
    return write_wav(path, noise(seconds, seed or path.name))


def speechlike(path, seconds=20):
    """Noise whose colour changes with each syllable, as a fingerprint needs."""
    syllables = np.fft.rfft(noise(seconds, path.name).reshape(-1, 3_200))
    gains = np.random.default_rng(list(path.name.encode())).uniform(0, 1, (len(syllables), 41)) ** 3
    shaped = np.fft.irfft(syllables * np.repeat(gains, 40, axis=1)[:, :1_601]) * np.hanning(3_200)
    return write_wav(path, 3 * shaped.ravel())


def encode(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)
    return arguments[-1]


def cut(path, share=0.7):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


def stored_clips(root):
    with ProjectFolder(root).reading() as db:
        return {clip.name: clip for clip in sorted(read_clips(db), key=lambda clip: clip.source_id)}


def stored_sound(root, clip):
    return wav.read_span(root / "audio" / f"{clip.id}.wav", 0, clip.samples).astype(float)


def audio_folder(root):
    return {path.name: path.read_bytes() if path.is_file() else None for path in (root / "audio").iterdir()}
