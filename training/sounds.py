"""Generate the unvoiced sounds of ASMR and of rooms: all that a detector might take for speech."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from scipy import signal

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from training import mouth, signals
from training.signals import FRAME_RATE, HERTZ, HOP, add_at, between, colour, gain, hiss, unit, wander


def _onsets(rng: Generator, length: int, gap: float) -> Iterator[int]:
    """Yield times about a gap apart, anywhere from a steady beat to random, sometimes with rests."""
    unevenness, rests, at = between(rng, 0.03, 1), rng.choice([0, 0.15]), -rng.random() * min(gap, length / 4)
    while at < length:
        yield int(at)
        at += gap * np.exp(rng.normal(0, unevenness)) * (4 if rng.random() < rests else 1)


def _timbre(rng: Generator) -> Floats:
    """Return the response of some object, at times with resonances like a vowel's."""
    response = colour(rng, between(rng, 2, 9))
    if rng.random() < 0.5:
        response += signals.high_pass(between(rng, 100, 3000), rng.uniform(1, 3))
    response += signals.resonances(rng, rng.choice([0, 0, 1, 3, 5]), 20, 25, 400)
    return response - 10 * np.log10(np.square(gain(response)).mean())


def _grains(rng: Generator, length: int) -> Floats:
    """Return a gain that roughens noise into crackle."""
    size = int(between(rng, 8, 200))
    return np.repeat(np.exp(hiss(rng, length // size + 1) * rng.uniform(0.4, 2)), size)[:length]


def strokes(rng: Generator, length: int) -> Floats:
    """Brushing, breathing, scratching, pages, chewing and footsteps: bursts of noise in a few timbres."""
    count = length // HOP
    magnitudes = np.zeros((count, len(HERTZ)), np.float32)
    base, variety = _timbre(rng), rng.uniform(0, 5)
    timbres = [base + colour(rng, variety) for _ in range(rng.integers(1, 7))]
    duration, glide, skew = between(rng, 0.06, 1.5) * FRAME_RATE, rng.choice([0, 0, 0.15, 0.4]), between(rng, 0.15, 1.5)
    for start in _onsets(rng, count, duration * between(rng, 0.6, 4)):
        size = int(duration * between(rng, 0.5, 2)) + 3
        progress = np.linspace(0, 1, size)
        shape = np.abs(np.sin(np.pi * progress**skew)) ** between(rng, 0.5, 3) * gain(rng.normal(0, 5))
        bins = np.outer(np.exp(rng.normal(0, glide) * (progress - 0.5)), np.arange(len(HERTZ)))
        spectrum = gain(timbres[rng.integers(len(timbres))])[bins.astype(int).clip(max=len(HERTZ) - 1)]
        add_at(magnitudes, start, shape[:, None] * spectrum)
    magnitudes *= gain(wander(rng, count, count / between(rng, 2, 20)) * rng.uniform(0, 6))[:, None]
    sound = signals.shaped_noise(rng, magnitudes)
    return sound * _grains(rng, length) if rng.random() < 0.45 else sound


def taps(rng: Generator, length: int) -> Floats:
    """Nails on wood or glass, keys, clocks and mouth clicks."""
    track = np.zeros(length, np.float32)
    decay, rings = between(rng, 0.002, 0.12), rng.choice([0, 0, 2, 6])
    time = np.arange(int(decay * 6 * RATE) + 64) / RATE
    modes = [between(rng, 150, 7000) for _ in range(rings)]
    hits = []
    for _ in range(rng.integers(1, 6)):
        hit = unit(signals.filtered(hiss(rng, len(time)), _timbre(rng))) * np.exp(-time / decay * rng.uniform(1, 4))
        hits.append(hit + sum(rng.normal() * np.sin(2 * np.pi * mode * time) * np.exp(-time / decay) for mode in modes))
    for start in _onsets(rng, length, RATE / between(rng, 1, 25)):
        add_at(track, start, hits[rng.integers(len(hits))] * gain(rng.normal(0, 5)))
    return track


def weather(rng: Generator, length: int) -> Floats:
    """Rain, wind, waves and fans: noise that drifts between timbres, sometimes in a rhythm."""
    count, speed = length // HOP, between(rng, 3, 80)
    response = _timbre(rng) + wander(rng, count, speed)[:, None] * rng.uniform(0, 7)
    response += np.outer(wander(rng, count, speed), colour(rng, rng.uniform(0, 3)))
    if rng.random() < 0.3:
        beat = np.sin(np.arange(count) * 2 * np.pi * between(rng, 0.4, 30) / FRAME_RATE)
        response += np.outer(beat, colour(rng, 2) + rng.uniform(0, 8))
    if rng.random() < 0.25:  # wind that howls
        centre = between(rng, 250, 1500) * np.exp(wander(rng, count, between(rng, 2, 8)) * 0.2)
        response += signals.resonance(rng.uniform(8, 25), (HERTZ - centre[:, None]) / between(rng, 25, 150))
    sound = signals.shaped_noise(rng, gain(response))
    return sound * _grains(rng, length) if rng.random() < 0.3 else sound


def chirps(rng: Generator, length: int) -> Floats:
    """Drops, bubbles, squeaks, birds and insects."""
    track = np.zeros(length, np.float32)
    pitch, duration = between(rng, 300, 6000), between(rng, 0.015, 0.3)
    spread = rng.uniform(0.15, 0.6) if pitch < 2500 else between(rng, 0.003, 0.3)
    for start in _onsets(rng, length, RATE * duration * between(rng, 0.7, 10)):
        progress = np.linspace(0, 1, int(RATE * duration * between(rng, 0.5, 2)), dtype=np.float32)
        hertz = pitch * np.exp(spread * (rng.normal() + rng.normal() * progress + wander(rng, len(progress), 3) / 4))
        shape = np.abs(np.sin(np.pi * np.sqrt(progress))) * gain(rng.normal(0, 6))
        add_at(track, start, np.sin(np.cumsum(hertz.clip(max=7800)) * (2 * np.pi / RATE)) * shape)
    return track


def crinkles(rng: Generator, length: int) -> Floats:
    """Paper, foil, foam, slime and chewing: swarms of tiny clicks that come in handfuls."""
    effort = np.exp(wander(rng, length, length / RATE * between(rng, 1, 10)) * rng.uniform(0.5, 2.5))
    layers = []
    for _ in range(rng.integers(1, 4)):
        struck = np.flatnonzero(rng.random(length, np.float32) < effort / effort.mean() * between(rng, 10, 1500) / RATE)
        impulses = np.zeros(length, np.float32)
        impulses[struck] = hiss(rng, len(struck)) * gain(hiss(rng, len(struck)) * rng.uniform(2, 9))
        layers.append(signals.filtered(impulses, _timbre(rng)))
        effort = np.roll(effort, int(rng.uniform(0, 0.3) * RATE))
    return np.sum(layers, axis=0)


def sloshes(rng: Generator, length: int) -> Floats:
    """Pouring, rubbing and cupped hands: noise through one or two resonances that move, as no vowel's do."""
    count, seconds = length // HOP, length / RATE
    response = _timbre(rng) + wander(rng, count, seconds * between(rng, 1, 12))[:, None] * rng.uniform(3, 12)
    for _ in range(rng.integers(1, 3)):
        hertz = between(rng, 300, 5000)
        centre = hertz * np.exp(wander(rng, count, seconds * between(rng, 0.3, 5)) * between(rng, 0.05, 0.4))
        response += signals.resonance(rng.uniform(6, 20), (HERTZ - centre[:, None]) / between(rng, 50, 600))
    sound = signals.shaped_noise(rng, gain(response))
    return sound * _grains(rng, length) if rng.random() < 0.6 else sound


def thumps(rng: Generator, length: int) -> Floats:
    """Handling, footsteps, heartbeats and purring: low knocks that can ring like a voice's lowest harmonic."""
    track, pitch, decay = np.zeros(length, np.float32), between(rng, 40, 400), between(rng, 0.008, 0.1)
    time = np.arange(int(decay * 5 * RATE), dtype=np.float32) / RATE
    for start in _onsets(rng, length, RATE / between(rng, 0.7, 30)):
        knock = np.sin(2 * np.pi * pitch * between(rng, 0.8, 1.25) * time) * np.exp(-time / decay)
        add_at(track, start, knock * gain(rng.normal(0, 5)))
    return track * gain(wander(rng, length, between(rng, 3, 30)) * rng.uniform(0, 8))


def pulsed(rng: Generator, sound: Floats, speech: Floats) -> Floats:
    """Give a sound the rhythm of speech, so that rhythm alone is not taken for words."""
    loudness = np.abs(speech).reshape(-1, HOP).mean(axis=1) ** rng.uniform(0.5, 1)
    return sound * np.repeat(signal.convolve(loudness, np.hanning(9), "same"), HOP).astype(np.float32)


# One is drawn with equal chances, so a repeat is a weight.
GENERATORS: tuple[Callable[[Generator, int], Floats], ...] = (
    *(strokes,) * 6,
    *(taps, mouth.clicks, mouth.breathing) * 3,
    *(weather, crinkles, sloshes) * 2,
    chirps,
    thumps,
)
