"""Make whisper and soft speech from ordinary speech.

Whisper differs from speech in more than its noisy source: the first formant rises, the vowels lose level against
the consonants, the spectrum flattens and the pace slows. Each is drawn at random, so that no one imitation is learned.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from curator.audio.spectrum import Floats, bridged, decibels
from training import signals
from training.signals import FRAME_RATE, HERTZ, HOP, between, colour, gain, high_pass, low_pass, unit, wander

SILENT, UNSURE, SPOKEN = 0, 1, 2
Activity = NDArray[np.int_]  # one of the three for each hop


def activity(power: Floats) -> Activity:
    """Find the speech in clean audio. Short pauses count as speech; faint sounds count neither way."""
    level = decibels(ndimage.uniform_filter1d(power[:, 3:].sum(axis=1, dtype=float), 5).clip(0))
    top = np.maximum(ndimage.maximum_filter1d(level, 3 * FRAME_RATE), level.max() - 12)
    vowel = (level > top - 15) & (_vowel_share(power) > 0.5) & (level > np.percentile(level, 5) + 10)
    spoken = bridged(ndimage.maximum_filter1d(vowel, FRAME_RATE // 2) & (level > top - 22), FRAME_RATE // 2)
    near = ndimage.maximum_filter1d(bridged(spoken, FRAME_RATE * 3 // 4), FRAME_RATE // 3)
    return np.where(spoken, SPOKEN, np.where(near | (level > top - 20), UNSURE, SILENT))


def _vowel_share(power: Floats) -> Floats:
    return power[:, 3:80].sum(axis=1) / (power[:, 3:].sum(axis=1) + 1e-20)


def _linear_prediction(power: Floats, order: int) -> Floats:
    """Return each frame's all-pole envelope, by Levinson's recursion on all frames at once."""
    lags = fft.irfft(power)[:, : order + 1].T.astype(float)
    predictor = np.zeros_like(lags)
    predictor[0], error = 1, lags[0] * 1.00002 + 1e-20
    for size in range(1, order + 1):
        reflection = -(predictor[:size] * lags[size:0:-1]).sum(axis=0) / error
        predictor[: size + 1] += reflection * predictor[size::-1]
        error *= 1 - reflection**2
    return (error[:, None] / np.abs(fft.rfft(predictor.T.astype(np.float32), signals.FRAME)) ** 2).astype(np.float32)


def _envelope(rng: Generator, power: Floats) -> Floats:
    """Return the vocal tract's response in decibels, by one of two methods."""
    if rng.random() < 0.55:
        emphasis = gain(2 * high_pass(between(rng, 300, 3000), 1))
        return decibels(_linear_prediction(power * emphasis, int(rng.integers(13, 25))) / emphasis)
    cepstrum = fft.irfft(decibels(ndimage.maximum_filter1d(power, rng.integers(3, 8), axis=1)))
    quefrency = np.minimum(np.arange(signals.FRAME), np.arange(signals.FRAME, 0, -1))
    return fft.rfft(cepstrum / (1 + (quefrency / rng.uniform(22, 42)) ** 8).astype(np.float32)).real


def _whisper_spectrum(rng: Generator, power: Floats, active: Activity) -> Floats:
    envelope = _envelope(rng, power)
    level = decibels(power[:, 3:].sum(axis=1))
    vowel = ndimage.uniform_filter1d(_vowel_share(power), 3)[:, None]
    loud = level >= np.percentile(level, 65)
    average = ndimage.gaussian_filter1d(np.average(envelope[loud], axis=0, weights=vowel[loud, 0] + 1e-6), 10)
    broad = ndimage.uniform_filter1d(envelope, 41, axis=1)
    envelope += (envelope - broad) * rng.uniform(-0.45, 0.8)  # wider or sharper formants
    if rng.random() < 0.3:  # formants so narrow that they nearly whistle
        crest = (envelope == ndimage.maximum_filter1d(envelope, 13, axis=1)) & (envelope > broad + 3)
        envelope += ndimage.gaussian_filter(crest.astype(np.float32), (1, 0.6)) * rng.uniform(5, 25)
    source = -(average - average[20:100].mean()) * rng.uniform(0.4, 1) + colour(rng, 2.5)
    source += high_pass(between(rng, 200, 1000), rng.uniform(1, 4)) + low_pass(between(rng, 2000, 9000), 2)
    source += signals.resonances(rng, int(rng.integers(0, 4)), 14, 40, 300)  # the windpipe, the nose and the teeth
    envelope += source * (vowel + (1 - vowel) * rng.uniform(0.2, 1))

    # Give each frame its level anew: whisper has less range than speech, and stronger consonants.
    under = level - np.percentile(level, 95)
    wanted = under * rng.uniform(0.5, 1.1) + (1 - vowel[:, 0]) * rng.uniform(-3, 12)
    wanted += wander(rng, len(level), len(level) / between(rng, 4, 60)) * rng.uniform(0, 3.5)
    wanted += np.minimum(under + rng.uniform(22, 40), 0) * rng.uniform(0, 1)
    wanted -= ndimage.uniform_filter1d((active == SILENT).astype(np.float32), 12) * rng.uniform(5, 30)
    magnitudes = gain(envelope - envelope.max(axis=1, keepdims=True))
    return magnitudes * (gain(wanted) / np.sqrt(np.square(magnitudes).sum(axis=1)))[:, None]


def single_words(rng: Generator, speech: Floats) -> Floats:
    """Cut speech into a syllable or three at a time, with pauses and repeats, as trigger words are said."""
    loudness = ndimage.gaussian_filter1d(np.abs(speech).reshape(-1, HOP).mean(axis=1), 3)
    dips = np.flatnonzero((loudness[1:-1] < loudness[:-2]) & (loudness[1:-1] <= loudness[2:])) + 1
    ranges = [(start, end) for start in dips for end in dips if 0.25 < (end - start) / FRAME_RATE < 0.9]
    ranges = [(start, end) for start, end in ranges if np.median(loudness[start:end]) > loudness.mean()]
    if not ranges:
        return speech
    track, at, pause, repeating = np.zeros_like(speech), 0.0, between(rng, 0.2, 1.5), rng.random() < 0.3
    while at < len(loudness):
        if not at or not repeating:
            start, end = ranges[rng.integers(len(ranges))]
        word = speech[start * HOP : end * HOP] * signal.windows.tukey((end - start) * HOP, 0.2)
        at += pause * between(rng, 0.5, 2) * FRAME_RATE
        signals.add_at(track, int(at * HOP), word)
        at += end - start
    return track + signals.hiss(rng, len(track)) * 1e-3


def whisper(rng: Generator, speech: Floats) -> tuple[Floats, Activity]:
    power = np.abs(signals.analyse(speech)) ** 2 + np.float32(1e-14)
    active = activity(power)
    magnitudes = _whisper_spectrum(rng, power, active)

    raised = HERTZ - rng.uniform(0, 280) * np.exp(-HERTZ / 1500) * np.minimum(HERTZ / 400, 1)
    slowness = 1 if rng.random() < 0.2 else between(rng, 0.8, 2)
    pace = np.where(active == SPOKEN, 1, between(rng, 1, 2)) * slowness
    pace *= np.exp(wander(rng, len(pace), len(pace) / 25) * rng.uniform(0, 0.3))
    frames = np.arange(len(pace))
    if slowness != 1:
        frames = np.searchsorted(np.cumsum(pace), frames).clip(max=len(pace) - 1)
    magnitudes = magnitudes[frames][:, np.round(raised / HERTZ[1]).astype(int).clip(0)]
    magnitudes = ndimage.uniform_filter1d(magnitudes, rng.integers(1, 6), axis=0)

    whispered = unit(signals.shaped_noise(rng, magnitudes))
    if slowness == 1:
        whispered += _remnants(rng, speech, power)
    if rng.random() < 0.45:
        whispered += _wind(rng, magnitudes) * gain(rng.uniform(-15, 14))
    return whispered, active[frames]


def _remnants(rng: Generator, speech: Floats, power: Floats) -> Floats:
    """Return what whisper keeps of the real speech: its consonants, its treble, and now and then a slip into voice."""
    consonant = (_vowel_share(power) < 0.4)[:, None] * gain(high_pass(800, 3))
    kept = signals.synthesise(signals.analyse(speech) * np.maximum(consonant, gain(high_pass(4000, 8))))
    slips = (wander(rng, len(speech), 50) - rng.uniform(1.3, 3)).clip(0, 0.5)
    return unit(kept) * gain(rng.uniform(-12, 0)) + unit(speech) * slips


def _wind(rng: Generator, magnitudes: Floats) -> Floats:
    """Return the rumble and pops of breath that strikes a close microphone."""
    flow = magnitudes.mean(axis=1) * np.exp(wander(rng, len(magnitudes), len(magnitudes) / 12) * rng.uniform(0, 2))
    return unit(signals.shaped_noise(rng, flow[:, None] * gain(low_pass(between(rng, 50, 450), rng.uniform(1, 3)))))


def voiced(rng: Generator, speech: Floats) -> tuple[Floats, Activity]:
    """Return the speech as it is, or soft-spoken: harmonics low in the spectrum and breath above."""
    power = np.abs(signals.analyse(speech)) ** 2 + np.float32(1e-14)
    active = activity(power)
    if rng.random() < 0.55:
        return unit(speech), active
    breath = unit(signals.shaped_noise(rng, _whisper_spectrum(rng, power, active)))
    murmur = unit(signals.filtered(speech, low_pass(between(rng, 300, 2500), rng.uniform(1, 3))))
    murmur *= np.repeat(gain(wander(rng, len(active), len(active) / 30) * rng.uniform(0, 4)), HOP)
    return unit(murmur + breath * gain(rng.uniform(-18, 2))), active
