"""Measure one clip: what was cut and why, what the machine still doubts, and what the random excerpts showed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from curator.catalog.states import Chains
from curator.release.schema import PurityRow
from curator.release.selection.copies import cut_as_proposed
from curator.rules import spans
from curator.rules.records import Clip
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import latest
from curator.screening.results import CUT_MEANINGS, Screening

EARLIER_PROPOSAL = "earlier_proposal"  # cut as proposed, but the screening no longer says why
JUDGED_SHARE = 0.8  # of an excerpt, that an auditor must have heard or cut


def measure_clip(clip: Clip, shipped: Sequence[Span], screening: Screening, chains: Chains) -> PurityRow:
    verdicts = latest(chains).values()
    cut = spans.complement(clip.approved, clip.samples)
    by_machine = spans.intersect(cut, cut_as_proposed(clip, verdicts))
    proposed_cuts = [(each.reason, each.span) for each in screening.cuts]
    not_whisper = [(each.label, each.span) for each in screening.spans if each.label in ("voiced", "music")]
    flagged = [(each.kind, each.span) for each in screening.flags if each.kind in CUT_MEANINGS]  # by a later check too
    drawn_from, excerpts = judged_excerpts(clip, chains)
    return PurityRow(
        clip=clip.id,
        language=clip.language,
        seconds=clip.samples / RATE,
        checks=list(screening.checks),
        proposal_checks=list(screening.proposal_checks) if any(each.proposed is not None for each in verdicts) else [],
        cut_as_proposed=_by_reason(by_machine, [*proposed_cuts, (EARLIER_PROPOSAL, (0, clip.samples))]),
        cut_by_auditors=(spans.total_samples(cut) - spans.total_samples(by_machine)) / RATE,
        suspect=_by_reason(shipped, [*proposed_cuts, *flagged, *not_whisper]),
        sampled_from=drawn_from / RATE,
        excerpts=[(_seconds([each]), _seconds(spans.intersect([each], cut))) for each in excerpts],
    )


def judged_excerpts(clip: Clip, chains: Chains) -> tuple[int, list[Span]]:
    """Return how many samples the random excerpts were drawn from, and those excerpts that two auditors judged.

    One that an auditor cut before it came up counts too: leaving it out would hide the longest faults.
    """
    judges: Counter[Span] = Counter()
    drawn_from = {}
    for auditor, last in latest(chains).items():
        covered = spans.union([*last.excluded, *(span for verdict in chains[auditor] for span in verdict.heard)])
        offered = {span: verdict.proposed for verdict in chains[auditor] for span in verdict.sampled}
        for span, proposed in offered.items():
            if _seconds(spans.intersect([span], covered)) >= JUDGED_SHARE * _seconds([span]):
                judges[span] += 1
                drawn_from[span] = spans.total_samples(proposed) if proposed else clip.samples
    excerpts = sorted(span for span, count in judges.items() if count >= 2)
    return (drawn_from[excerpts[0]] if excerpts else 0), excerpts


def _by_reason(stretches: Sequence[Span], reasons: Iterable[tuple[str, Span]]) -> dict[str, float]:
    """Give each moment of the stretches to the first reason that covers it."""
    grouped = defaultdict(list)
    for reason, span in reasons:
        grouped[reason].append(span)
    seconds = {}
    for reason, covered in grouped.items():
        if found := _seconds(spans.intersect(stretches, covered)):
            seconds[reason] = found
        stretches = spans.subtract(stretches, covered)
    return seconds


def _seconds(stretches: Iterable[Span]) -> float:
    return spans.total_samples(stretches) / RATE
