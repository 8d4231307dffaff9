from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.audio.convert import convert
from curator.audio.fingerprint import PITCHES, Fingerprint, fingerprint_wav, fingerprints_at
from curator.audio.matching import equivalent, matches
from curator.errors import CuratorError
from curator.rules.spans import RATE, total_samples
from tests.screening.sounds import hiss, reupload, saved, whisper


def overlaps(first, second):
    return matches([Fingerprint.parse(first)], [Fingerprint.parse(second)])


@pytest.fixture(scope="module")
def of(tmp_path_factory):
    path = tmp_path_factory.mktemp("fingerprints") / "clip.wav"
    return lambda samples, decibels=-30: fingerprint_wav(saved(path, samples, decibels))


@pytest.fixture(scope="module")
def original(of):
    return of(whisper(60))


@pytest.mark.parametrize("start", [0, 11.11])
def test_a_reencoded_copy_matches_and_is_equivalent_only_when_whole(tmp_path, original, start):
    convert(reupload(saved(tmp_path / "a.wav", whisper(60)), tmp_path / "b.m4a", start), tmp_path / "b.wav")
    again = fingerprint_wav(tmp_path / "b.wav")
    for (found,) in overlaps(original, again), overlaps(again, original):
        assert (found.end - found.start) / RATE == pytest.approx(60 - start, abs=1)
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


@pytest.mark.parametrize("change", ["asetrate=15040", "asetrate=16160", "asetrate=16800", "atempo=0.95", "atempo=1.06"])
def test_a_copy_at_another_speed_is_found_with_its_rate_from_either_side(tmp_path, of, original, change):
    speed = float(change.partition("=")[2]) / (RATE if "asetrate" in change else 1)
    convert(reupload(saved(tmp_path / "a.wav", whisper(60)), tmp_path / "b.m4a", 5, change), tmp_path / "b.wav")
    copy, plain = fingerprints_at(PITCHES, tmp_path / "b.wav"), [Fingerprint.parse(original)]
    (forth,), (back,) = matches(copy, plain), matches(plain, copy)
    assert (forth.rate, 1 / back.rate) == pytest.approx((speed, speed), abs=0.0005)
    assert (back.start / RATE, back.end / RATE) == pytest.approx((5, 60), abs=1)
    assert (forth.start + forth.offset - forth.start * speed) / RATE == pytest.approx(5, abs=0.05)
    assert not matches(copy, [Fingerprint.parse(of(whisper(60, 4)))])  # the same voice, with the same words reordered


def test_seeking_other_pitches_leaves_the_stored_fingerprint_as_it_is(tmp_path, original):
    assert bytes(fingerprints_at(PITCHES, saved(tmp_path / "a.wav", whisper(60)))[0]) == original


def test_unrelated_sound_silence_and_tones_match_nothing(of, original):
    tone = np.sin(np.arange(40 * RATE) * 0.4)
    assert overlaps(original, of(whisper(60, 1))) == []
    assert overlaps(of(hiss(40)), of(hiss(40, 1))) == []
    for filler in (tone, tone * 0):
        assert not overlaps(of(np.r_[filler, whisper(9)]), of(np.r_[filler, whisper(9, 1)]))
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
            overlaps(original, damaged)
    with suppress(CuratorError):
        assert all(0 <= found.start < found.end <= 60 * RATE for found in overlaps(original, damaged))
