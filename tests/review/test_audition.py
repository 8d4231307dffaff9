from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from curator.review.audition import AT_RANDOM, EXCERPT, EXCERPTS, plan_audition, without_hints
from curator.rules.spans import RATE
from tests.review.fakes import measured


def test_the_most_suspicious_comes_first_and_no_kind_is_crowded_out():
    flags = [(at, at + 10, "loop", 0.9) for at in range(100, 1000, 100)] + [(1100, 1130, "music", 0.3)]
    found = measured(1200, [(0, 40, "whisper"), (40, 70, "voiced"), (70, 1200, "whisper")], flags)
    excerpts = plan_audition(1200 * RATE, "hash", found)
    assert [each.reason for each in excerpts[:6]] == [*["repeats earlier sound"] * 4, "voiced speech", "music"]
    assert [each.start / RATE for each in excerpts[4:6]] == [52.5, 1112.5]
    assert [each.reason for each in excerpts].count("at random") == AT_RANDOM


def test_it_finds_the_whisper_in_three_hours_and_still_tries_the_rest():
    excerpts = plan_audition(10_800 * RATE, "hash", measured(10_800, [(9000, 9300, "whisper")]))
    inside = [each for each in excerpts if each.end > 9000 * RATE and each.start < 9300 * RATE]
    assert len(inside) >= 8
    assert len(excerpts) - len(inside) >= 3


def test_the_audio_alone_decides_the_random_excerpts():
    starts = [[each.start for each in plan_audition(1200 * RATE, audio, None)] for audio in ("one", "one", "two")]
    assert starts[0] == starts[1] != starts[2]


def test_a_short_clip_is_played_whole():
    assert [(each.start, each.end) for each in plan_audition(70 * RATE, "hash", None)] == [(0, 70 * RATE)]


@st.composite
def clips(draw):
    seconds = draw(st.integers(76, 20_000))
    edges = sorted(draw(st.sets(st.integers(0, seconds), max_size=30)))
    spans = [(start, end, draw(st.sampled_from(["whisper", "voiced", "other"]))) for start, end in pairwise(edges)]
    flags = [(start, end, "noise", draw(st.floats(0, 1))) for start, end in pairwise(edges[::3])]
    return seconds * RATE, measured(seconds, spans, flags)


@given(clips(), st.text(max_size=4))
def test_excerpts_lie_inside_the_clip_and_never_overlap(clip, audio):
    samples, found = clip
    excerpts = plan_audition(samples, audio, found)
    plain = without_hints(excerpts)
    assert 8 <= len(excerpts) <= EXCERPTS
    assert {each.start for each in plain} == {each.start for each in excerpts}
    assert all(each.start >= 0 and each.start + EXCERPT == each.end <= samples and not each.reason for each in plain)
    assert all(earlier.end <= later.start for earlier, later in pairwise(plain))
