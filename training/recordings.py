"""Load the openly licensed recordings, and keep some of them out of training."""

import csv
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from scipy import signal

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE

Row = dict[str, str]

HOLD_OUT_EVERY = {"sentence": 12, "speech": 8, "sound": 6, "music": 3}


class Bank(NamedTuple):
    sentences: list[Floats]  # short, by many people
    speech: list[Floats]  # long, by a few people with good microphones
    sounds: list[Floats]
    music: list[Floats]


def _read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def read_manifest(folder: Path) -> list[Row]:
    return _read_table(folder / "manifest.csv")


def read_sentences(folder: Path) -> list[Row]:
    """Return a row for each sentence of Common Voice. One file holds all of a language's."""
    rows = _read_table(folder / "voices" / "index.csv")
    return [row | {"path": f"voices/{row['path']}", "kind": "sentence", "open": "yes"} for row in rows]


def split(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Return the open rows to learn from and those held out, by whole files. Real whisper is never among them."""
    # The manifest's Common Voice repeats people of voices/, who would then be on both sides.
    usable = [row for row in rows if row["open"] == "yes" and not row.get("corpus", "").startswith("Common Voice")]
    learned, held_out = [], []
    for kind, every in HOLD_OUT_EVERY.items():
        of_kind = [row for row in usable if row["kind"] == kind]
        aside = set(sorted({row["path"] for row in of_kind})[1::every])
        learned += [row for row in of_kind if row["path"] not in aside]
        held_out += [row for row in of_kind if row["path"] in aside]
    return learned, held_out


def decode(path: Path) -> Floats:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return np.asarray(signal.resample_poly(samples.mean(axis=1), RATE, rate), np.float32)


def load(folder: Path, rows: list[Row]) -> Bank:
    paths = sorted({row["path"] for row in rows})
    with ThreadPoolExecutor() as pool:
        files = dict(zip(paths, pool.map(decode, (folder / path for path in paths)), strict=True))
    found = defaultdict(list)
    for row in rows:
        samples = files[row["path"]]
        if row["kind"] == "sentence":
            samples = samples[round(float(row["start"]) * RATE) : round(float(row["end"]) * RATE)]
        found[row["kind"]].append(samples)
    return Bank(found["sentence"], found["speech"], found["sound"], found["music"])
