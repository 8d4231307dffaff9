"""The models. Each family is a module with `fit(train, dev, job)` and `classify(weights, chunks, job)`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol, cast

import numpy as np

from baseline.examples import Chunks, Examples, Floats
from baseline.features.encoder import Encoder
from baseline.plan import NETWORKS, Cell

Weights = dict[str, np.ndarray]

_MODULES = dict.fromkeys(NETWORKS, "training") | {
    "ivector": "ivector",
    "linear": "linear",
    "whisper": "whisper_head",
    "whisper-zero-shot": "zero_shot",
}


@dataclass(frozen=True)
class Job:
    """What a model is told besides its data. It holds nothing of the test people."""

    cell: Cell
    languages: tuple[str, ...]
    encoder: Encoder | None = None
    device: str = "auto"
    lanes: int = 1
    epochs: int = 0
    seed: int = 0
    on_epoch: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Fitted:
    weights: Weights
    dev_uar: float
    chosen: dict[str, float] = field(default_factory=dict)
    curve: list[dict[str, float]] = field(default_factory=list)


class Family(Protocol):
    def fit(self, train: Examples, dev: Examples, job: Job) -> Fitted: ...

    def classify(self, weights: Weights, chunks: Chunks, job: Job) -> Floats:
        """Return each chunk's probability of each language."""


def family_of(model: str) -> Family:
    """Import on demand: only the workers pay for PyTorch."""
    return cast(Family, import_module(f"baseline.models.{_MODULES[model]}"))
