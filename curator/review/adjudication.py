"""Lay out a dispute, and record a signed decision beside its verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

from curator.catalog import clips, review
from curator.catalog.states import signatures_on, standing_verdicts
from curator.catalog.verdicts import record_signatures
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.assignment import Marks, ReviewClip
from curator.review.auditors import admit_auditor
from curator.review.open_clip import kept_seconds
from curator.review.project_assignment import read_review_clip, refuse_if_replaced
from curator.review.times import show_span
from curator.rules import spans
from curator.rules.consensus import Signature, State, dispute_id
from curator.rules.spans import Span
from curator.rules.verdicts import Decision, Verdict, latest
from curator.text import clock

WHEN_TOO_SHORT = "Sign to reject, have the auditors restore cuts (r in `curator review`), or lower `min_seconds`."


@dataclass(frozen=True)
class Dispute:
    id: str
    clip: ReviewClip
    sides: list[Verdict]
    involved: set[str]  # everyone who has decided on it, now or before
    signatures: dict[str, Signature]  # each signer's last, on these very verdicts
    cause: str
    too_short: bool  # so that no signature can accept it

    def locked_cuts(self, signer: str) -> list[Span]:
        """Return what this signer can't restore: the cuts of every verdict, and of the others' signatures."""
        others = [each for each in self.signatures.values() if each.accept and each.signer != signer]
        opinions: list[Verdict | Signature] = [*self.sides, *others]
        return spans.union(span for opinion in opinions for span in opinion.excluded)

    @property
    def agreed_language(self) -> str | None:
        """The language, unless the auditors named different ones."""
        named = {side.language for side in self.sides}
        return named.pop() if len(named) == 1 else None


@dataclass(frozen=True)
class Signed:
    """Where a signature leaves its clip."""

    state: State
    awaited: tuple[str, ...] = ()  # the auditors whose agreement would settle it

    def __str__(self) -> str:
        if not self.awaited:
            return f"Signed. The clip is {self.state}."
        return (
            f"Signed. It stays disputed until {' and '.join(self.awaited)} signs the same, or a third person decides."
        )


def open_disputes(project: ProjectFolder, signer: str) -> list[Dispute]:
    """Return first those that wait for this signature alone, and last those that have it."""
    signer = admit_auditor(project, signer)
    with project.reading() as db:
        clip_ids = review.disputed(db)
    disputes = filter(None, (read_dispute(project, clip_id) for clip_id in clip_ids))
    return sorted(disputes, key=lambda dispute: (signer in dispute.signatures, not dispute.signatures))


def find_dispute(project: ProjectFolder, typed: str) -> Dispute:
    """Return the named clip's dispute, whether open or settled. The refusal is the same whatever one auditor said."""
    with project.reading() as db:
        clip = clips.get_clip(db, clips.find_clip(db, typed))
    dispute = read_dispute(project, clip.id) if clip.state == State.DISPUTED or clip.adjudicated else None
    if dispute is None:
        raise CuratorError(
            f"`{typed}` is not in dispute.", "`curator adjudicate --as NAME --list` shows those that are."
        )
    return dispute


def read_dispute(project: ProjectFolder, clip_id: str) -> Dispute | None:
    clip = read_review_clip(project, clip_id)
    with project.reading() as db:
        chains, signatures = standing_verdicts(db, clip_id).get(clip_id, {}), signatures_on(db, clip_id)
    sides = [verdict for _, verdict in sorted(latest(chains).items())]
    if clip is None or len(sides) < 2:
        return None
    name = dispute_id(chains)
    involved = {auditor for auditor, chain in chains.items() if any(verdict.decided for verdict in chain)}
    current = {signature.signer: signature for signature in signatures if signature.dispute == name}
    kept = kept_seconds([span for side in sides for span in side.excluded], clip.info.samples)
    floor = project.settings.review.min_seconds
    return Dispute(name, clip, sides, involved, current, _cause(sides, kept, floor), kept < floor)


def _cause(sides: Sequence[Verdict], kept: float, min_seconds: float) -> str:
    if any(side.decision is Decision.INVALID for side in sides):
        return "the verdicts differ"
    if len({side.language for side in sides}) > 1:
        return "the languages differ"
    if kept < min_seconds:
        return f"all say valid, but only {clock(kept)} is left and a clip needs {clock(min_seconds)}"
    return "a verdict was revised after both had decided"


def refuse_unacceptable(
    project: ProjectFolder, dispute: Dispute, signer: str, language: str | None, excluded: Sequence[Span]
) -> None:
    kept = kept_seconds([*dispute.locked_cuts(signer), *excluded], dispute.clip.info.samples)
    if kept < (floor := project.settings.review.min_seconds):
        cause = f"Only {clock(kept)} is left, under the floor of {clock(floor)}."
        raise CuratorError(cause, WHEN_TOO_SHORT)
    if language is None:
        raise CuratorError("The auditors named different languages.", "Choose one with --language, or l on the screen.")


def sign(
    project: ProjectFolder,
    dispute: Dispute,
    signer: str,
    accept: bool,
    reason: str,
    language: str | None = None,
    excluded: Sequence[Span] | None = None,
) -> Signed:
    """Record a decision on the dispute as the signer saw it.

    `excluded` is cut besides what the others cut. Without it, the cuts of the signer's last signature stand.
    """
    info, signer, language = dispute.clip.info, admit_auditor(project, signer), language or dispute.agreed_language
    if not reason.strip():
        raise CuratorError("A decision needs a reason.", "Give it in a few words.")
    if excluded is None:
        excluded = dispute.signatures[signer].excluded if signer in dispute.signatures else ()
    if accept:
        refuse_unacceptable(project, dispute, signer, language, excluded)
    signature = Signature(
        signer=signer,
        accept=accept,
        language=language or info.language,
        reason=reason.strip(),
        dispute=dispute.id,
        excluded=tuple(excluded),
    )
    with project.changing() as db:
        refuse_if_replaced(db, info)
        if dispute_id(standing_verdicts(db, info.id).get(info.id, {})) != dispute.id:
            raise CuratorError("A verdict changed while you listened.", "Run `curator adjudicate` again.")
        record_signatures(db, [(info.id, signature)])
        state = clips.get_clip(db, info.id).state
    others = tuple(side.auditor for side in dispute.sides if side.auditor != signer)
    return Signed(state, others if state == State.DISPUTED else ())


def describe_cuts(verdict: Verdict, samples: int) -> list[str]:
    """Say what an auditor cut and restored, leaving out the proposed cuts that they let stand."""
    changes = zip(("excluded", "restored"), Marks.of(verdict).changes(samples), strict=True)
    return [f"{verb} {', '.join(map(show_span, found))}" for verb, found in changes if found]
