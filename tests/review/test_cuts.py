from contextlib import suppress
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.review import cuts
from curator.review.cuts import EditableCut
from curator.rules import spans

PROPOSED = (EditableCut(0, 10, "music"), EditableCut(10, 20, "voiced speech"), EditableCut(50, 60, "no speech"))


def kept(listed):
    return spans.complement(cuts.excluded(listed), 100)


def test_cuts_that_touch_are_restored_one_at_a_time():
    restored = cuts.toggle(PROPOSED, 1)
    assert kept(restored) == [(10, 50), (60, 100)]
    assert cuts.listed(cuts.excluded(restored), PROPOSED) == restored
    assert cuts.toggle(restored, 1) == PROPOSED


def test_keeping_only_leaves_the_cuts_inside_and_a_second_choice_adds_to_the_first():
    first = cuts.keep_only(PROPOSED, [(30, 70)], 100)
    assert kept(first) == [(30, 50), (60, 70)]
    assert kept(cuts.keep_only(first, [(80, 90)], 100)) == [(30, 50), (60, 70), (80, 90)]
    assert kept(cuts.keep_only(first, [(65, 90)], 100)) == [(30, 50), (60, 90)]
    assert kept(cuts.keep_only(first, [(35, 45)], 100)) == [(35, 45)]
    reopened = cuts.listed(cuts.excluded(first), PROPOSED)
    assert kept(cuts.keep_only(reopened, [(80, 90)], 100)) == [(30, 50), (60, 70), (80, 90)]


def test_keeping_part_of_a_cut_restores_only_that_part():
    assert kept(cuts.keep_only(PROPOSED, [(52, 55)], 100)) == [(20, 50), (52, 55), (60, 100)]


stretches = st.lists(
    st.sets(st.integers(0, 100), min_size=2, max_size=2).map(sorted).map(tuple), min_size=1, max_size=3
)
edits = st.tuples(st.sampled_from(["add", "keep", "toggle", "start", "end"]), stretches, st.integers(0, 20))


@given(st.lists(edits, max_size=8))
def test_any_edits_leave_an_orderly_list_and_do_what_they_say(steps):
    listed = PROPOSED
    for kind, chosen, number in steps:
        before, index = listed, number % max(len(listed), 1)
        if kind == "add":
            listed = cuts.add(listed, chosen)
            assert kept(listed) == spans.subtract(kept(before), chosen)
        elif kind == "keep":
            listed = cuts.keep_only(listed, chosen, 100)
            assert all(spans.intersect([span], kept(listed)) for span in chosen)
            assert not spans.subtract(kept(listed), [*kept(before), *chosen])
        elif listed and kind == "toggle":
            listed = cuts.toggle(listed, index)
        elif listed:
            with suppress(CuratorError):
                listed = cuts.move_edge(listed, index, kind, chosen[0][0], 100)
                assert chosen[0][0] in [getattr(cut, kind) for cut in listed if cut.applied]
        assert all(0 <= cut.start < cut.end <= 100 for cut in listed)
        assert all(one.end <= other.start for one, other in pairwise(listed))
        assert cuts.excluded(cuts.listed(cuts.excluded(listed), PROPOSED)) == cuts.excluded(listed)
