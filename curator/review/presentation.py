"""What an auditor is shown of the machine's work on a clip, in samples. Both auditors are shown the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from curator.review import audition
from curator.review.audition import Excerpt, Suspicion
from curator.review.cuts import EditableCut, overlapping
from curator.rules import spans
from curator.rules.spans import RATE, Span
from curator.screening.results import CUT_MEANINGS, FLAG_MEANINGS, Label, Screening

PAUSE = 3 * RATE  # speech on both sides of a shorter gap is one stretch
LONG_PAUSE = 20 * RATE


@dataclass(frozen=True, eq=False)
class Presentation:
    samples: int
    proposed: tuple[Span, ...] | None  # what to keep, for `Verdict.proposed`; None where nothing is proposed
    plan: tuple[Excerpt, ...]  # for `audition.follow`
    sampled: tuple[Span, ...]  # for `Verdict.sampled`
    assisted: bool = False  # without it, all that follows is empty
    cuts: tuple[EditableCut, ...] = ()
    suspicions: tuple[Suspicion, ...] = ()  # in order of time
    whisper: tuple[Span, ...] = ()
    heard_language: str | None = None

    @property
    def flag_starts(self) -> list[int]:
        """Where to begin listening to each suspicion."""
        return [max(each.start, each.listen_at - 2 * RATE) for each in self.suspicions]

    @property
    def whisper_starts(self) -> list[int]:
        return [group[0][0] for group in stretches(self.whisper)]


def proposal_of(screening: Screening | None, samples: int) -> tuple[Span, ...] | None:
    """Return the spans that screening proposes to keep, if it proposes any cut of the clip at all."""
    if screening is None or not screening.has_proposal:
        return None
    # Times are rounded, so the last may fall just short of the last sample.
    cuts = [(cut.span[0], samples if cut.end == screening.seconds else cut.span[1]) for cut in screening.cuts]
    return tuple(spans.complement(cuts, samples))


def present(
    samples: int, sha256: str, screening: Screening | None, proposed: Sequence[Span] | None, assisted: bool = True
) -> Presentation:
    """Lay out a clip with these spans proposed: `proposal_of` it, those that an earlier verdict saw, or None."""
    cuts = () if proposed is None else tuple(_explained(spans.complement(proposed, samples), screening))
    whisper = _labelled(screening, "whisper")
    suspicions = sorted(_suspicions(screening, proposed is not None), key=lambda each: each.listen_at)
    lull = _longest_pause(whisper, samples) if proposed is None else []
    plan = audition.plan_audition(samples, sha256, cuts, [*suspicions, *lull], whisper)
    kept, sampled = None if proposed is None else tuple(proposed), audition.sampled(plan)
    if not (assisted and screening):
        return Presentation(samples, kept, tuple(plan if assisted else audition.without_hints(plan)), sampled)
    hints = cuts, tuple(suspicions), tuple(whisper), screening.heard_language
    return Presentation(samples, kept, tuple(plan), sampled, True, *hints)


def stretches(pieces: Sequence[Span]) -> list[list[Span]]:
    """Group pieces of speech that only pauses part."""
    groups: list[list[Span]] = []
    for piece in pieces:
        if groups and piece[0] - groups[-1][-1][1] < PAUSE:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _labelled(screening: Screening | None, label: Label) -> list[Span]:
    return [each.span for each in screening.spans if each.label == label] if screening else []


def _explained(gaps: Sequence[Span], screening: Screening | None) -> Iterator[EditableCut]:
    """Divide each gap where screening's reason for it changes."""
    known = [EditableCut(*each.span, CUT_MEANINGS[each.reason]) for each in screening.cuts] if screening else []
    places = [cut.span for cut in known]
    for gap in gaps:
        inside = known[overlapping(places, gap)] or [EditableCut(*gap, "proposed earlier")]
        edges = [gap[0], *(cut.start for cut in inside[1:]), gap[1]]
        yield from (
            EditableCut(start, end, cut.reason) for cut, start, end in zip(inside, edges, edges[1:], strict=False)
        )


def _suspicions(screening: Screening | None, proposing: bool) -> Iterator[Suspicion]:
    if screening is None:
        return
    for flag in screening.flags:
        listen_at = round(flag.listen_at * RATE)
        if flag.kind != "misfiled":  # it has no place in time: the heard language says it
            yield Suspicion(flag.kind, FLAG_MEANINGS[flag.kind], *flag.span, listen_at, flag.strength)
    for doubt in screening.doubts:
        words = f"perhaps {CUT_MEANINGS[doubt.reason]}"
        yield Suspicion(doubt.reason, words, *doubt.span, sum(doubt.span) // 2, doubt.strength)
    for group in () if proposing else stretches(_labelled(screening, "voiced")):
        if (voiced := spans.total_samples(group)) >= RATE:
            longest = max(group, key=lambda piece: piece[1] - piece[0])
            strength = voiced / (voiced + audition.EXCERPT)
            yield Suspicion("voiced", "voiced speech", group[0][0], group[-1][1], sum(longest) // 2, strength)


def _longest_pause(whisper: Sequence[Span], samples: int) -> list[Suspicion]:
    """A fault that the machine can't name still tends to interrupt the whisper."""
    lulls = spans.complement(whisper, samples) if whisper else []
    start, end = max(lulls, key=lambda lull: lull[1] - lull[0], default=(0, 0))
    return [Suspicion("lull", "no whisper", start, end, (start + end) // 2, 0)] if end - start >= LONG_PAUSE else []
