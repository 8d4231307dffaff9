"""Any number of hours of untidy clips, spliced from one messy corpus.

Each new clip has the scenes and the person of one of that corpus's. Every scene is put together again from short
pieces of itself, each at its own speed, so that no two clips are copies. The words make no sense.
"""

import csv
import json
from pathlib import Path

import numpy as np

from benchmarks.screening import messy_corpus
from curator.audio import wav
from curator.audio.decode import decode_blocks
from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from curator.tables import write_csv
from curator.workers import pool

PIECE_SECONDS = (0.3, 0.9)  # far shorter than the shortest stretch that makes a copy
SPEEDS = (0.9, 1.1)
FADE = np.linspace(0, 1, RATE // 200, dtype=np.float32)


def _spliced(scene: Floats, rng: np.random.Generator) -> Floats:
    if len(scene) < 2 * RATE:
        return scene
    pieces, samples = [], 0
    while samples < len(scene):
        places = np.arange(int(rng.uniform(*PIECE_SECONDS) * RATE), dtype=np.float32) * rng.uniform(*SPEEDS)
        below, source = places.astype(np.intp), scene[rng.integers(len(scene) - RATE) :]
        piece = source[below] + (source[below + 1] - source[below]) * (places % 1)
        piece[: len(FADE)] *= FADE
        piece[-len(FADE) :] *= FADE[::-1]
        pieces.append(piece)
        samples += len(piece)
    return np.concatenate(pieces)[: len(scene)]


def _write_variants(source: Path, scene_starts: list[float], files: dict[int, Path]) -> None:
    sound = np.concatenate(list(decode_blocks(source)))
    scenes = np.split(sound, [round(start * RATE) for start in scene_starts[1:]])
    for number, file in files.items():
        rng = np.random.default_rng(number)
        wav.write_blocks(file, ((_spliced(scene, rng) * wav.FULL_SCALE).astype(np.int16) for scene in scenes))


def write_clips(folder: Path, hours: float, seed: int) -> list[Path]:
    """Write WAV files, `clips.csv` for `add`, and scripted verdicts that approve each proposal in `verdicts.csv`."""
    corpus = messy_corpus(seed)
    truth = json.loads((corpus / "truth.json").read_text("utf-8"))
    with (corpus / "clips.csv").open(encoding="utf-8") as table:
        sources = list(csv.DictReader(table))
    mean_seconds = np.mean([clip["spans"][-1][1] for clip in truth.values()])
    count = max(round(hours * 3600 / mean_seconds), len(sources))  # a release needs every person
    files = [folder / f"{number}.wav" for number in range(count)]
    with pool() as executor:
        jobs = [
            executor.submit(
                _write_variants,
                corpus / source["file"],
                [start for start, *_ in truth[source["file"]]["spans"]],
                {number: files[number] for number in range(first, count, len(sources))},
            )
            for first, source in enumerate(sources)
        ]
        for job in jobs:
            job.result()
    clips = [truth[sources[number % len(sources)]["file"]] for number in range(count)]
    rows = [[file.name, clip["language"], "CC0", clip["voice"]] for file, clip in zip(files, clips, strict=True)]
    write_csv(folder / "clips.csv", ["file", "language", "license", "person"], rows)
    write_csv(
        folder / "verdicts.csv", ["clip", "verdict", "keep"], [[file.name, "valid", "proposed"] for file in files]
    )
    return files
