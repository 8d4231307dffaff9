import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.review.times import parse_spans, show_span
from curator.rules.spans import RATE

LENGTH = 7200 * RATE + 123


def parse_span(typed, samples):
    (span,) = parse_spans(typed, samples)
    return span


@pytest.mark.parametrize(
    "typed",
    [
        "1:30-2:00",
        "90 120",
        "1:30 – 2:00",
        "0:01:30 to 0:02:00",
        "１：３０－２：００",
        "1:30,0..2:00.0",
        "90 s - 120.0s",
    ],
)
def test_a_stretch_as_people_type_it(typed):
    assert parse_span(typed, LENGTH) == (90 * RATE, 120 * RATE)


@pytest.mark.parametrize("typed", ["1:59:00-", "1:59:00-end", "119:00-2:00:00"])
def test_the_end_as_shown_leaves_no_sliver(typed):
    assert parse_span(typed, LENGTH) == (7140 * RATE, LENGTH)


@pytest.mark.parametrize(
    "typed", ["", "-", "1:30", "2:00-1:00", "1:75-3:00", "0-2:00:02", "1-2-3", "1.30-2.00", "1,30-200", "2.30-3:00"]
)
def test_what_is_no_stretch_is_refused(typed):
    with pytest.raises(CuratorError):
        parse_span(typed, LENGTH)


def test_seconds_as_a_program_prints_them():
    assert parse_spans("0.0-12.48,30.123456789-200.5", LENGTH) == [(0, 199_680), (481_975, 3_208_000)]
    assert parse_spans("10-20,30-40", LENGTH) == [(10 * RATE, 20 * RATE), (30 * RATE, 40 * RATE)]


def test_a_time_in_the_last_second_stays_where_it_was_typed():
    assert parse_span("0-0:09.2", 159_000) == (0, 147_200)
    assert parse_span("0:09.2-0:09.9", 159_000) == (147_200, 159_000)


@given(st.text("0123456789:-., endto", max_size=20) | st.text(max_size=20))
def test_any_text_gives_a_span_inside_the_clip_or_a_message(typed):
    try:
        found = parse_spans(typed, LENGTH)
    except CuratorError:
        return
    assert found and all(0 <= start < end <= LENGTH for start, end in found)


@given(st.integers(0, 7000), st.integers(1, 199))
def test_a_span_as_shown_reads_back(start, length):
    span = (start * RATE, (start + length) * RATE)
    assert parse_span(show_span(span), LENGTH) == span
