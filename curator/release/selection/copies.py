"""Ship each recording once, and let nothing that an auditor refused in one clip ship through another."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from curator.release.selection.trimming import Reason, Selection
from curator.rules import spans
from curator.rules.consensus import Signature
from curator.rules.copies import Overlap
from curator.rules.names import folded
from curator.rules.records import Clip
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Decision, Verdict

SHORTEST_REST_OF_COPY = 2 * RATE  # a copy's edges are known to about half a second
# "Same as" must name a file or a clip: in a table, "same as above" repeats the reason of another row.
_DUPLICATE = re.compile(r"(an? )?(duplicate|dupe?|copy|re-?upload)( of \S+)?|same as (\S+\.\w+|c[0-9a-f]{12})")


class RefusedSound(NamedTuple):
    """The sound of one clip that may not ship from any clip."""

    reason: Reason
    stretches: Sequence[Span]


def cut_as_proposed(clip: Clip, verdicts: Iterable[Verdict]) -> list[Span]:
    """Return what the machine proposed to cut, unless an auditor also cut it of their own accord."""
    proposed_cuts: list[Span] = []
    own: list[Span] = []
    for verdict in verdicts:
        shown = [] if verdict.proposed is None else spans.complement(verdict.proposed, clip.samples)
        proposed_cuts += shown
        own += spans.subtract(verdict.excluded, shown)
    return spans.subtract(proposed_cuts, own)


def says_only_duplicate(reason: str) -> bool:
    """Any other word may be about the sound. A table's `reason` and `note` come joined by a semicolon."""
    return all(_DUPLICATE.fullmatch(part.strip(" .")) for part in folded(reason).split(";"))


def _rejects_sound(clip: Clip, verdicts: Iterable[Verdict], signatures: Iterable[Signature]) -> bool:
    invalid = [verdict for verdict in verdicts if verdict.decision is Decision.INVALID]
    last = {signature.signer: signature for signature in signatures if clip.adjudicated}
    reasons = [*(each.note for each in invalid), *(each.reason for each in last.values() if not each.accept)]
    return any(verdict.failed for verdict in invalid) or not all(map(says_only_duplicate, reasons))


def refusal_in(clip: Clip, verdicts: Collection[Verdict], signatures: Iterable[Signature] = ()) -> RefusedSound:
    """Say what people refused of a clip that two have decided, whether it is accepted, rejected or disputed.

    A cut that was only proposed is no refusal: another voice or language in one clip can be the main one in the next.
    Nor is a rejection for being a duplicate, which says nothing against the sound.
    """
    if clip.approved:
        excluded = spans.complement(clip.approved, clip.samples)
    elif _rejects_sound(clip, verdicts, signatures):
        return RefusedSound(Reason.REJECTED_IN_COPY, [(0, clip.samples)])
    else:
        excluded = [span for verdict in verdicts for span in verdict.excluded]
    return RefusedSound(Reason.EXCLUDED_IN_COPY, spans.subtract(excluded, cut_as_proposed(clip, verdicts)))


def ship_copies_once(
    selections: Sequence[Selection],
    overlaps: Iterable[Overlap],
    refusals: Mapping[str, RefusedSound],
    left_behind: set[str],
) -> list[Selection]:
    """Leave shared sound to the earliest upload, else the longest clip, and heed the refusals in any copy.

    A clip in `left_behind` was released in a split that its person has left. No copy may carry its sound across.
    """
    given = {
        each.clip.id: each.emptied(Reason.OTHER_SPLIT) if each.clip.id in left_behind else each for each in selections
    }
    lost: dict[tuple[str, Reason, str], list[Span]] = defaultdict(list)
    for overlap in (each for stored in overlaps for each in (stored, stored.reversed()) if each.other in given):
        for reason, stretches in _losses(overlap, given, refusals, left_behind):
            lost[overlap.other, reason, overlap.clip] += stretches
    trimmed = dict(given)
    for clip, reason, source in sorted(lost, key=lambda key: (key[0], key[2], key[1])):
        trimmed[clip] = _without(trimmed[clip], lost[clip, reason, source], reason, f"see {source}")
    return list(trimmed.values())


def _losses(
    overlap: Overlap, given: Mapping[str, Selection], refusals: Mapping[str, RefusedSound], left_behind: set[str]
) -> Iterator[tuple[Reason, list[Span]]]:
    """Yield what the overlap's other clip loses because of the first."""
    if overlap.clip in left_behind:
        yield Reason.OTHER_SPLIT, overlap.whole()
        return
    if refusal := refusals.get(overlap.clip):
        yield refusal.reason, overlap.in_other(refusal.stretches)
    original, copy = given.get(overlap.clip), given[overlap.other]
    if original is None or _rank(original.clip) >= _rank(copy.clip):
        return
    shipped = overlap.in_other(original.kept)
    wanted = spans.intersect(copy.kept, overlap.whole())
    # Where both keep mostly the same speech, the rest of the copy is what was cut from the original, often for a fault.
    alike = 2 * spans.total_samples(spans.intersect(wanted, shipped)) > spans.total_samples(wanted)
    yield Reason.COPY, wanted if alike else shipped
    if _is_held_original(original, copy.clip):
        yield Reason.HELD, overlap.in_other(original.clip.approved)


def _rank(clip: Clip) -> tuple[str, int, str]:
    return clip.published_at or "~", -clip.samples, clip.id


def _is_held_original(earlier: Selection, later: Clip) -> bool:
    """Someone else's upload must not undo a hold. A file that the user was given may."""
    held = any(part.reason is Reason.HELD for part in earlier.left_out)
    return held and later.published_at is not None and later.person != earlier.clip.person


def _without(selection: Selection, stretches: Iterable[Span], reason: Reason, detail: str) -> Selection:
    """Leave out the stretches, and the scraps that their uncertain edges would leave."""
    untouched = set(selection.kept)
    rest = spans.subtract(selection.kept, stretches)
    worth = [span for span in rest if span in untouched or span[1] - span[0] >= SHORTEST_REST_OF_COPY]
    return selection.within(worth, reason, detail)
