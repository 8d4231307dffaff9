from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from curator.rules import spans

SPANS = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=6)


def points(given_spans):
    return {sample for start, end in given_spans for sample in range(start, end)}


@given(SPANS, SPANS, st.integers(0, 50))
def test_spans_behave_as_sets_of_samples(first, second, length):
    assert points(spans.union(first)) == points(first)
    assert points(spans.complement(first, length)) == set(range(length)) - points(first)
    assert points(spans.subtract(first, second)) == points(first) - points(second)
    assert points(spans.intersect(first, second)) == points(first) & points(second)
    assert spans.total_samples(first) == len(points(first))


@given(SPANS)
def test_a_union_is_sorted_with_gaps_between_its_spans(given_spans):
    edges = [edge for span in spans.union(given_spans) for edge in span]
    assert all(left < right for left, right in pairwise(edges))
