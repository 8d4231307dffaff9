"""Two people decide: the one function that turns a clip's verdicts into its state."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from uuid import uuid4

from curator import timestamps
from curator.rules import spans
from curator.rules.names import digest
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Decision, Verdict, independent, latest


class State(StrEnum):
    CANDIDATE = "candidate"
    FAILED = "failed"
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    DISPUTED = "disputed"
    HELD = "held"


@dataclass(frozen=True, kw_only=True)
class Signature:
    """One person's ruling on a dispute."""

    signer: str  # folded
    accept: bool
    language: str
    reason: str
    dispute: str  # `dispute_id` of the verdicts that the signer saw
    excluded: tuple[Span, ...] = ()
    uid: str | None = field(default_factory=lambda: uuid4().hex)  # the first format had none
    signed_at: str = field(default_factory=timestamps.now)


@dataclass(frozen=True)
class Outcome:
    state: State
    language: str | None = None
    approved: tuple[Span, ...] = ()
    adjudicated: bool = False


def dispute_id(chains: Mapping[str, list[Verdict]]) -> str:
    """Name the present decisions, so that a signature lapses when one of them changes."""
    return digest(" ".join(sorted(verdict.uid for verdict in latest(chains).values())))


def decide(
    chains: Mapping[str, list[Verdict]], signatures: Sequence[Signature], samples: int, min_seconds: float
) -> Outcome:
    """Turn the standing verdicts, and the signatures in the order given, into an outcome."""
    present = latest(chains)
    if len(present) < 2:
        return Outcome(State.PENDING)
    if all(verdict.decision is Decision.INVALID for verdict in present.values()):
        return Outcome(State.REJECTED)

    # A revision counts beside the decision that it changed, so it can't let a clip in. It does replace the cut.
    decided = [[verdict for verdict in chain if verdict.decided] for chain in chains.values()]
    counted, cuts = [verdict for chain in decided for verdict in chain], [chain[-1] for chain in decided if chain]
    languages = {verdict.language for verdict in counted}
    unanimous = all(verdict.decision is Decision.VALID for verdict in counted) and len(languages) == 1
    if unanimous and len(independent(chains)) >= 2 and (approved := approved_by(cuts, samples, min_seconds)):
        return Outcome(State.ACCEPTED, languages.pop(), approved)

    dispute = dispute_id(chains)
    deciders = {verdict.auditor for verdict in counted}
    signed = [signature for signature in signatures if signature.dispute == dispute]
    ruling = _ruling(signed, set(present), deciders)
    if ruling and not ruling[0].accept:
        return Outcome(State.REJECTED, adjudicated=True)
    accepting = [last for last in {signature.signer: signature for signature in signed}.values() if last.accept]
    if ruling and (approved := approved_by([*present.values(), *accepting], samples, min_seconds)):
        return Outcome(State.ACCEPTED, ruling[0].language, approved, adjudicated=True)
    return Outcome(State.DISPUTED)


def approved_by(opinions: Iterable[Verdict | Signature], samples: int, min_seconds: float) -> tuple[Span, ...]:
    """Return what nobody excluded, or nothing when that is under the floor."""
    kept = spans.complement([span for opinion in opinions for span in opinion.excluded], samples)
    return tuple(kept) if spans.total_samples(kept) >= min_seconds * RATE else ()


def _ruling(signatures: Sequence[Signature], auditors: set[str], involved: set[str]) -> list[Signature]:
    """Return the signatures that settle the dispute: all the auditors' if they agree, else a third person's."""
    last = {signature.signer: signature for signature in signatures}
    own = [last[auditor] for auditor in sorted(auditors) if auditor in last]
    positions = {signature.accept and signature.language for signature in own}
    agreed = len(own) == len(auditors) and len(positions) == 1
    for signature in reversed(signatures):
        if signature.signer not in involved:
            return [signature]
        if agreed:
            return own
    return []
