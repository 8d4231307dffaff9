"""Teach the adapted encoder to give, for whisper, the states that the original gives for the same words aloud.

No label or text is used, so what it learns is not tied to a set of languages.
"""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from baseline.features.encoder import SHORT_SILENCE_SECONDS
from baseline.features.forward import encode, mel_power, speech_shares, stretched
from training.adapter import simulation

LEARNING_RATE = 1.2e-3
WARM_UPDATES, DECAY_SHARE = 30, 0.7
CHUNK_SAMPLES = (24_000, 32_000, 32_000)
STRETCHES = (1.0, 1.0, 0.75)
MATCHED_LAYERS = slice(5, None, 2)
MEAN_WEIGHT = 0.5  # of the error in a chunk's mean state, which is what the head reads
SCALING_BATCHES = 12


class Batch(NamedTuple):
    whispered: Tensor  # power by chunk, band and frame
    wanted: Tensor  # the states for the voiced speech, by layer, chunk, time and value
    shares: Tensor  # each state's weight in its chunk


def draw(original: Any, mel_filters: Tensor, speech: Tensor, size: int) -> Batch:
    voiced, stretch = simulation.excerpts(speech, size, random.choice(CHUNK_SAMPLES)), random.choice(STRETCHES)
    whispered = simulation.recorded(simulation.whispered(voiced))
    powers = (mel_power(chunks, mel_filters, SHORT_SILENCE_SECONDS) for chunks in (voiced, whispered))
    aloud, unvoiced = (stretched(power, stretch) for power in powers)
    return Batch(unvoiced, _states(original, aloud), speech_shares(aloud))


def fit(adapted: Any, batches: Iterator[Batch], updates: int) -> Iterator[float]:
    """Yield each update's loss."""
    samples = [next(batches) for _ in range(SCALING_BATCHES)]
    state_variance = torch.cat([each.wanted.flatten(1, 2) for each in samples], 1).var(1)[:, None, None]
    mean_variance = torch.cat([each.shares @ each.wanted for each in samples], 1).var(1, keepdim=True)
    learned = [value for value in adapted.parameters() if value.requires_grad]
    optimizer = torch.optim.Adam(learned, LEARNING_RATE, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda done: min((done + 1) / WARM_UPDATES, 1, (1 - done / updates) / DECAY_SHARE)
    )
    for _, batch in zip(range(updates), batches, strict=False):
        errors = _states(adapted, batch.whispered) - batch.wanted
        loss = (batch.shares @ errors.square() / state_variance).mean()
        loss = loss + MEAN_WEIGHT * ((batch.shares @ errors).square() / mean_variance).mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        schedule.step()
        yield loss.item()


def _states(encoder: Any, power: Tensor) -> Tensor:
    states = torch.stack(encode(encoder, power)[MATCHED_LAYERS]).float()
    return functional.layer_norm(states, states.shape[3:])
