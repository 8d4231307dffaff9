"""Make whisper and soft speech from ordinary speech.

Whisper differs from speech in more than its noisy source: the first formant rises, the vowels lose level against
the consonants, the spectrum flattens and the pace slows. Each is drawn at random, so that no one imitation is learned.
Voiced speech gets the same timing and mouth sounds, so that only the voice tells the two apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage

from curator.audio.spectrum import Floats, bridged, decibels
from curator.rules.spans import RATE
from training import delivery, mouth, signals
from training.delivery import Delivery
from training.signals import FRAME_RATE, HERTZ, HOP, between, colour, gain, high_pass, low_pass, unit, wander

SILENT, UNSURE, SPOKEN = 0, 1, 2
Activity = NDArray[np.int_]  # one of the three for each frame


class _Source(NamedTuple):
    """Clean speech, frame by frame."""

    spectra: NDArray[np.complex64]
    power: Floats
    level: Floats  # in decibels under its loud frames
    vowel: Floats  # the share of the power that lies under 2.5 kHz


def _analysed(speech: Floats) -> _Source:
    spectra = signals.analyse(speech)
    power = np.abs(spectra) ** 2 + np.float32(1e-10)
    whole = power[:, 3:].sum(axis=1)
    level = decibels(whole)
    vowel = ndimage.uniform_filter1d(power[:, 3:80].sum(axis=1) / whole, 3).clip(0, 1)
    return _Source(spectra, power, level - np.percentile(level, 95), vowel)


def _activity(source: _Source, plan: Delivery) -> Activity:
    """Say where the words are. A short pause is part of the speech; a longer one or a faint sound is neither."""
    level = ndimage.maximum_filter1d(source.level, 3)
    vowel = (level > -15) & (source.vowel > 0.5) & (level > np.percentile(level, 5) + 10)
    words = (ndimage.maximum_filter1d(vowel, FRAME_RATE // 2) & (level > -24))[plan.frames] & (plan.gains > 0.05)
    spoken = bridged(words, int(0.7 * FRAME_RATE))
    near = ndimage.maximum_filter1d(bridged(spoken, int(1.8 * FRAME_RATE)), FRAME_RATE // 2)
    faint = (level > -22)[plan.frames] & (plan.gains > 0)
    return np.where(spoken, SPOKEN, np.where(near | faint, UNSURE, SILENT))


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
    if rng.random() < 0.65:
        emphasis = gain(2 * high_pass(between(rng, 300, 3000), 1))
        return decibels(_linear_prediction(power * emphasis, int(rng.integers(13, 25))) / emphasis)
    cepstrum = fft.irfft(decibels(ndimage.maximum_filter1d(power, rng.integers(3, 8), axis=1)))
    quefrency = np.minimum(np.arange(signals.FRAME), np.arange(signals.FRAME, 0, -1))
    return fft.rfft(cepstrum / (1 + (quefrency / rng.uniform(22, 42)) ** 8).astype(np.float32)).real


def _whispered_envelope(rng: Generator, envelope: Floats, vowel: Floats, level: Floats) -> Floats:
    """Swap the voice's spectrum for that of turbulence, and change how sharp and how high the formants are."""
    weights = vowel * (level >= np.percentile(level, 65)) + np.float32(1e-6)
    average = ndimage.gaussian_filter1d(weights @ envelope / weights.sum(), 10)
    broad = ndimage.uniform_filter1d(envelope, 41, axis=1)
    envelope = envelope + (envelope - broad) * rng.uniform(-0.5, 0.8)
    if rng.random() < 0.3:  # formants so narrow that they nearly whistle
        crest = (envelope == ndimage.maximum_filter1d(envelope, 13, axis=1)) & (envelope > broad + 3)
        envelope += ndimage.gaussian_filter(crest.astype(np.float32), (1, 0.6)) * rng.uniform(5, 25)
    noise = -(average - average[20:100].mean()) * rng.uniform(0.3, 1) + colour(rng, 2.5)
    noise += high_pass(between(rng, 130, 1100), rng.uniform(1, 4)) + low_pass(between(rng, 1500, 9000), 2)
    noise += signals.resonances(rng, int(rng.integers(0, 5)), 14, 30, 300)  # the windpipe, the nose and the teeth
    envelope += noise * (vowel + (1 - vowel) * rng.uniform(0.2, 1))[:, None]
    raised = HERTZ - rng.uniform(0, 300) * np.exp(-HERTZ / 1500) * np.minimum(HERTZ / 400, 1)
    return envelope[:, np.round(raised / HERTZ[1]).astype(int).clip(0)]


def _whispered_level(rng: Generator, level: Floats, vowel: Floats) -> Floats:
    """Whisper has less range than speech. Its consonants can be far louder than its vowels, or swallowed."""
    wanted = level * rng.uniform(0.45, 1.1) + (1 - vowel) * rng.uniform(-8, 16)
    wanted += wander(rng, len(level), len(level) / between(rng, 4, 60)) * rng.uniform(0, 4)
    quiet = max(float(np.percentile(level, 10)) + 6, rng.uniform(-42, -24))  # the source's own noise stays down
    return wanted + np.minimum(level - min(quiet, -15), 0).clip(-15) * rng.uniform(0.5, 2)


def _at_level(envelope: Floats, level: Floats) -> Floats:
    magnitudes = gain(envelope - envelope.max(axis=1, keepdims=True))
    return magnitudes * (gain(level) / np.linalg.norm(magnitudes, axis=1))[:, None]


def _turbulence(rng: Generator, source: _Source, envelope: Floats, plan: Delivery) -> Floats:
    level, vowel = source.level[: len(envelope)], source.vowel[: len(envelope)]
    if rng.random() < 0.12:  # the plainest imitation: the same filter and levels, less the bass
        tilt = high_pass(between(rng, 500, 4000), 1) + high_pass(between(rng, 200, 700), 2)
        magnitudes = _at_level(envelope, level) * gain(tilt)
    else:
        magnitudes = _at_level(_whispered_envelope(rng, envelope, vowel, level), _whispered_level(rng, level, vowel))
    smooth = ndimage.uniform_filter1d(magnitudes[plan.frames], int(between(rng, 1, 10 if plan.stretched else 5)), 0)
    sound = signals.shaped_noise(rng, smooth * plan.gains[:, None])
    if rng.random() < 0.25:  # saliva and soft tissue flutter in the stream
        sound *= gain(wander(rng, len(sound), len(sound) / RATE * between(rng, 30, 300)) * rng.uniform(1, 5))
    return unit(sound)


def _voice(rng: Generator, source: _Source, envelope: Floats, plan: Delivery) -> Floats:
    """Return the speech with its voice: its own if the timing allows, and otherwise a generated one."""
    if not plan.stretched:
        return unit(signals.synthesise(source.spectra[plan.frames] * plan.gains[:, None]))
    length = len(plan.frames) * HOP
    tune = wander(rng, length, length / RATE * between(rng, 1.5, 6)) * rng.uniform(0.04, 0.2)
    jitter = wander(rng, length, length / 100) * between(rng, 0.002, 0.025)
    cycles = np.cumsum(between(rng, 80, 280) * np.exp(tune + jitter), dtype=float) / RATE
    pulses = np.diff(cycles % 1, prepend=0).astype(np.float32)
    magnitudes = _at_level(envelope, source.level[: len(envelope)])[plan.frames] * plan.gains[:, None]
    voicing = source.vowel[plan.frames, None] ** 2 * gain(low_pass(between(rng, 2000, 6000), 2))
    excitation = signals.analyse(unit(pulses)) * voicing + signals.analyse(signals.hiss(rng, length)) * (1 - voicing)
    return unit(signals.synthesise(excitation * magnitudes))


def _murmur(rng: Generator, voice: Floats) -> Floats:
    return unit(signals.filtered(voice, low_pass(between(rng, 300, 2500), rng.uniform(1, 3))))


def _consonants(source: _Source, plan: Delivery) -> Floats:
    """Return what whisper keeps of the real speech: its unvoiced consonants and its treble."""
    kept = np.maximum((source.vowel[plan.frames] < 0.4)[:, None] * gain(high_pass(800, 3)), gain(high_pass(4000, 8)))
    return unit(signals.synthesise(source.spectra[plan.frames] * kept * plan.gains[:, None]))


def _close_up(rng: Generator, speech: Floats, active: Activity, plan: Delivery, loudest_clicks: float) -> Floats:
    """Bring the words to a level of one, and add the other sounds of the mouth."""
    speech = unit(speech) * np.float32(np.sqrt(max((active == SPOKEN).mean(), 0.05)))
    flow = np.abs(speech).reshape(-1, HOP).mean(axis=1)
    sounding = ndimage.uniform_filter1d(flow, 5) > 0.15
    if rng.random() < 0.55:
        edges = np.flatnonzero(np.diff(sounding)) * HOP
        speech += mouth.clicks(rng, len(speech), edges) * gain(rng.uniform(-24, loudest_clicks))
    if rng.random() < 0.5:
        speech += mouth.breaths_between(rng, plan.gains == 0) * gain(rng.uniform(-22, loudest_clicks - 10))
    if rng.random() < 0.4:
        speech += mouth.gusts(rng, flow) * gain(rng.uniform(-15, loudest_clicks + 2))
    return speech


def _prepared(rng: Generator, speech: Floats, stretched: bool) -> tuple[_Source, Floats, Delivery]:
    source = _analysed(speech)
    plan = delivery.plan(rng, source.level, source.vowel, stretched)
    return source, _envelope(rng, source.power[: plan.frames.max() + 1]), plan


def whisper(rng: Generator, speech: Floats) -> tuple[Floats, Activity]:
    source, envelope, plan = _prepared(rng, speech, stretched=rng.random() < 0.6)
    sound = _turbulence(rng, source, envelope, plan)
    if not plan.stretched and rng.random() < 0.75:
        sound += _consonants(source, plan) * gain(rng.uniform(-12, 3))
    if rng.random() < 0.3:  # the voice catches for a moment, as it does in most people's whisper
        curve = wander(rng, len(sound), len(sound) / RATE * between(rng, 5, 14))
        catches = (curve - rng.uniform(0.9, 1.8)).clip(0, 0.3)
        murmur = _murmur(rng, _voice(rng, source, envelope, plan))
        sound += murmur * (catches * between(rng, 1, 5) + between(rng, 0.01, 0.1))
    active = _activity(source, plan)
    return _close_up(rng, sound, active, plan, loudest_clicks=12), active


def voiced(rng: Generator, speech: Floats) -> tuple[Floats, Activity]:
    """Return the speech as it is, or soft-spoken: harmonics low in the spectrum and breath above."""
    source, envelope, plan = _prepared(rng, speech, stretched=rng.random() < 0.2)
    sound = _voice(rng, source, envelope, plan)
    if rng.random() < 0.45:
        murmur = _murmur(rng, sound) * gain(wander(rng, len(sound), len(sound) / RATE * 4) * rng.uniform(0, 4))
        sound = unit(murmur) + _turbulence(rng, source, envelope, plan) * gain(rng.uniform(-20, 1))
    active = _activity(source, plan)
    return _close_up(rng, sound, active, plan, loudest_clicks=2), active


def breathed(rng: Generator, speech: Floats) -> Floats:
    """Return breathing through a real mouth's shape: whisper in all but the movement."""
    source = _analysed(speech)
    plan = delivery.held(rng, source.level, source.vowel)
    return _turbulence(rng, source, _envelope(rng, source.power[: plan.frames.max() + 1]), plan)


def imitated(rng: Generator, sound: Floats) -> Floats:
    """Put a sound that is no speech through the simulation, so that the simulation's marks are no sign of whisper."""
    return _turbulence(rng, *_prepared(rng, sound, stretched=rng.random() < 0.5))
