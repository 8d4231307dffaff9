"""Small releases of generated audio, and the runner that scores them."""

import hashlib
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from scipy.io import wavfile

from baseline.plan import Settings
from baseline.run import run

RATE = 16_000
SEVEN = ("en", "es", "fr", "it", "ja", "ko", "zh")
TINY = "openai/whisper-tiny"


def voice(name, seconds, tone=0, hum=0):
    """Bursts of noise in a colour of their own. A tone sounds within the bursts, a hum all the time."""
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    time = np.arange(round(seconds * RATE)) / RATE
    bursts = np.sin(2 * np.pi * (rng.uniform(2.5, 3.5) * time + rng.uniform())) > -0.3
    sound = np.convolve(rng.standard_normal(len(time)), [1, rng.uniform(-0.4, 0.4)], "same")
    sound = (sound + 2 * np.sin(2 * np.pi * tone * time)) * bursts
    room = 0.02 * (rng.standard_normal(len(time)) + np.sin(2 * np.pi * hum * time))
    return ((sound + room) * rng.uniform(1000, 2000)).astype(np.int16)


def make_release(folder, languages=SEVEN[:3], splits=("train", "train", "dev", "test", "test"), seconds=6, **planted):
    """One WAV a person. `tones=True` plants a tone in each language, and `hum="fr"` a hum in one."""
    folder.mkdir(parents=True)
    (folder / "release.json").write_text('{"format": 1, "version": "1.0"}')
    rows = []
    for place, language in enumerate(languages):
        for number, split in enumerate(splits):
            name = f"{language}-{number}"
            tone = 400 * 1.5**place if planted.get("tones") else 0
            row = {"path": f"{split}/{name}.wav", "clip": name, "language": language, "person": f"p-{name}"}
            row |= {"split": split, "start": 0, "seconds": seconds, "whisper": [[0, seconds]]}
            rows.append(put_audio(folder, row, voice(name, seconds, tone, 120 * (planted.get("hum") == language))))
    write_manifest(folder, rows)
    return folder


def cut_up(folder, *seconds):
    """Turn each clip into WAVs of these lengths, as cuts do."""
    rows, edges = [], np.cumsum([0, *seconds])
    for row in read_manifest(folder):
        samples = wavfile.read(folder / row["path"])[1]
        for start, end in pairwise(edges.tolist()):
            piece = {"path": row["path"].replace(".wav", f"-{start:05.2f}.wav"), "start": start, "seconds": end - start}
            rows.append(put_audio(folder, row | piece, samples[round(start * RATE) : round(end * RATE)]))
    write_manifest(folder, rows)
    return folder


def put_audio(folder, row, samples):
    path = folder / row["path"]
    path.parent.mkdir(exist_ok=True)
    wavfile.write(path, RATE, samples)
    return row | {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()}


def read_manifest(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text().splitlines()]


def write_manifest(folder, rows):
    (folder / "manifest.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def run_here(folder, cache=None, **settings):
    """Run in this process, which spares each test the import of PyTorch."""
    defaults = {"models": ("cnn",), "features": ("mfcc",), "seconds": (0.5,), "epochs": 2}
    with ThreadPoolExecutor(1) as executor:
        return run(folder, Settings(**defaults | settings), executor, cache or folder.parent / "cache")
