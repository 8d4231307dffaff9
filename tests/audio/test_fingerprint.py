from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.audio.convert import convert
from curator.audio.fingerprint import equivalent, fingerprint_wav, overlaps, same_recording
from curator.errors import CuratorError
from curator.rules.spans import RATE, total_samples
from tests.screening.sounds import hiss, reupload, saved, whisper


@pytest.fixture(scope="module")
def of(tmp_path_factory):
    path = tmp_path_factory.mktemp("fingerprints") / "clip.wav"
    return lambda samples, decibels=-30: fingerprint_wav(saved(path, samples, decibels))


@pytest.fixture(scope="module")
def original(of):
    return of(whisper(60))


@pytest.mark.parametrize("start", [0, 11.11])
def test_a_reencoded_copy_is_the_same_recording_and_equivalent_only_when_whole(tmp_path, original, start):
    convert(reupload(saved(tmp_path / "a.wav", whisper(60)), tmp_path / "b.m4a", start), tmp_path / "b.wav")
    again = fingerprint_wav(tmp_path / "b.wav")
    assert same_recording(original, again)
    assert same_recording(again, original)
    assert equivalent(original, again) == (start == 0)


@given(start=st.integers(0, 45 * RATE), seconds=st.integers(10, 15), decibels=st.integers(-55, -25))
def test_any_excerpt_is_found_at_its_place(of, original, start, seconds, decibels):
    (found,) = overlaps(of(whisper(60)[start : start + seconds * RATE], decibels), original)
    assert found.offset == pytest.approx(start, abs=RATE // 40)
    assert (found.start, found.end) == pytest.approx((0, seconds * RATE), abs=RATE)


def test_a_span_has_the_fingerprint_of_its_samples(of, tmp_path):
    path = saved(tmp_path / "a.wav", whisper(20))
    assert fingerprint_wav(path, 1234, 9 * RATE) == of(whisper(20)[1234 : 9 * RATE])


def test_a_replaced_passage_is_not_equivalent_and_is_left_out_of_the_overlap(of, original):
    edited = of(np.r_[whisper(20), whisper(6, 1), whisper(60)[26 * RATE :]])
    assert not equivalent(original, edited)
    edges = [edge / RATE for found in overlaps(original, edited) for edge in found[:2]]
    assert edges == pytest.approx([0, 20, 26, 60], abs=2)


def test_a_shared_opening_is_not_the_same_recording(of, original):
    other = of(np.r_[whisper(12), whisper(48, 1)])
    assert overlaps(original, other)
    assert not same_recording(original, other)


def test_unrelated_sound_silence_and_tones_match_nothing(of, original):
    tone = np.sin(np.arange(40 * RATE) * 0.4)
    assert overlaps(original, of(whisper(60, 1))) == []
    assert overlaps(of(hiss(40)), of(hiss(40, 1))) == []
    for filler in (tone, tone * 0):
        assert not same_recording(of(np.r_[filler, whisper(9)]), of(np.r_[filler, whisper(9, 1)]))
    assert not equivalent(original, of(np.zeros(60 * RATE)))


def test_every_round_of_a_loop_is_matched(of):
    once = whisper(15)[211:]
    found = overlaps(of(np.tile(once, 20)), of(once))
    assert len(found) == 20
    assert total_samples(each[:2] for each in found) > 0.95 * 20 * len(once)


def test_a_fingerprint_is_small(original):
    assert len(original) < 60 * 90


def test_a_newer_fingerprint_is_refused_with_the_remedy(original):
    with pytest.raises(CuratorError, match="Upgrade"):
        equivalent(original, original[:4] + b"\x02" + original[5:])


@given(at=st.integers(0, 1200), junk=st.binary(max_size=12), cut=st.booleans())
def test_damaged_bytes_give_an_answer_or_a_clear_error(original, at, junk, cut):
    damaged = original[:at] + junk + (b"" if cut else original[at + len(junk) :])
    if cut:
        with pytest.raises(CuratorError):
            same_recording(original, damaged)
    with suppress(CuratorError):
        assert all(0 <= found.start < found.end <= 60 * RATE for found in overlaps(original, damaged))
