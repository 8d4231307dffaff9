"""Turn scenes into features, a shard at a time, and keep the shards so that an interrupted run goes on."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from curator.audio.spectrum import spectrogram
from curator.files import replacing
from curator.screening.detector import fine_spectrogram
from training import scenes
from training.features import Features
from training.recordings import Bank

Examples = dict[str, Tensor]

TAKES_A_SHARD = 200


def shard(bank: Bank, seed: list[int], folder: Path) -> Examples:
    path = folder / f"{'-'.join(map(str, seed))}.pt"
    if not path.exists():
        features = Features()
        rows = [_example(features, scene) for scene in scenes.batch(np.random.default_rng(seed), bank, TAKES_A_SHARD)]
        with replacing(path) as scratch:
            torch.save(joined(rows), scratch)
    return torch.load(path)


def joined(parts: list[Examples]) -> Examples:
    return {name: torch.cat([part[name] for part in parts]) for name in parts[0]}


def _example(features: Features, scene: scenes.Scene) -> Examples:
    samples = scene.samples.astype(np.float32)
    mel, pitch, tones = features(*(torch.tensor(make(samples))[None] for make in (spectrogram, fine_spectrogram)))
    labels = {"speech": torch.tensor(scene.speech)[None], "music": torch.tensor(scene.music)[None]}
    return {"mel": mel.half(), "pitch": pitch.half(), "tones": tones.half(), **labels}
