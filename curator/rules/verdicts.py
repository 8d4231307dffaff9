"""An auditor's verdicts, and which of them still count."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from uuid import uuid4

from curator import timestamps
from curator.rules.spans import Span, intersect, union

Rubric = Mapping[str, int]  # criterion id to version
DRAFT = "draft"  # the origin of cuts that came back from a packet with no decision on their clip


class Decision(StrEnum):
    VALID = "valid"
    INVALID = "invalid"
    UNSURE = "unsure"
    UNDO = "undo"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    clip_id: str
    auditor: str  # folded
    decision: Decision
    language: str
    audio_sha256: str
    rubric: Rubric  # the criteria as the auditor saw them
    failed: tuple[str, ...] = ()
    excluded: tuple[Span, ...] = ()  # all that is not approved, the proposed cuts included
    proposed: tuple[Span, ...] | None = None  # what the machine proposed to keep, if the auditor was shown that
    sampled: tuple[Span, ...] = ()  # the audition's random excerpts, whether or not they were heard
    inherited: tuple[str, ...] = ()  # what a table row leaves to its author's earlier verdict: language, excluded
    note: str = ""
    undoes: str | None = None  # the uid that an undo takes back
    follows: tuple[str, ...] | None = None  # in a packet: uids that its browser held, with all that they follow
    revised: bool = False  # given once two had decided; the catalog sets it
    origin: str = "screen"  # or table, scripted, packet, draft
    assisted: bool | None = None  # whether the machine's hints were shown; None where we can't know
    heard: tuple[Span, ...] = ()
    seconds_taken: float | None = None
    uid: str = field(default_factory=lambda: uuid4().hex)
    given_at: str = field(default_factory=timestamps.now)

    @property
    def decided(self) -> bool:
        return self.decision in (Decision.VALID, Decision.INVALID)

    @property
    def from_table(self) -> bool:
        return self.origin in ("table", "scripted")

    @property
    def from_packet(self) -> bool:
        return self.origin in ("packet", DRAFT)


def survives(verdict: Verdict, rubric: Rubric) -> bool:
    """Say whether a verdict still holds under today's criteria."""
    if verdict.decision is Decision.VALID:
        return all(verdict.rubric.get(criterion, 0) >= version for criterion, version in rubric.items())
    if verdict.decision is Decision.INVALID and verdict.failed:
        return any(criterion in rubric for criterion in verdict.failed)
    return all(criterion in rubric for criterion in verdict.rubric)


def standing(history: Iterable[Verdict], audio_sha256: str, rubric: Rubric) -> dict[str, list[Verdict]]:
    """Return, for each auditor of one clip, their last independent verdict followed by its revisions.

    A verdict that the criteria have reopened takes the earlier ones with it, so that none comes back to life.
    """
    chains: dict[str, list[Verdict]] = {}
    for verdict in completed(history, audio_sha256):
        if verdict.origin == DRAFT:
            continue
        chain = chains.get(verdict.auditor, [])
        # A row may be imported before or after its author's packet returns. Either way, both must count.
        after_packet = verdict.from_table and bool(chain) and chain[0].decided and chain[0].origin == "packet"
        if not survives(verdict, rubric):
            chains.pop(verdict.auditor, None)
        elif after_packet and _opinion(verdict) == _opinion(chain[-1]):
            continue
        else:
            chains[verdict.auditor] = [*chain, verdict] if verdict.revised or after_packet else [verdict]
    return chains


def completed(history: Iterable[Verdict], audio_sha256: str) -> Iterator[Verdict]:
    """Yield the verdicts on this audio that were not undone, by date. The history is in order of arrival.

    Each is given what it left unsaid, and those earlier cuts of its author's that it can't lift.
    """
    arrived = list(history)
    arrival = {verdict.uid: place for place, verdict in enumerate(arrived)}
    undone = {(verdict.auditor, verdict.undoes) for verdict in arrived}
    languages: dict[str, str] = {}
    stated: dict[str, Verdict] = {}  # each auditor's last verdict that stated the whole cut
    unlifted: dict[str, list[Verdict]] = {}
    followed = {verdict.uid: verdict.follows for verdict in arrived}
    for given in sorted(arrived, key=lambda verdict: verdict.given_at):
        verdict, auditor = given, given.auditor
        if given.decision is Decision.UNDO or (auditor, given.uid) in undone or given.audio_sha256 != audio_sha256:
            continue
        if "language" not in given.inherited:
            languages[auditor] = given.language
        elif auditor in languages:
            verdict = replace(verdict, language=languages[auditor])
        if "excluded" not in given.inherited:
            stated[auditor] = given
        elif cut := stated.get(auditor):
            excluded = tuple(union([*cut.excluded, *given.excluded]))
            verdict = replace(verdict, excluded=excluded, proposed=cut.proposed, sampled=cut.sampled, heard=cut.heard)
        shown = _forerunners(given, followed)
        earlier = [each for each in unlifted.get(auditor, ()) if not _lifts(given, each, arrival, shown)]
        unlifted[auditor] = [*earlier, given]
        if carried := [span for each in earlier for span in each.excluded]:
            # A proposed cut was before the author's eyes, so this verdict may restore it.
            carried = carried if verdict.proposed is None else intersect(carried, verdict.proposed)
            verdict = replace(verdict, excluded=tuple(union([*verdict.excluded, *carried])))
        yield verdict


def _forerunners(verdict: Verdict, followed: Mapping[str, tuple[str, ...] | None]) -> Container[str]:
    """Return the uids of the verdicts that its browser held. A browser shows no cut that was made in another."""
    if verdict.follows is None:
        return followed
    found, waiting = set[str](), [*verdict.follows]
    while waiting:
        if (uid := waiting.pop()) not in found:
            found.add(uid)
            waiting += followed.get(uid) or ()
    return found


def _lifts(later: Verdict, earlier: Verdict, arrival: Mapping[str, int], shown: Container[str]) -> bool:
    """Say whether a verdict replaces the cuts of its author's earlier one. It does only where they could see them."""
    if later.from_packet:
        return earlier.origin == DRAFT or (earlier.from_packet and earlier.uid in shown)
    if not later.from_table:
        return arrival[earlier.uid] < arrival[later.uid]
    if "excluded" in later.inherited:
        return "excluded" in earlier.inherited
    # A row may be imported before or after its author's packet returns, and `proposed` says nothing of their own cuts.
    return earlier.from_table or not (earlier.from_packet or later.proposed is not None)


def _opinion(verdict: Verdict) -> tuple[object, ...]:
    return verdict.decision, verdict.language, union(verdict.excluded)


def independent(chains: Mapping[str, list[Verdict]]) -> dict[str, Verdict]:
    """Return each auditor's decision as it stood before they could see another's."""
    return {auditor: chain[0] for auditor, chain in chains.items() if chain[0].decided and not chain[0].revised}


def latest(chains: Mapping[str, list[Verdict]]) -> dict[str, Verdict]:
    """Return the present decision of each auditor who has one."""
    return {auditor: chain[-1] for auditor, chain in chains.items() if chain[-1].decided}


def would_revise(chains: Mapping[str, list[Verdict]], auditor: str) -> bool:
    """Say whether this auditor's next verdict changes one that they can by now compare with another's."""
    deciders = independent(chains)
    return auditor in deciders and len(deciders) >= 2
