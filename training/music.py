"""Generate background music: pads, keys, plucked strings, bells, bass and drums, on random chords."""

import numpy as np
from numpy.random import Generator

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from training import signals
from training.signals import add_at, between, gain, unit

SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 2, 4, 7, 9))


class _Instrument:
    def __init__(self, rng: Generator, sustained: bool) -> None:
        count = int(between(rng, 1.5, 11))
        stiffness = rng.choice([1, 1, 1.003, 1 if sustained else rng.uniform(1.2, 1.7)])
        self.ratios = np.arange(1, count + 1) ** stiffness
        self.levels = gain(rng.normal(0, 4, count)) / self.ratios ** rng.uniform(0.5, 2.2)
        self.attack = between(rng, 0.05, 1.5) if sustained else between(rng, 0.002, 0.03)
        self.decay = 30 if sustained else between(rng, 0.2, 2.5)
        self.vibrato, self.rate = rng.choice([0, 0, between(rng, 0.001, 0.012)]), between(rng, 0.3, 7)
        self.chorus = between(rng, 0.001, 0.008) if rng.random() < 0.5 else 0

    def note(self, hertz: float, seconds: float) -> Floats:
        time = np.arange(int(seconds * RATE), dtype=np.float32) / RATE
        phase = hertz * (2 * np.pi * time + float(self.vibrato / self.rate) * np.sin(2 * np.pi * self.rate * time))
        fading, tone = np.exp(-time / self.decay), np.zeros_like(time)
        darkening, level = fading**0.3, np.ones_like(time)
        for ratio, strength in zip(self.ratios.tolist(), self.levels, strict=True):
            if hertz * ratio < 7500:
                beating = np.cos(phase * (ratio * self.chorus) + hertz) if self.chorus else 1
                tone += np.sin(phase * ratio) * strength * level * beating
                level *= darkening
        tone *= fading * np.minimum(np.minimum(time, time[::-1]) / self.attack, 1)
        return np.asarray(tone, np.float32)


class _Synthesiser(_Instrument):
    """Several detuned copies of one rich wave, as in most ambient music."""

    def __init__(self, rng: Generator, sustained: bool) -> None:
        super().__init__(rng, sustained)
        self.spectrum = gain(rng.normal(0, 4, 40)) / np.arange(1, 41) ** rng.uniform(0.7, 2.2)
        self.detuning = 1 + rng.normal(0, between(rng, 0.0005, 0.008), rng.integers(1, 5))

    def note(self, hertz: float, seconds: float) -> Floats:
        time = np.arange(int(seconds * RATE), dtype=np.float32) / RATE
        wave = np.fft.irfft(np.r_[0, self.spectrum[: int(7000 / hertz)]], 4096).astype(np.float32)
        cycles = hertz * (time + float(self.vibrato / self.rate / 6) * np.sin(2 * np.pi * self.rate * time))
        tone = sum(wave[((cycles + 99) * float(4096 * ratio)).astype(int) & 4095] for ratio in self.detuning)
        return tone * np.exp(-time / self.decay) * np.minimum(np.minimum(time, time[::-1]) / self.attack, 1)


def _instrument(rng: Generator, sustained: bool) -> _Instrument:
    return (_Synthesiser if rng.random() < 0.5 else _Instrument)(rng, sustained)


def _drums(rng: Generator, length: int, beat: float) -> Floats:
    track, time = np.zeros(length, np.float32), np.arange(RATE // 3) / RATE
    kick = np.sin(2 * np.pi * between(rng, 40, 80) * (time - 0.04 * np.exp(-time / 0.03))) * np.exp(-time / 0.08)
    snare, hat = (signals.filtered(signals.hiss(rng, len(time)), signals.high_pass(low, 2)) for low in (300, 5000))
    for drum in (kick * 3, snare * np.exp(-time / 0.04), hat * np.exp(-time / 0.015)):
        pattern, level = rng.random(8) < rng.uniform(0.15, 0.8), gain(rng.normal(0, 5))
        for count, start in enumerate(np.arange(0, length, beat / 2 * RATE)):
            add_at(track, int(start), drum * level * pattern[count % 8])
    return track


def compose(rng: Generator, length: int) -> Floats:
    scale, tonic, beat = SCALES[rng.integers(len(SCALES))], between(rng, 65, 200), between(rng, 0.25, 1.2)

    def hertz(degree: int | np.integer) -> float:
        return float(tonic * 2 ** (degree // len(scale) + scale[degree % len(scale)] / 12))

    pad, melody, bass = np.zeros((3, length), np.float32)
    parts = rng.choice(["pad", "melody", "both"])
    if parts != "melody":
        instrument, bar = _instrument(rng, sustained=rng.random() < 0.7), min(beat * rng.choice([4, 8]), 7)
        for start in np.arange(-rng.random() * bar, length / RATE, bar):
            root = rng.integers(0, 9)
            add_at(bass, int(start * RATE), instrument.note(hertz(root) / 2, bar))
            for interval in rng.choice([0, 2, 4, 6, 7, 9, 11], rng.integers(2, 5), replace=False):
                add_at(pad, int(start * RATE), instrument.note(hertz(root + interval), bar + instrument.attack))
    if parts != "pad":
        instrument, degree, start = _instrument(rng, sustained=rng.random() < 0.2), rng.integers(5, 18), -rng.random()
        while start < length / RATE:
            held = beat * rng.choice([0.5, 1, 1, 2])
            degree = np.clip(degree + rng.integers(-3, 4), 3, 20)
            note = instrument.note(hertz(degree), min(held * rng.uniform(1, 4), 2.5))
            add_at(melody, int(start * RATE), note * gain(rng.normal(0, 3)))
            start += held
    piece = unit(unit(pad) + unit(melody) * gain(rng.normal(0, 5)))
    piece += unit(bass) * gain(rng.uniform(-25, 4))
    if rng.random() < 0.3:
        piece += unit(_drums(rng, length, beat)) * gain(rng.uniform(-15, 3))
    return signals.reverberant(rng, piece, between(rng, 0.4, 3), rng.uniform(-12, 8))
