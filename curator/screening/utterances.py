"""Cut a clip's whisper into utterances, for transcripts and for training."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from curator.rules.spans import RATE, Span, bridge, in_samples, intersect, union
from curator.screening.results import Screening

LONGEST_UTTERANCE = 30 * RATE  # what Whisper hears at once
SHORTEST_UTTERANCE = RATE // 2
PARTING_PAUSE = 2 * RATE  # a longer lull always ends an utterance
MARGIN = RATE // 4


def utterances(screening: Screening, kept: Iterable[Span]) -> list[Span]:
    """Return the whisper within the kept spans, cut at pauses into stretches of at most 30 s. All are samples."""
    whisper = [span.span for span in screening.spans if span.label == "whisper"]
    phrases = [(start - MARGIN, end + MARGIN) for start, end in bridge(whisper, PARTING_PAUSE)]
    pauses = [in_samples(pause) for pause in screening.pauses]
    pauses = union([*pauses, *(span.span for span in screening.spans if span.label == "other")])
    length = round(screening.seconds * RATE)
    stretches = intersect(intersect(phrases, kept), [(0, length)])
    found = [part for stretch in stretches for part in _parted(stretch, pauses)]
    return [part for part in found if part[1] - part[0] >= SHORTEST_UTTERANCE and _overlaps(whisper, part)]


def _parted(stretch: Span, pauses: Sequence[Span]) -> Iterator[Span]:
    """Cut at the longest pause of each half minute, leaving no scrap. With no pause, cut in the middle."""
    start, end = stretch
    while end - start > LONGEST_UTTERANCE:
        first, last = start + LONGEST_UTTERANCE // 6, min(start + LONGEST_UTTERANCE - MARGIN, end - 2 * PARTING_PAUSE)
        middle = start + min(end - start, 2 * LONGEST_UTTERANCE) // 2
        near = pauses[bisect_left(pauses, (first,)) : bisect_left(pauses, (last,))]
        low, high = max(near, key=lambda pause: pause[1] - pause[0], default=(middle, middle))
        yield start, min(low + MARGIN, (low + high) // 2)
        start = max(high - MARGIN, (low + high) // 2)
    yield start, end


def _overlaps(spans: Sequence[Span], stretch: Span) -> bool:
    before_its_end = bisect_left(spans, (stretch[1],))
    return before_its_end > 0 and spans[before_its_end - 1][1] > stretch[0]
