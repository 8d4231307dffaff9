from collections import Counter
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from curator.intake.order import FetchOrder

CANDIDATES = st.lists(st.tuples(st.sampled_from(["en", "fr", "ja"]), st.sampled_from("abcde"), st.booleans()))


@given(CANDIDATES)
def test_the_order_is_that_of_ranking_everything_afresh_at_each_turn(specs):
    waiting = [
        SimpleNamespace(id=str(place), language=language, person=person, fails=fails)
        for place, (language, person, fails) in enumerate(specs)
    ]
    order, stored = FetchOrder(list(waiting), []), []
    while waiting:
        turns = Counter(clip.person for clip in stored)
        people = Counter(language for language, _ in {(clip.language, clip.person) for clip in stored})
        expected = min(waiting, key=lambda clip: (turns[clip.person], people[clip.language]))
        assert order.take() is expected
        waiting.remove(expected)
        if expected.fails:
            order.failed(expected.id)
        else:
            stored.append(expected)
    assert order.take() is None


def test_a_rejected_person_waits_and_does_not_count_for_the_language():
    def clip(name, language, state="candidate"):
        return SimpleNamespace(id=name, language=language, person=name[0], state=state)

    candidates = [clip("r2", "fr"), clip("p2", "en"), clip("m1", "en"), clip("n1", "fr")]
    order = FetchOrder(candidates, [clip("r1", "fr", "rejected"), clip("p1", "en", "pending")])
    assert [each.id for each in iter(order.take, None)] == ["n1", "m1", "p2", "r2"]
