"""Load the openly licensed rows of a manifest, and keep some of them out of training."""

import csv
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import ffmpeg
import numpy as np

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE

Row = dict[str, str]
Bank = dict[str, list[Floats]]

HOLD_OUT_EVERY = {"speech": 8, "sound": 3, "music": 3}
SYNTHETIC_LANGUAGES = ("ko", "en-us", "fr", "es", "it", "cmn", "hi", "de")


def read_manifest(folder: Path) -> list[Row]:
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as manifest:
        return list(csv.DictReader(manifest))


def split(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Return the open rows to learn from and those held out. Real whisper is never among them."""
    learned, held_out = [], []
    for kind, every in HOLD_OUT_EVERY.items():
        usable = sorted((row for row in rows if (row["kind"], row["open"]) == (kind, "yes")), key=lambda r: r["path"])
        held_out += usable[1::every]
        learned += [row for row in usable if row not in held_out]
    return learned, held_out


def decode(path: Path) -> Floats:
    job = ffmpeg.input(str(path.resolve())).output("-", format="f32le", ac=1, ar=RATE).global_args("-nostdin")
    return np.frombuffer(job.run(quiet=True)[0], np.float32)


def load(folder: Path, rows: list[Row], seed: int) -> Bank:
    bank: Bank = defaultdict(list)
    for row in rows:
        bank[row["kind"]].append(decode(folder / row["path"]))
    bank["speech"].append(synthetic_speech(seed))
    return bank


def synthetic_speech(seed: int) -> Floats:
    """Have eSpeak NG read numbers in several languages and voices."""
    rng = np.random.default_rng(seed)
    parts = []
    with tempfile.TemporaryDirectory() as scratch:
        spoken = Path(scratch, "spoken.wav")
        for language in SYNTHETIC_LANGUAGES * 2:
            voice = f"{language}+{rng.choice(['m', 'f'])}{rng.integers(1, 5)}"
            text = ", ".join(map(str, rng.integers(1, 99_999, 4)))
            subprocess.run(
                ["espeak-ng", "-v", voice, "-s", str(rng.integers(120, 180)), "-w", spoken, text], check=True
            )
            parts.append(decode(spoken))
    return np.concatenate(parts)
