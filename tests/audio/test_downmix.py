import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.audio.downmix import downmix

RATE = 16_000
SECONDS = 12
TIME = np.arange(SECONDS * RATE) / RATE


def noise(seed, low=200, high=7_600):
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(len(TIME)))
    hertz = np.arange(len(spectrum)) / SECONDS
    sound = np.fft.irfft(spectrum * ((hertz >= low) & (hertz <= high)))
    return 0.05 * sound / sound.std()


def whisper(seed=1):
    """Noise in syllables."""
    return noise(seed) * (0.02 + np.sin(2 * np.pi * 1.7 * TIME) ** 2 * (np.sin(2 * np.pi * 0.6 * TIME) > -0.7))


def mixed(*channels, block=50_000):
    samples = np.stack(channels, axis=1).astype(np.float32)
    blocks = (samples[start : start + block] for start in range(0, len(samples), block))
    return np.concatenate([np.empty(0), *downmix(blocks, len(channels))])


def decibels_by_second(sound):
    return 10 * np.log10((sound.reshape(-1, RATE) ** 2).mean(axis=1) + 1e-20)


def decibels_by_band(sound):
    power = (np.abs(np.fft.rfft(sound.reshape(-1, 640) * np.hanning(640))) ** 2).mean(axis=0)
    return 10 * np.log10(power[300 // 25 : 7_000 // 25])


def decibels_kept(source, mix):
    """How much of one source is in the mix, whatever its sign from moment to moment."""
    source, mix = source.reshape(-1, RATE // 2), mix.reshape(-1, RATE // 2)
    return 10 * np.log10(((source * mix).sum(axis=1) ** 2 / (source**2).sum(axis=1)).sum() / (source**2).sum())


VOICE = whisper()
SILENCE = 0 * VOICE
LAYOUTS = {
    "antiphase": (VOICE, -VOICE),
    "phase flips midway": (VOICE, VOICE * np.where((TIME > 3.8) & (TIME < 8.1), -1, 1)),
    "one ear": (SILENCE, VOICE),
    "ear to ear": (VOICE * (TIME % 4 < 2), VOICE * (TIME % 4 >= 2)),
    "antiphase, panning": (VOICE * TIME / SECONDS, -VOICE * (1 - TIME / SECONDS)),
    "centre of 5.1": (SILENCE, SILENCE, VOICE, SILENCE, SILENCE, SILENCE),
    "last of five": (SILENCE, SILENCE, SILENCE, SILENCE, VOICE),
    "front against back": (VOICE, VOICE, -VOICE, -VOICE),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_second_is_much_quieter_than_the_louder_channel(layout):
    channels = LAYOUTS[layout]
    louder = np.max([decibels_by_second(channel) for channel in channels], axis=0)
    change = decibels_by_second(mixed(*channels)) - louder
    assert -4 < change.min() <= change.max() < 3.1


@pytest.mark.parametrize(("delay", "dip"), [(1, 1), (3, 1), (10, 1), (16, 4.6), (40, 4.6)])
def test_a_delay_between_the_ears_cuts_no_notches(delay, dip):
    assert (decibels_by_band(mixed(VOICE, np.roll(VOICE, delay))) - decibels_by_band(VOICE)).min() > -dip


def test_loud_bass_in_both_ears_does_not_hide_a_cancelling_whisper():
    bass = 8 * noise(2, 30, 120)
    assert decibels_kept(VOICE, mixed(bass + VOICE, bass - VOICE)) > -6


@pytest.mark.parametrize("rain_level", [0.3, 1, 4])
def test_each_ear_keeps_its_own_sound(rain_level):
    rain = rain_level * noise(2)
    mix = mixed(VOICE, rain)
    assert min(decibels_kept(VOICE, mix), decibels_kept(rain, mix)) > -6.5


def test_a_voice_in_one_ear_survives_louder_cancelling_sound_in_both():
    tapping = 2 * noise(2)
    mix = mixed(1.6 * tapping, VOICE - tapping)
    assert min(decibels_kept(VOICE, mix), decibels_kept(1.6 * tapping, mix)) > -9


def test_equal_channels_come_out_exactly():
    assert np.array_equal(mixed(VOICE, VOICE), VOICE.astype(np.float32))


def test_the_mix_changes_without_clicks():
    tone = 0.3 * np.sin(2 * np.pi * 200 * TIME)
    mix = mixed(tone * TIME / SECONDS, tone * np.cos(2 * np.pi * TIME / 5))
    assert np.abs(np.diff(mix, 2)).max() < 2 * np.abs(np.diff(tone, 2)).max()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(length=st.integers(0, 40_000), channels=st.integers(1, 7), block=st.integers(500, 50_000))
def test_every_sample_comes_out_once_and_in_place(length, channels, block):
    sound = VOICE[:length].astype(np.float32)
    np.testing.assert_allclose(mixed(*[sound] * channels, block=block), sound, atol=1e-6)
