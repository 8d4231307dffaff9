"""Give read speech the timing of ASMR: slow, drawn out, a word or two at a time, and repeated."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage, signal

from curator.audio.spectrum import Floats
from training.signals import FRAME_RATE, between, gain, wander


class Delivery(NamedTuple):
    """For each frame of the result, which frame of the source it is and how loud: 0 in an added pause."""

    frames: NDArray[np.int_]
    gains: Floats
    stretched: bool  # if not, words keep their frames in order, so the source's own phases still fit


def _fade(length: int, rise: int, fall: int) -> Floats:
    at = np.arange(1, length + 1, dtype=np.float32)
    return np.minimum(np.minimum(at / rise, at[::-1] / fall), 1) ** 2


def plan(rng: Generator, level: Floats, vowel: Floats, stretched: bool) -> Delivery:
    """Plan as many frames as the source has, from its level in decibels and how like a vowel each frame is."""
    count = len(level)
    pace = np.ones(count)
    if stretched:
        slowness = between(rng, 0.85, 2.4) * np.exp(wander(rng, count, count / 30) * rng.uniform(0, 0.45))
        pace = slowness ** (1 - rng.uniform(0, 0.6) * (1 - vowel))
    dips = np.r_[signal.find_peaks(-ndimage.gaussian_filter1d(level, 2), prominence=5, distance=12)[0], count]
    phrase = between(rng, 0.25, 3) if rng.random() < 0.65 else between(rng, 3, 15)
    pause, repeats, uneven = between(rng, 0.15, 1.8), rng.choice([0, 0, 0, 0.15, 0.7]), rng.uniform(0, 5)
    frames, gains = np.zeros(count, int), np.zeros(count, np.float32)
    start, at = 0, int(rng.random() * pause * FRAME_RATE)
    while at < count:
        end = dips[min(np.searchsorted(dips, start + phrase * between(rng, 0.5, 2) * FRAME_RATE), len(dips) - 1)]
        clock = np.cumsum(pace[start:end])
        said = (start + np.searchsorted(clock, np.arange(0.5, clock[-1])))[: count - at]
        frames[at:] = end - 1
        frames[at : at + len(said)] = said
        gains[at : at + len(said)] = _fade(len(said), 3, int(between(rng, 3, 20))) * gain(rng.normal(0, uneven))
        rest = rng.uniform(2.5, 6) if rng.random() < 0.03 * min(phrase, 4) else pause * between(rng, 0.4, 2)
        at += len(said) + int(rest * FRAME_RATE)
        if rng.random() >= repeats:
            start = end % count
    return Delivery(frames, gains, stretched)


def held(rng: Generator, level: Floats, vowel: Floats) -> Delivery:
    """Plan breathing: the mouth keeps one or two shapes, and only the flow of air changes."""
    count = len(level)
    shapes = rng.choice(np.argsort(level + 30 * vowel)[-count // 4 :], 2)
    frames, gains = np.zeros(count, int), np.zeros(count, np.float32)
    duration, rest, levels = between(rng, 0.15, 1.6), between(rng, 0.1, 2), gain(np.array([0, rng.uniform(-20, 0)]))
    at = turn = 0
    while at < count:
        size = int(duration * between(rng, 0.7, 1.4) * FRAME_RATE)
        flow = np.sin(np.pi * np.linspace(0, 1, size) ** between(rng, 0.3, 1.2)).clip(0) ** between(rng, 0.6, 2)
        frames[at:] = shapes[turn % 2]
        gains[at : at + size] = (flow * levels[turn % 2] * gain(rng.normal(0, 3)))[: count - at]
        at, turn = at + size + int(size * rest * between(rng, 0.5, 2)), turn + 1
    return Delivery(frames, gains, stretched=True)
