"""One adjudicator's session: the dispute that is open, and the ruling that they are drawing up."""

from collections.abc import Sequence
from dataclasses import replace

from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review import cuts
from curator.review.adjudication import Dispute, Signed, read_dispute, refuse_unacceptable, sign
from curator.review.assignment import Guidelines, Marks
from curator.review.cuts import Cuts, EditableCut
from curator.review.open_clip import OpenClip
from curator.review.presentation import present
from curator.rules import spans
from curator.rules.spans import Span


class AdjudicationSession:
    """Nothing is saved but a signature."""

    def __init__(self, project: ProjectFolder, signer: str, clip_ids: Sequence[str]) -> None:
        self.project, self.signer = project, signer
        self.guidelines = Guidelines.of(project.settings)
        self.dispute: Dispute | None = None
        self.open: OpenClip | None = None
        self.signed = 0
        self.clip_ids = list(clip_ids)
        self.index = -1

    def move(self, step: int = 1) -> None:
        """Open the next dispute, or the one before. Past the last there is none."""
        index, dispute = min(max(self.index + step, 0), len(self.clip_ids)), None
        while index < len(self.clip_ids) and not (dispute := read_dispute(self.project, self.clip_ids[index])):
            del self.clip_ids[index]  # withdrawn or reopened since the session began
        self.index, self.dispute, self.open = index, dispute, self._opened(dispute) if dispute else None

    def set_language(self, code: str) -> None:
        assert self.open
        self.open = replace(self.open, marks=self.open.marks.model_copy(update={"language": code}))

    def set_cuts(self, what: str, changed: Cuts) -> None:
        assert self.open and self.dispute
        excluded = cuts.excluded(changed)
        if spans.subtract(self.dispute.locked_cuts(self.signer), excluded):
            hint = "An auditor can restore their own cut in `curator review`, with r."
            raise CuratorError("What an auditor or another signer cut stays cut.", hint)
        self.open = replace(self.open, cuts=changed, marks=self.open.marks.model_copy(update={"excluded": excluded}))

    def reset_cuts(self) -> None:
        assert self.open
        self.set_cuts("the clearing", _fixed_cuts(self.dispute, self.signer, self.open.presentation.cuts))

    def check_acceptable(self) -> None:
        assert self.dispute
        refuse_unacceptable(self.project, self.dispute, self.signer, *self._ruling)

    def sign(self, accept: bool, reason: str) -> Signed:
        assert self.dispute
        outcome = sign(self.project, self.dispute, self.signer, accept, reason, *self._ruling)
        self.signed += 1
        self.move()
        return outcome

    @property
    def _ruling(self) -> tuple[str | None, list[Span]]:
        """The language, and what the signer cuts beyond what the others did."""
        assert self.open and self.dispute
        marks = self.open.marks
        return marks.language or None, spans.subtract(marks.excluded, self.dispute.locked_cuts(self.signer))

    def _opened(self, dispute: Dispute) -> OpenClip:
        """A signature that rests on another's starts from the same language and cuts."""
        signatures, clip, samples = dispute.signatures, dispute.clip, dispute.clip.info.samples
        draft = signatures.get(self.signer) or next((each for each in signatures.values() if each.accept), None)
        language = draft.language if draft and draft.accept else dispute.agreed_language
        excluded = tuple(spans.union([*dispute.locked_cuts(self.signer), *(draft.excluded if draft else ())]))
        # The audition is the auditors' own, so that the signer hears what they heard.
        proposed = next((side.proposed for side in dispute.sides if side.proposed is not None), None)
        shown = present(samples, clip.info.sha256, clip.screening, proposed)
        listed = cuts.add(_fixed_cuts(dispute, self.signer, shown.cuts), excluded)
        marks = Marks(language=language or "", excluded=excluded)
        return OpenClip(clip, shown, marks, listed, audio_fault=clip.recording.fault())


def _fixed_cuts(dispute: Dispute | None, signer: str, proposed: Cuts) -> Cuts:
    assert dispute

    def named(cut: EditableCut) -> EditableCut:
        by = [side.auditor for side in dispute.sides if any(map(cut.overlaps, side.excluded))]
        by = by or [each.signer for each in dispute.signatures.values() if any(map(cut.overlaps, each.excluded))]
        return replace(cut, reason=f"cut by {' and '.join(by)}") if cut.reason == cuts.OWN else cut

    return tuple(map(named, cuts.listed(dispute.locked_cuts(signer), proposed)))
