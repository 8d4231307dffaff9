"""What ASMR does to a whisper detector. The whisper is simulated, by another method than training's."""

import numpy as np
import pytest

from curator.audio.spectrum import STEP, spectrogram
from curator.rules.spans import RATE
from curator.screening import detector, timeline
from curator.screening.doubts import find_doubts
from curator.screening.measure import measure
from tests.screening.sounds import hiss, tune, voiced, whisper
from training import backgrounds, mouth, signals

WHISPER, VOICED, PAUSE = (0.98, 0.01, 0.01), (0.01, 0.98, 0.01), (0.01, 0.01, 0.01)


def measured(samples):
    floor = np.resize(hiss(60, 9), len(samples)) * 0.03
    return measure([((samples + floor) * 0.01).astype(np.float32)])


def seconds_of(found, label):
    return sum(span.end - span.start for span in found.spans if span.label == label)


def edges(stretches):
    return [edge for stretch in stretches for edge in (stretch.start, stretch.end)]


def heard(*parts):
    """Make the detector's output from pairs of seconds and probabilities."""
    return np.concatenate([np.tile(np.float32(row), (timeline.steps(seconds), 1)) for seconds, row in parts])


def labelled(*parts):
    probabilities = heard(*parts)
    spans = timeline.spans(timeline.label_steps(probabilities), len(probabilities) * STEP / RATE)
    return [span.label for span in spans]


@pytest.mark.parametrize("seed", range(3))
def test_sparse_words_are_found_among_louder_mouth_sounds(seed):
    rng = np.random.default_rng(seed)
    words = whisper(16, seed).reshape(20, -1) * np.hanning(RATE * 4 // 5) ** 0.25
    sparse = np.pad(words, ((0, 0), (0, RATE * 7 // 10))).ravel()
    noises = 2.5 * mouth.clicks(rng, len(sparse)) + 2 * signals.unit(backgrounds.rumble(rng, len(sparse)))
    assert seconds_of(measured(sparse + noises), "whisper") > 27
    assert seconds_of(measured(noises), "whisper") == 0


@pytest.mark.parametrize("make", [mouth.breathing, mouth.clicks])
def test_a_mouth_that_says_nothing_is_not_whisper(make):
    sound = np.concatenate([signals.unit(make(np.random.default_rng(seed), 8 * RATE)) for seed in range(4)])
    assert seconds_of(measured(sound), "whisper") < 1


def test_a_short_slip_into_voice_is_found_to_within_half_a_second():
    found = measured(np.r_[whisper(10), voiced(2, 1), whisper(10, 2)])
    assert edges(span for span in found.spans if span.label == "voiced") == pytest.approx([10, 12], abs=0.5)


def test_five_seconds_of_music_under_whisper_are_found_to_within_a_second():
    samples = whisper(30).copy()
    samples[12 * RATE : 17 * RATE] += tune(5) * 10 ** (-10 / 20)
    assert edges(flag for flag in measured(samples).flags if flag.kind == "music") == pytest.approx([12, 17], abs=1)


def test_the_network_looks_no_further_than_the_context_it_is_given():
    samples = (np.r_[whisper(12), tune(12)] * 0.02).astype(np.float32)
    middle, reach = 75, detector.CONTEXT_STEPS

    def probabilities(part):
        listener = detector.Detector()
        listener.add(part, spectrogram(part))
        return listener.finish()

    near = samples[(middle - reach) * STEP : (middle + reach + 1) * STEP]
    assert probabilities(near)[reach] == pytest.approx(probabilities(samples)[middle], abs=1e-4)


def test_a_pause_belongs_to_the_speech_only_if_it_is_short_and_the_same_speech_goes_on():
    assert labelled((2, WHISPER), (2.5, PAUSE), (2, WHISPER)) == ["whisper"]
    assert labelled((2, WHISPER), (4, PAUSE), (2, WHISPER)) == ["whisper", "other", "whisper"]
    assert labelled((2, WHISPER), (2, PAUSE), (2, VOICED)) == ["whisper", "other", "voiced"]


def test_a_sound_that_is_never_surely_speech_is_not_joined_to_the_whisper():
    assert labelled((2, WHISPER), (2, PAUSE), (8, (0.85, 0.01, 0.01))) == ["whisper", "other"]


def test_speech_that_may_as_well_be_voiced_is_not_whisper():
    assert labelled((5, (0.55, 0.43, 0.01))) == ["voiced"]


@pytest.mark.parametrize(
    ("reason", "unsure"),
    [("voiced", (0.7, 0.28, 0.01)), ("music", (0.98, 0.01, 0.6)), ("no_speech", (0.6, 0.01, 0.01))],
)
def test_a_near_miss_is_a_doubt_and_plain_pauses_and_cuts_are_not(reason, unsure):
    plain = (4, WHISPER), (2, PAUSE), (4, WHISPER), (4, VOICED), (6, WHISPER)
    probabilities = heard(*plain, (4, unsure), (6, WHISPER))
    (doubt,) = find_doubts(probabilities, timeline.label_steps(probabilities), 30)
    assert doubt.reason == reason
    assert 20 < (doubt.start + doubt.end) / 2 < 24
