from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from curator.review.audition import AT_RANDOM, EXCERPTS, follow
from curator.review.presentation import present, proposal_of
from curator.rules import spans
from curator.rules.spans import RATE
from tests.review.fakes import measured


def shown(screening, audio="hash", propose=True, assisted=True):
    samples = round(screening.seconds * RATE)
    return present(samples, audio, screening, proposal_of(screening, samples) if propose else None, assisted)


def played(presentation, kept=None):
    whole = [(0, presentation.samples)] if presentation.proposed is None else presentation.proposed
    return follow(presentation.plan, whole if kept is None else kept, presentation.samples)


CUTS = [(0, 60, "music"), (300, 303, "no_speech"), (500, 560, "second_voice")]
UNTIDY = measured(
    1200, [(60, 1200, "whisper")], cuts=CUTS, doubts=[(700, 704, "voiced", 0.2), (900, 904, "music", 0.7)]
)


def test_it_plays_the_doubts_then_the_sample_then_excerpts_of_the_large_cuts():
    excerpts = played(shown(UNTIDY))
    assert [each.kind for each in excerpts] == [*["doubt"] * 2, *["random"] * 5, *["cut"] * 2, *["spare"] * 3]
    assert [(each.reason, each.start / RATE) for each in excerpts if each.kind in ("doubt", "cut")] == [
        ("perhaps music", 899.5),
        ("perhaps voiced speech", 699.5),
        ("a second voice", 527.5),
        ("music", 27.5),
    ]


def test_it_follows_the_auditors_changes():
    excerpts = played(shown(UNTIDY), kept=[(480 * RATE, 600 * RATE)])
    assert len(excerpts) == EXCERPTS
    assert all(480 * RATE <= each.start < each.end <= 600 * RATE and not each.gap for each in excerpts)
    assert any(500 * RATE < each.start < 560 * RATE for each in excerpts)


def test_the_sample_gives_an_unbiased_estimate_wherever_the_machine_looks():
    """The fault lies in short kept spans, beside cuts and under the machine's doubts, where a careless draw is off."""
    cuts = [(at, at + 4, "no_speech") for at in range(0, 140, 7)]
    screening = measured(600, cuts=cuts, doubts=[(at, at + 3, "music", 0.9) for at in range(4, 60, 7)])
    fault, kept = [(0, 140 * RATE)], shown(screening).proposed
    samples = [shown(screening, str(seed)).sampled for seed in range(300)]
    estimate = sum(spans.total_samples(spans.intersect(each, fault)) for each in samples)
    estimate /= sum(map(spans.total_samples, samples))
    assert np.isclose(
        estimate, spans.total_samples(spans.intersect(kept, fault)) / spans.total_samples(kept), atol=0.015
    )
    firsts = [
        next(each for each in shown(screening, str(seed)).plan if each.reason == "at random") for seed in range(100)
    ]
    assert 35 < sum(each.start > 350 * RATE for each in firsts) < 65  # and they are not played in order of time


def test_with_no_proposal_no_kind_of_suspicion_is_crowded_out():
    flags = [(at, at + 10, "loop", 0.9) for at in range(100, 1000, 100)] + [(1100, 1130, "music", 0.3)]
    found = measured(1200, [(0, 40, "whisper"), (40, 70, "voiced"), (70, 1200, "whisper")], flags)
    assert [each.reason for each in played(shown(found))[:3]] == ["repeats earlier sound", "voiced speech", "music"]


def test_the_audio_alone_decides_the_sample():
    first, again, other = (shown(UNTIDY, audio).sampled for audio in ("one", "one", "two"))
    assert first == again != other
    assert first == shown(measured(1200, cuts=CUTS), "one").sampled


def test_little_is_played_whole_and_a_clip_with_nothing_kept_is_still_heard():
    assert [each.span for each in played(shown(measured(70)))] == [(0, 70 * RATE)]
    little = shown(measured(600, cuts=[(30, 580, "no_speech")]))
    assert little.sampled == little.proposed == tuple(each.span for each in played(little)[:2])
    assert [each.kind for each in played(shown(measured(600, cuts=[(0, 600, "voiced")])))] == ["cut"] * EXCERPTS


@st.composite
def screenings(draw):
    seconds = draw(st.integers(2, 5000))
    edges = sorted(draw(st.sets(st.integers(0, seconds), max_size=30)))
    labelled = [(start, end, draw(st.sampled_from(["whisper", "voiced", "other"]))) for start, end in pairwise(edges)]
    flags = [(start, end, "noise", draw(st.floats(0, 1))) for start, end in pairwise(edges[::3])]
    return measured(
        seconds, labelled, flags, [(start, end, "music") for start, end, kind in labelled if kind != "whisper"]
    )


@given(screenings(), st.text(max_size=4))
def test_excerpts_lie_in_what_is_kept_or_sample_a_cut_and_never_overlap(screening, audio):
    presentation = shown(screening, audio)
    excerpts = played(presentation)
    assert 1 <= len(excerpts) <= EXCERPTS
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(sorted(each.span for each in excerpts)))
    for each in excerpts:
        inside = spans.intersect([each.span], presentation.proposed)
        assert inside == ([] if each.kind == "cut" else [each.span])
    assert set(presentation.sampled) <= {each.span for each in excerpts}
    assert len(presentation.sampled) == AT_RANDOM or presentation.sampled == presentation.proposed

    plain = shown(screening, audio, propose=False, assisted=False)
    assert [each.span for each in played(plain)] == sorted(each.span for each in played(shown(screening, audio, False)))
    assert not (plain.cuts or plain.suspicions or plain.whisper or any(each.reason for each in plain.plan))
