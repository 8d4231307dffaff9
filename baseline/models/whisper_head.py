"""A light head on a frozen Whisper: a linear discriminant on its inner states, added to its own guess."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize
from scipy.special import log_softmax

from baseline.examples import Chunks, Examples, Floats, Indexes
from baseline.metrics import uar_of
from baseline.models import Fitted, Job, Weights
from baseline.models.linear import classify  # noqa: F401  (the head is saved as one linear layer)

SHRINKAGES = (0.1, 0.3, 0.7)
RECORDING_WEIGHT = 5  # what differs between recordings of one language is voice and room, so it counts extra
MIX_BOUNDS = ((0.02, 2.0), (0.0, 2.0))  # for the discriminant and for Whisper's guess
BLOCK = 2_048


@dataclass(frozen=True)
class _Moments:
    """All that a discriminant needs of the chunks. The first three have a row for each recording."""

    labels: Indexes
    counts: Indexes
    means: Floats
    products: Floats

    def __add__(self, other: "_Moments") -> "_Moments":
        return _Moments(
            np.concatenate([self.labels, other.labels]),
            np.concatenate([self.counts, other.counts]),
            np.concatenate([self.means, other.means]),
            self.products + other.products,
        )

    @property
    def shares(self) -> Floats:
        """The share of all chunks that each recording has, in the row of its language."""
        return np.eye(self.labels.max() + 1)[self.labels].T * self.counts / self.counts.sum()

    @property
    def centres(self) -> Floats:
        return self.shares @ self.means / self.shares.sum(1, keepdims=True)


def fit(train: Examples, dev: Examples, job: Job) -> Fitted:
    """Choose the shrinkage and the mix on the development people, then learn from them too."""
    assert job.encoder is not None
    skip = len(job.encoder.languages)
    moments = _moments(train)
    guessed = _logits(_own_guess(job, moments), dev.chunks)
    candidates = []
    for shrinkage in SHRINKAGES:
        logits = np.stack([_logits(_discriminant(moments, shrinkage, skip), dev.chunks), guessed], axis=2)
        loss, mix = _best_mix(logits, dev.labels)
        candidates.append((loss, shrinkage, mix, uar_of(dev.labels, logits @ mix)))
    _, shrinkage, mix, dev_uar = min(candidates, key=lambda candidate: candidate[0])
    moments += _moments(dev)
    head, guess = _discriminant(moments, shrinkage, skip), _own_guess(job, moments)
    weights = {name: (mix[0] * head[name] + mix[1] * guess[name]).astype(np.float32) for name in head}
    return Fitted(weights, dev_uar, {"shrinkage": shrinkage, "head": mix[0], "zero_shot": mix[1]})


def _moments(examples: Examples) -> _Moments:
    chunks = examples.chunks
    _, firsts, owners, counts = np.unique(
        examples.recordings, return_index=True, return_inverse=True, return_counts=True
    )
    values = chunks.rows.shape[1]
    sums, products = np.zeros((len(counts), values)), np.zeros((values, values))
    for number, block in enumerate(chunks.blocks(BLOCK)):
        states = block[:, 0].astype(np.float64)
        np.add.at(sums, owners[number * BLOCK :][:BLOCK], states)
        products += states.T @ states
    return _Moments(examples.labels[firsts], counts, sums / counts[:, None], products)


def _discriminant(moments: _Moments, shrinkage: float, skip: int) -> Weights:
    """Read only the states: the first `skip` values are Whisper's own logits."""
    shares, centres = moments.shares, moments.centres[:, skip:]
    within = moments.products[skip:, skip:] / moments.counts.sum() - centres.T * shares.sum(1) @ centres
    drifts = (moments.means[:, skip:] - centres[moments.labels]) * np.sqrt(shares.sum(0))[:, None]
    scatter = (1 - shrinkage) * (within + RECORDING_WEIGHT * drifts.T @ drifts)
    scatter += shrinkage * np.diag(within.diagonal() + 1e-6)
    middle = centres.mean(0)
    slopes = solve(scatter, (centres - middle).T, assume_a="pos").T
    return {"slopes": np.pad(slopes, ((0, 0), (skip, 0))), "intercepts": -(slopes * (centres + middle)).sum(1) / 2}


def _own_guess(job: Job, moments: _Moments) -> Weights:
    """Whisper's logits as a linear layer, less its leaning toward some languages whatever it hears.

    A language that it does not know gets the mean of the others.
    """
    assert job.encoder is not None
    slopes = np.zeros((len(job.languages), moments.means.shape[1]))
    for label, language in enumerate(job.languages):
        if (column := job.encoder.column_of(language)) is not None:
            slopes[label, column] = 1
    if (known := slopes.any(1)).any():
        slopes[known] -= slopes[known].mean(0)
    return {"slopes": slopes, "intercepts": -slopes @ moments.centres.mean(0)}


def _logits(weights: Weights, chunks: Chunks) -> Floats:
    return np.concatenate([block[:, 0] @ weights["slopes"].T for block in chunks.blocks()]) + weights["intercepts"]


def _best_mix(logits: Floats, labels: Indexes) -> tuple[float, Floats]:
    """Minimise the class-balanced log loss, which is steadier than UAR on few people and calibrates the result."""
    balance = 1 / np.bincount(labels)[labels]

    def loss(mix: Floats) -> float:
        return -np.average(log_softmax(logits @ mix, axis=1)[np.arange(len(labels)), labels], weights=balance)

    found = minimize(loss, [0.25, 0.5], bounds=MIX_BOUNDS)
    return found.fun, found.x.round(3)
