"""The proposal and the utterances, as pure functions of what the analyses found."""

from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.audio.spectrum import spectrogram
from curator.rules.spans import RATE, in_samples, intersect, subtract, total_samples, union
from curator.screening.analyses.whisper import Timeline
from curator.screening.analysis import Result
from curator.screening.checks import summarise
from curator.screening.pauses import find_pauses, speech_power
from curator.screening.results import Doubt, Flag, LabelledSpan
from curator.screening.utterances import utterances


def screened(parts, flags=(), doubts=(), pauses=None):
    """Parts are (seconds, label). By default there is a pause of 0.4 s every 2 s."""
    edges = [0, *accumulate(seconds for seconds, _ in parts)]
    spans = [
        LabelledSpan(start=a, end=b, label=label) for (a, b), (_, label) in zip(pairwise(edges), parts, strict=True)
    ]
    pauses = [(at - 0.2, at + 0.2) for at in range(2, int(edges[-1]), 2)] if pauses is None else pauses
    flags = [Flag(start=start, end=end, kind=kind, listen_at=start, strength=1) for start, end, kind in flags]
    timeline = Timeline(seconds=edges[-1], spans=spans, pauses=pauses)
    return summarise({"whisper": timeline, "quality": Result(flags=flags, doubts=doubts)})


def reasons(screening):
    return [(round(cut.start), round(cut.end), cut.reason) for cut in screening.cuts]


def test_each_cut_has_its_reason():
    parts = [(12, "music"), (6, "voiced"), (20, "whisper"), (10, "other"), (60, "whisper")]
    found = screened(parts, [(60, 70, "second_voice"), (66, 80, "other_language"), (90, 100, "noise")])
    assert reasons(found) == [
        *[(0, 12, "music"), (12, 18, "voiced"), (38, 48, "no_speech")],
        *[(60, 70, "second_voice"), (70, 80, "other_language")],
    ]


def test_a_natural_pause_stays_in_and_a_long_lull_does_not():
    found = screened([(10, "whisper"), (3, "other"), (11, "whisper"), (8, "other"), (10, "whisper")])
    assert reasons(found) == [(24, 32, "no_speech")]


def test_a_cut_that_is_found_inside_a_word_grows_to_the_pauses():
    found = screened([(40, "whisper")], [(11, 19, "music")])
    assert found.keep == ((0, 10), (20, 40))


def test_a_syllable_of_voice_and_a_sliver_of_silence_cost_no_cut():
    found = screened([(0.5, "other"), (10.5, "whisper"), (0.25, "voiced"), (10.5, "whisper"), (0.5, "other")])
    assert found.cuts == ()
    assert [(doubt.start, doubt.reason) for doubt in found.doubts] == [(11, "voiced")]


def test_only_kept_places_are_doubts():
    doubts = [Doubt(start=at, end=at + 4, reason="voiced", strength=at / 100) for at in (2, 12, 28)]
    found = screened([(10, "whisper"), (20, "music"), (10, "whisper")], doubts=doubts)
    assert [(doubt.start, doubt.end) for doubt in found.doubts] == [(30.1, 32), (2, 6)]


LABELS = st.sampled_from(["whisper", "whisper", "voiced", "music", "other"])


@st.composite
def screenings(draw):
    parts = draw(st.lists(st.tuples(st.integers(1, 400).map(lambda n: n / 4), LABELS), min_size=1, max_size=12))
    ticks = int(sum(seconds for seconds, _ in parts) * 4)
    edges = [edge / 4 for edge in sorted(draw(st.sets(st.integers(0, ticks), max_size=80)))]
    flagged = draw(st.lists(st.tuples(st.integers(0, ticks - 1), st.integers(1, 60)), max_size=3))
    flags = [(start / 4, min(ticks, start + size) / 4, "second_voice") for start, size in flagged]
    return screened(parts, flags, pauses=list(zip(edges[::2], edges[1::2], strict=False)))


@given(screenings())
def test_any_proposal_covers_the_clip_keeps_nothing_unwanted_and_cuts_in_pauses(found):
    length, kept, cuts = round(found.seconds * RATE), found.kept_spans, [cut.span for cut in found.cuts]
    assert union([*kept, *cuts]) == [(0, length)]
    assert not intersect(kept, cuts)
    assert not intersect(kept, [flag.span for flag in found.flags])
    assert not intersect(kept, [span.span for span in found.spans if span.label == "music"])
    pauses = [(0, 0), *map(in_samples, found.pauses), (length, length)]
    assert all(any(low <= edge <= high for low, high in pauses) for span in kept for edge in span)


@given(screenings(), st.integers(0, 100 * RATE))
def test_utterances_are_short_apart_and_hold_the_kept_whisper(found, start):
    kept = [(start, round(found.seconds * RATE))]
    parts = utterances(found, kept)
    assert all(0 < end - start <= 30 * RATE for start, end in parts)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(parts))
    assert not subtract(parts, kept)
    whisper = intersect([span.span for span in found.spans if span.label == "whisper"], kept)
    lost = subtract(subtract(whisper, map(in_samples, found.pauses)), parts)
    assert all(end - start < RATE // 2 for start, end in lost)


def test_a_long_monologue_is_parted_at_its_longest_pauses():
    found = screened([(70, "whisper")], pauses=[(8, 8.2), (21, 22), (28, 28.2), (40, 40.3), (47, 48)])
    assert utterances(found, found.kept_spans) == list(map(in_samples, [(0, 21.25), (21.75, 47.25), (47.75, 70)]))


@pytest.mark.parametrize("background", [0.001, 0.3])
def test_pauses_lie_between_words_even_over_noise(background):
    rng = np.random.default_rng(0)
    word, closure, pause = np.ones(RATE // 4), np.zeros(RATE // 12), np.zeros(RATE // 3)
    envelope = np.tile(np.r_[word, closure, word, pause], 20)
    samples = (rng.standard_normal(len(envelope)) * (envelope + background)).astype(np.float32)
    span = LabelledSpan(start=0, end=len(samples) / RATE, label="whisper")
    found = [in_samples(each) for each in find_pauses(speech_power(spectrogram(samples)), [span])]
    assert len(found) == 20
    assert total_samples(found) > 20 * RATE // 5
    assert not any(envelope[start + 320 : end - 320].any() for start, end in found)
