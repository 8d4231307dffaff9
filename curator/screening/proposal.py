"""Propose what to keep of a clip: the main voice, whispering, in its main language, with no music.

This is a pure function of the analyses' results. It works in samples.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import get_args

from curator.rules.spans import RATE, Span, bridge, complement, in_samples, in_seconds, intersect, subtract, union
from curator.screening.analyses.whisper import Timeline
from curator.screening.analysis import Results
from curator.screening.results import Cut, CutReason, Doubt, LabelledSpan, Proposal

LONGEST_PAUSE = 4 * RATE  # a natural pause stays in
SHORTEST_KEPT = RATE
SHORTEST_CUT = RATE  # less silence than this is not worth an auditor's look
SHORTEST_VOICED = RATE // 2  # a syllable that slips into voice is a doubt, and costs no phrase
MARGIN = RATE // 4  # of a pause, left at each end of a kept stretch
OUTWARD_REACH = RATE  # the detector can miss the soft start or end of a phrase
SHORTEST_NAMED = 2 * RATE  # a shorter lull takes the reason of the cut beside it
MAX_DOUBTS = 20


def propose(results: Results) -> Proposal:
    timeline: Timeline = results["whisper"]
    length = round(timeline.seconds * RATE)
    unwanted = _unwanted(results)
    barred = union(span for reason, spans in unwanted.items() if reason != "no_speech" for span in spans)
    whisper = subtract((span.span for span in timeline.spans if span.label == "whisper"), barred)
    pauses = [in_samples(pause) for pause in timeline.pauses]
    keep = []
    for room, stretches in _by_room(complement(barred, length), whisper):
        for stretch in bridge(stretches, LONGEST_PAUSE):
            start, end = _ending_in_pauses(stretch, room, pauses, length)
            if end - start >= SHORTEST_KEPT:
                keep.append((start, end))
    slivers = [gap for gap in complement(keep, length) if gap[1] - gap[0] < SHORTEST_CUT]
    keep = union([*keep, *(gap for gap in slivers if keep and not intersect([gap], barred))])
    return Proposal(
        keep=tuple(map(in_seconds, keep)),
        cuts=tuple(_cuts(complement(keep, length), unwanted)),
        doubts=_doubts(results, keep),
        proposal_checks=tuple(results),
    )


def _unwanted(results: Results) -> dict[CutReason, list[Span]]:
    spans = [span for span in results["whisper"].spans if not _is_slip(span)]
    found = [("no_speech" if span.label == "other" else span.label, span.span) for span in spans]
    found += [(flag.kind, flag.span) for result in results.values() for flag in result.flags]
    return {reason: union(span for name, span in found if name == reason) for reason in get_args(CutReason)}


def _is_slip(span: LabelledSpan) -> bool:
    return span.label == "voiced" and span.span[1] - span.span[0] < SHORTEST_VOICED


def _by_room(rooms: Sequence[Span], spans: Sequence[Span]) -> Iterator[tuple[Span, Sequence[Span]]]:
    """Yield each room with the spans that start inside it."""
    for room in rooms:
        yield room, spans[bisect_left(spans, (room[0],)) : bisect_left(spans, (room[1],))]


def _ending_in_pauses(stretch: Span, room: Span, pauses: Sequence[Span], length: int) -> Span:
    """Move both ends to the nearest pause that lies within the room. A recording's own ends count as pauses."""
    start, end = stretch
    first = max(0, bisect_left(pauses, (start - OUTWARD_REACH,)) - 1)
    near = [(0, 0), *pauses[first : bisect_left(pauses, (end + OUTWARD_REACH + 1,))], (length, length)]
    usable = [(max(low, room[0]), min(high, room[1])) for low, high in near if high >= room[0] and low <= room[1]]
    starts = [(low, high) for low, high in usable if high >= start - OUTWARD_REACH and low < end]
    ends = [(low, high) for low, high in usable if low <= end + OUTWARD_REACH and high > start]
    if not starts or not ends:
        return start, start
    low, high = min(starts, key=lambda pause: _distance(pause, start, inward=pause[0] > start))
    start = max(high - MARGIN, (low + high) // 2)
    low, high = min(ends, key=lambda pause: _distance(pause, end, inward=pause[1] < end))
    return start, min(low + MARGIN, (low + high) // 2)


def _distance(pause: Span, moment: int, inward: bool) -> int:
    """Losing speech counts double."""
    return max(pause[0] - moment, moment - pause[1], 0) * (2 if inward else 1)


def _cuts(gaps: Sequence[Span], unwanted: dict[CutReason, list[Span]]) -> Iterator[Cut]:
    """Divide each gap among its reasons. Where two apply, the graver is named.

    Whisper that was given up to reach a pause, or that is too short to keep, takes the reason beside it.
    """
    named: list[tuple[int, int, CutReason]] = []
    left = list(gaps)
    for reason, spans in unwanted.items():
        named += [(*span, reason) for span in intersect(left, spans)]
        left = subtract(left, spans)
    named.sort()
    for gap in gaps:
        parts = named[bisect_left(named, (gap[0],)) : bisect_left(named, (gap[1],))]
        telling = [part for part in parts if part[2] != "no_speech" or part[1] - part[0] >= SHORTEST_NAMED] or parts
        telling = telling or [(*gap, "no_speech")]
        changes = [part for at, part in enumerate(telling) if not at or part[2] != telling[at - 1][2]]
        edges = [gap[0], *(part[0] for part in changes[1:]), gap[1]]
        for start, end, part in zip(edges, edges[1:], changes, strict=False):
            yield Cut(start=start / RATE, end=end / RATE, reason=part[2])


def _doubts(results: Results, keep: Sequence[Span]) -> tuple[Doubt, ...]:
    doubts = [doubt for result in results.values() for doubt in result.doubts]
    slips = filter(_is_slip, results["whisper"].spans)
    doubts += [Doubt(start=slip.start, end=slip.end, reason="voiced", strength=0.7) for slip in slips]
    kept: list[Doubt] = []
    for doubt in sorted(doubts, key=lambda doubt: (-doubt.strength, doubt.start)):
        if parts := intersect([doubt.span], keep):
            start, end = in_seconds(max(parts, key=lambda part: part[1] - part[0]))
            kept.append(doubt.model_copy(update={"start": start, "end": end}))
        if len(kept) == MAX_DOUBTS:
            break
    return tuple(kept)
