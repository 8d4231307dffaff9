"""Generate what goes on behind a recording, above all the tones that a detector might take for music."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from training import signals, sounds
from training.signals import between, gain, hiss, wander


def hum(rng: Generator, length: int) -> Floats:
    """Mains, motors and whines: tones that never change, and so are not music."""
    base = rng.choice([50, 60, 100, 120, between(rng, 25, 300)])
    lines = [base * n for n in range(1, int(between(rng, 2, 25))) if rng.random() < 0.7] if rng.random() < 0.75 else []
    lines += [between(rng, 80, 7000) for _ in range(rng.integers(0 if lines else 1, 4))]
    phase = (np.cumsum(1 + wander(rng, length, 6) * rng.choice([0, 0.0005, 0.002])) * 2 * np.pi / RATE).astype("f4")
    slope = rng.uniform(0, 1.2)
    tones = sum(np.sin(phase * np.float32(line)) * gain(rng.normal(0, 6) - 8 * slope * np.log(line)) for line in lines)
    return tones * gain(wander(rng, length, between(rng, 4, 200)) * rng.choice([0, 0, 2, 4]))


def whine(rng: Generator, length: int) -> Floats:
    """Brakes, horns, beeps and engines outside: one pitch that drifts, and comes and goes."""
    seconds = length / RATE
    drift = wander(rng, length, seconds * between(rng, 0.2, 6)) * between(rng, 0.001, 0.06)
    pitch = between(rng, 70, 3900)
    phase = (np.cumsum(pitch * np.exp(drift), dtype=float) / RATE % 1 * 2 * np.pi).astype(np.float32)
    overtones = range(1, min(int(between(rng, 1, 7)), int(7000 / pitch)) + 1)
    tone = np.sum([np.sin(phase * n) * gain(rng.normal(0, 6)) / n for n in overtones], axis=0)
    presence = wander(rng, length, seconds * between(rng, 0.2, 3))
    return tone * ((presence - np.quantile(presence, rng.uniform(0, 0.9))) * between(rng, 1, 30)).clip(0, 1)


def rumble(rng: Generator, length: int) -> Floats:
    """Traffic, ducts and a hand on the microphone."""
    response = signals.low_pass(between(rng, 30, 400), rng.uniform(1, 3)) + signals.colour(rng, 3)
    swell = wander(rng, length, between(rng, 2, 120)) * rng.uniform(0, 6)
    return signals.filtered(hiss(rng, length), response) * gain(swell)


def fan(rng: Generator, length: int) -> Floats:
    """Steady noise with narrow resonances that never move."""
    hertz = np.arange(length // 2 + 1, dtype=np.float32) * RATE / length
    response = np.interp(hertz, signals.HERTZ, signals.low_pass(between(rng, 100, 4000), 1)).astype(np.float32)
    for _ in range(rng.integers(1, 9)):
        response += signals.resonance(rng.uniform(5, 25), (hertz - between(rng, 60, 4000)) / between(rng, 2, 40))
    return np.asarray(np.fft.irfft(np.fft.rfft(hiss(rng, length)) * gain(response)), np.float32)


# One is drawn with equal chances, so a repeat is a weight.
GENERATORS: tuple[Callable[[Generator, int], Floats], ...] = (
    hum,
    hum,
    whine,
    whine,
    rumble,
    rumble,
    fan,
    sounds.weather,
)
