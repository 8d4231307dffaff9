"""Mix voices, sounds and music into labelled scenes, as some room, microphone and codec would pass them on."""

from typing import NamedTuple

import ffmpeg
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage

from curator.audio.spectrum import STEP, Floats, decibels
from curator.rules.spans import RATE
from training import music, signals, sounds, voices
from training.recordings import Bank
from training.signals import between, colour, gain, unit

STEPS = 48
LENGTH = STEPS * STEP
NO_SPEECH, WHISPER, VOICED, IGNORED = 0, 1, 2, -1
CODECS = (  # each with its container, its delay in samples, and its options
    ("ogg", 0, {"acodec": "libopus", "b:a": "20k", "compression_level": 0}),
    ("ogg", 0, {"acodec": "libopus", "b:a": "32k", "compression_level": 0, "application": "lowdelay"}),
    ("adts", 1024, {"acodec": "aac", "b:a": "24k", "aac_coder": "fast"}),
    ("mp3", 1105, {"acodec": "libmp3lame", "b:a": "24k", "compression_level": 9}),
)


class Scene(NamedTuple):
    samples: Floats
    speech: NDArray[np.int_]  # a class for each step
    music: NDArray[np.int_]  # 1, 0 or IGNORED for each step


def _recorded(rng: Generator, bank: Bank, kind: str, slowest: float, fastest: float) -> Floats:
    recording = bank[kind][rng.integers(len(bank[kind]))]
    return unit(signals.excerpt(rng, recording, LENGTH, between(rng, slowest, fastest)))


def _sound(rng: Generator, bank: Bank) -> Floats:
    if rng.random() < 0.3:
        sound = signals.filtered(_recorded(rng, bank, "sound", 0.5, 2), colour(rng, 4))
    else:
        sound = sounds.GENERATORS[rng.integers(len(sounds.GENERATORS))](rng, LENGTH)
    return unit(sound)


def _music(rng: Generator, bank: Bank) -> Floats:
    return unit(_recorded(rng, bank, "music", 0.65, 1.5) if rng.random() < 0.6 else music.compose(rng, LENGTH))


def _foreground(rng: Generator, bank: Bank) -> tuple[Floats, NDArray[np.int_]]:
    kind = rng.choice([WHISPER, VOICED, NO_SPEECH], p=[0.45, 0.21, 0.34])
    speech = _recorded(rng, bank, "speech", 0.8, 1.25)
    if kind == NO_SPEECH:
        sound, trick = _sound(rng, bank), rng.random()
        if trick < 0.08:
            sound = sounds.pulsed(rng, sound, speech)
        elif trick < 0.18:  # so that the marks of the simulation are no sign of whisper
            sound = voices.whisper(rng, sound)[0]
        return unit(sound), np.full(STEPS, NO_SPEECH)
    if rng.random() < 0.2:
        speech = voices.single_words(rng, speech)
    samples, active = (voices.whisper if kind == WHISPER else voices.voiced)(rng, speech)
    middle = np.median(active.reshape(STEPS, -1), axis=1)
    return samples, np.select([middle == voices.SPOKEN, middle == voices.SILENT], [kind, NO_SPEECH], IGNORED)


def _microphone(rng: Generator, samples: Floats) -> Floats:
    response = colour(rng, rng.uniform(0, 4))
    if rng.random() < 0.25:
        response += signals.high_pass(between(rng, 60, 450), rng.uniform(1, 4))
    if rng.random() < 0.15:
        response += signals.low_pass(rng.uniform(3200, 7500), between(rng, 3, 30))
    samples = unit(signals.filtered(samples, response))
    if rng.random() < 0.12:  # noise reduction, which leaves warbling islands in the spectrum
        spectra = signals.analyse(samples)
        power = ndimage.uniform_filter(np.abs(spectra) ** 2, rng.integers(2, 6)).clip(0)
        noise = np.percentile(power, 20, axis=0) * between(rng, 1, 6) + 1e-12
        samples = unit(signals.synthesise(spectra * np.maximum(power / (power + noise), 0.2) ** 2))
    if rng.random() < 0.15:  # a compressor, or a noise gate
        loudness = ndimage.gaussian_filter1d(np.abs(samples).reshape(-1, 64).mean(axis=1), between(rng, 3, 30))
        samples = unit(samples * np.repeat(np.minimum(loudness + 0.02, 1.5) ** rng.uniform(-0.5, 0.9), 64))
    if rng.random() < 0.05:
        limit = rng.uniform(1, 4)
        samples = samples.clip(-limit, limit)
    return samples


def _take(rng: Generator, bank: Bank) -> Scene:
    samples, speech = _foreground(rng, bank)
    playing = np.zeros(STEPS, int)
    if rng.random() < 0.4:
        samples = samples + _sound(rng, bank) * gain(rng.uniform(-28, -2))
    if rng.random() < 0.5:
        samples = unit(signals.reverberant(rng, samples, between(rng, 0.05, 0.8), rng.uniform(-20, 2)))
    if rng.random() < 0.3:
        tune = _music(rng, bank)
        level = decibels(ndimage.uniform_filter1d(tune.reshape(STEPS, -1).var(axis=1), 5))
        playing = np.where(level > -12, 1, IGNORED)
        alone = (speech == NO_SPEECH).all() and rng.random() < 0.6
        samples = unit(samples + tune * gain(rng.uniform(10, 50) if alone else rng.uniform(-24, 0)))
    if rng.random() < 0.25:
        samples = samples + unit(sounds.hum(rng, LENGTH)) * gain(rng.uniform(-42, -8))
    tilt = signals.low_pass(between(rng, 30, 8000), rng.uniform(0.4, 1.2)) + colour(rng, 2)
    samples = samples + unit(signals.filtered(signals.hiss(rng, LENGTH), tilt)) * gain(-between(rng, 8, 60))
    return Scene(_microphone(rng, samples), speech, playing)


def _cut_between(rng: Generator, first: Scene, second: Scene) -> Scene:
    cut = rng.integers(6, STEPS - 6)
    samples = np.r_[first.samples[: cut * STEP], second.samples[cut * STEP :] * gain(rng.normal(0, 10))]
    playing = np.r_[first.music[:cut], second.music[cut:]]
    if first.music[cut] != second.music[cut]:
        playing[cut - 2 : cut + 2] = IGNORED
    return Scene(samples, np.r_[first.speech[:cut], second.speech[cut:]], playing)


def _through_codec(rng: Generator, scenes: list[Scene]) -> list[Scene]:
    container, delay, options = CODECS[rng.integers(len(CODECS))]
    joined = np.concatenate([scene.samples * (0.7 / (np.abs(scene.samples).max() + 1e-9)) for scene in scenes])
    raw = {"format": "f32le", "ac": 1, "ar": RATE}
    encode = ffmpeg.input("-", **raw).output("-", format=container, **options)
    packed = encode.run(input=joined.astype(np.float32).tobytes(), quiet=True)[0]
    decoded = np.frombuffer(ffmpeg.input("-").output("-", **raw).run(input=packed, quiet=True)[0], np.float32)
    rows = np.resize(decoded[delay:], (len(scenes), LENGTH))
    return [scene._replace(samples=row) for scene, row in zip(scenes, rows, strict=True)]


def batch(rng: Generator, bank: Bank, takes: int) -> list[Scene]:
    """Return this many takes, and a quarter as many again that cut from one take to another."""
    scenes = [_take(rng, bank) for _ in range(takes)]
    scenes[: takes // 6] = _through_codec(rng, scenes[: takes // 6])
    return scenes + [_cut_between(rng, *(scenes[i] for i in rng.integers(takes, size=2))) for _ in range(takes // 4)]
