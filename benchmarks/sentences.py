"""Common Voice sentences as simulated whisper, for the benchmarks of language and transcripts."""

import csv
import runpy
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.harness import PEERS, SHARED
from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from training.recordings import decode

AUDIO = SHARED / "audio"


class Sentence(NamedTuple):
    sound: Floats
    text: str
    person: str


def need_recordings() -> None:
    if not AUDIO.is_dir():
        print(f"Skipped: this needs the recordings and the peers in {SHARED}.")
        raise SystemExit(0)


@cache
def index() -> list[dict[str, str]]:
    with (AUDIO / "voices/index.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def sentences(language: str, count: int | None = None) -> Iterator[Sentence]:
    """Yield the language's sentences, or so many of them, evenly spread."""
    whisperize = runpy.run_path(str(PEERS / "whisperize.py"))["whisperize"]
    rows = [row for row in index() if row["language"] == language]
    recording, rng = decode(AUDIO / "voices" / rows[0]["path"]), np.random.default_rng(0)
    for at in np.linspace(0, len(rows) - 1, min(count or len(rows), len(rows)), dtype=int):
        row = rows[at]
        spoken = recording[round(float(row["start"]) * RATE) : round(float(row["end"]) * RATE)]
        yield Sentence(whisperize(spoken, rng), row["sentence"], row["person"])
