from curator.rules.spans import RATE
from curator.screening.results import LabelledSpan
from curator.screening.speech import spoken


def test_a_pause_of_over_a_second_is_not_whisper():
    spans = [LabelledSpan(start=0, end=10, label="whisper"), LabelledSpan(start=10, end=12, label="voiced")]
    assert spoken(spans, [(1, 2), (4, 6.5)], ["whisper"]) == [(0, 4 * RATE), (6.5 * RATE, 10 * RATE)]
