"""Random curves and filters from which the generators are built."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, signal

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE

FRAME, HOP = 512, 128
FRAME_RATE = RATE // HOP
HERTZ = fft.rfftfreq(FRAME, 1 / RATE).astype(np.float32)
_WINDOW = signal.get_window("hann", FRAME).astype(np.float32)


def between(rng: Generator, low: float, high: float) -> float:
    """Draw evenly on a logarithmic scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def gain(decibels: float | NDArray) -> Floats:
    return np.exp(np.asarray(decibels, np.float32) * np.float32(np.log(10) / 20))


def unit(samples: NDArray) -> Floats:
    return (samples / (samples.std() + 1e-12)).astype(np.float32)


def hiss(rng: Generator, length: int) -> Floats:
    return rng.standard_normal(length, np.float32)


def wander(rng: Generator, length: int, knots: float) -> Floats:
    """Return a curve through about this many normally distributed points."""
    points = rng.standard_normal(int(knots) + 2)
    places = np.linspace(rng.random(), knots + rng.random(), length)
    return np.interp(places, np.arange(len(points)), points).astype(np.float32)


def colour(rng: Generator, depth: float) -> Floats:
    """Return a random response in decibels at each of HERTZ: a tilt and some bumps."""
    octaves = np.log2(HERTZ + 120) - 10
    bumps = np.interp(octaves, np.linspace(-3, 3, 64), wander(rng, 64, between(rng, 3, 20)))
    return (depth * (bumps + rng.normal(0, 0.5) * octaves)).astype(np.float32)


def resonance(height: float, distance: NDArray) -> NDArray:
    """Return a peak of this height in decibels. `distance` is from its centre, in half-widths."""
    return height / (1 + distance**2)


def resonances(rng: Generator, count: int, highest: float, narrowest: float, widest: float) -> Floats:
    response = np.zeros_like(HERTZ)
    for _ in range(count):
        distance = (HERTZ - between(rng, 300, 6500)) / between(rng, narrowest, widest)
        response += resonance(rng.uniform(5, highest), distance)
    return response


def high_pass(cutoff: float, order: float) -> Floats:
    return -10 * np.log10(1 + (cutoff / (HERTZ.astype(float) + 5)) ** (2 * order)).astype(np.float32)


def low_pass(cutoff: float, order: float) -> Floats:
    return -10 * np.log10(1 + (HERTZ.astype(float) / cutoff) ** (2 * order)).astype(np.float32)


def filtered(samples: Floats, response: Floats) -> Floats:
    """Apply a response given in decibels."""
    taps = np.roll(fft.irfft(gain(response)), FRAME // 2) * _WINDOW
    return signal.oaconvolve(samples.astype(np.float32), taps)[FRAME // 2 : FRAME // 2 + len(samples)]


def reverberant(rng: Generator, samples: Floats, seconds: float, wet_decibels: float) -> Floats:
    length = int(seconds * RATE)
    tail = filtered(hiss(rng, length), colour(rng, 3)) * gain(np.linspace(0, -60, length))
    tail *= gain(wet_decibels) / np.sqrt(np.square(tail).sum())
    tail[0] = 1
    for _ in range(rng.integers(0, 4)):  # an echo off a desk or a wall ripples the spectrum as a pitch does
        tail[int(between(rng, 8, 300))] += rng.uniform(-0.6, 0.6)
    return signal.fftconvolve(samples, tail)[: len(samples)]


def excerpt(rng: Generator, samples: Floats, length: int, speed: float = 1) -> Floats:
    """Cut from anywhere, wrapping round, and play at another speed."""
    needed = fft.next_fast_len(int(length * speed), real=True)
    cut = samples.take(np.arange(needed) + rng.integers(len(samples)), mode="wrap")
    return fft.irfft(fft.rfft(cut), length)


def analyse(samples: Floats) -> NDArray[np.complex64]:
    """Return a spectrum for each whole hop."""
    padded = np.pad(samples, (FRAME - HOP) // 2)
    return fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, FRAME)[::HOP] * _WINDOW)


def shaped_noise(rng: Generator, magnitudes: NDArray) -> Floats:
    """Return noise whose spectrum follows these magnitudes, one row a hop."""
    return synthesise(analyse(hiss(rng, len(magnitudes) * HOP)) * magnitudes.astype(np.float32))


def synthesise(spectra: NDArray) -> Floats:
    count, frames = len(spectra), fft.irfft(spectra) * _WINDOW
    joined = np.zeros((count + FRAME // HOP - 1, HOP), np.float32)
    for part in range(FRAME // HOP):
        joined[part : part + count] += frames[:, part * HOP : (part + 1) * HOP]
    return joined.ravel()[(FRAME - HOP) // 2 :][: count * HOP]


def add_at(track: Floats, start: int, event: NDArray) -> None:
    """Mix in the part of an event that falls inside the track."""
    kept = event[max(0, -start) : max(0, len(track) - start)]
    track[max(0, start) : max(0, start) + len(kept)] += kept
