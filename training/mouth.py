"""Generate what a close microphone hears of a mouth besides words: clicks, smacks, breaths and gusts."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from curator.audio.spectrum import Floats, runs
from curator.rules.spans import RATE
from training import signals
from training.signals import FRAME_RATE, HERTZ, HOP, add_at, between, colour, gain, hiss, unit, wander

_FORMANT_RANGES_HERTZ = ((350, 1000), (1000, 2200), (2200, 3100), (3100, 4200), (4200, 5500), (5500, 7200))


def _click(rng: Generator, ringing: float) -> Floats:
    """Return one film of saliva breaking, or the tongue letting go, heard through the cavity behind it."""
    time = np.arange(int(0.12 * RATE), dtype=np.float32) / RATE
    click = hiss(rng, len(time)) * np.exp(-time / between(rng, 0.0002, 0.004))
    for _ in range(rng.integers(0, 5)):
        hertz = between(rng, 250, 6500)
        decay = between(rng, 0.001, 0.012) * (1000 / hertz) ** 0.5 * ringing
        phase = 2 * np.pi * hertz * time * (1 + rng.normal(0, 2) * time)
        click += np.sin(phase) * np.exp(-time / decay) * between(rng, 0.1, 1.5)
    return click / np.linalg.norm(click)


def _smack(rng: Generator, clicks: list[Floats]) -> Floats:
    """Return anything from a single click to the crackle of lips parting."""
    spread = between(rng, 0.01, 0.2) * RATE
    smack = np.zeros(int(spread) + len(clicks[0]), np.float32)
    for start in rng.random(int(between(rng, 1, 16))) ** 2 * spread:
        add_at(smack, int(start), clicks[rng.integers(len(clicks))] * gain(rng.normal(0, 7)))
    return smack / np.linalg.norm(smack)


def clicks(rng: Generator, length: int, edges: NDArray[np.int_] | None = None) -> Floats:
    """Scatter wet mouth sounds. More of them fall near `edges`, the samples where the mouth opens or closes."""
    ringing, rate = between(rng, 0.3, 2), between(rng, 0.5, 10)
    palette = [_click(rng, ringing) for _ in range(rng.integers(2, 10))]
    count = int(rate * length / RATE) + 1
    starts = rng.random(count) * length
    if edges is not None:
        starts = np.r_[starts, (edges + rng.normal(0, 0.05 * RATE, len(edges)))[rng.random(len(edges)) < rng.random()]]
    elif rng.random() < 0.4:  # done on purpose, in a rhythm
        starts = np.cumsum(np.exp(rng.normal(0, between(rng, 0.05, 0.5), count))) * RATE / rate
    smacks = [_smack(rng, palette) for _ in range(rng.integers(3, 14))]
    track, variety = np.zeros(length, np.float32), rng.uniform(3, 9)
    for start in starts:
        add_at(track, int(start), smacks[rng.integers(len(smacks))] * gain(rng.normal(0, variety)))
    return unit(signals.filtered(track, colour(rng, 3) + signals.high_pass(between(rng, 80, 1500), 1)))


def _tract(rng: Generator) -> Floats:
    """Return the response in decibels of a mouth or nose that is held still."""
    response = colour(rng, 3) + signals.high_pass(between(rng, 100, 1200), rng.uniform(0.7, 2.5))
    response += signals.low_pass(between(rng, 1200, 9000), rng.uniform(0.7, 2))
    depth = rng.uniform(5, 22)
    for low, high in _FORMANT_RANGES_HERTZ:
        distance = (HERTZ - rng.uniform(low, high)) / between(rng, 70, 350)
        response += signals.resonance(depth * rng.uniform(0.3, 1), distance)
    return response - response.max()


def _breath(rng: Generator, tract: Floats, size: int) -> Floats:
    progress = np.linspace(0, 1, size)
    flow = np.sin(np.pi * progress ** between(rng, 0.3, 1.5)).clip(0) ** between(rng, 0.5, 2)
    drift = np.exp(rng.normal(0, 0.03) + rng.normal(0, 0.07) * (progress - 0.5))
    bins = np.outer(drift, np.arange(len(HERTZ))).astype(int).clip(max=len(HERTZ) - 1)
    return np.asarray(gain(tract)[bins] * flow[:, None] * gain(rng.normal(0, 4)), np.float32)


def breathing(rng: Generator, length: int) -> Floats:
    """Breathing, panting, sniffing, sighing and blowing."""
    magnitudes = np.zeros((length // HOP, len(HERTZ)), np.float32)
    tracts = [_tract(rng), _tract(rng) + rng.uniform(-20, 0)]
    duration, rest, at = between(rng, 0.12, 1.6), between(rng, 0.05, 2.5), 0
    while at < len(magnitudes):
        if rng.random() < 0.08:
            tracts[0] = _tract(rng)
        for tract in tracts:
            size = int(duration * between(rng, 0.6, 1.6) * FRAME_RATE)
            add_at(magnitudes, at, _breath(rng, tract, size))
            at += int(size * (1 + rest * between(rng, 0.3, 2)))
    sound = unit(signals.shaped_noise(rng, magnitudes))
    return sound + gusts(rng, magnitudes.mean(axis=1)) * gain(rng.uniform(-30, 12))


def breaths_between(rng: Generator, paused: NDArray[np.bool_]) -> Floats:
    """Breathe in some of the pauses, given for each frame. A breath has a level of about one."""
    magnitudes = np.zeros((len(paused), len(HERTZ)), np.float32)
    tract, often = _tract(rng), rng.uniform(0.2, 1)
    for start, end in runs(paused):
        if end - start > 0.3 * FRAME_RATE and rng.random() < often:
            size = int(min(end - start, 1.4 * FRAME_RATE) * rng.uniform(0.5, 1))
            add_at(magnitudes, int(rng.integers(start, end - size + 1)), _breath(rng, tract, size))
    return unit(signals.shaped_noise(rng, magnitudes)) * np.sqrt(magnitudes.any(axis=1).mean(dtype=np.float32))


def gusts(rng: Generator, flow: Floats) -> Floats:
    """Return the rumble and pops of breath that strikes the microphone, from the flow of air in each frame."""
    flow = flow * np.exp(wander(rng, len(flow), len(flow) / 12) * rng.uniform(0, 2))
    response = signals.low_pass(between(rng, 50, 450), rng.uniform(1, 3))
    return unit(signals.filtered(hiss(rng, len(flow) * HOP) * np.repeat(flow, HOP), response))
