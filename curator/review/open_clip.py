"""A clip as someone has it before them: its sound, what the machine shows of it, and their own marks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from curator.errors import CuratorError
from curator.review import cuts
from curator.review.assignment import ClipInfo, Guidelines, Marks, ReviewClip
from curator.review.cuts import Cuts
from curator.review.presentation import Presentation, present, proposal_of
from curator.rules import spans
from curator.rules.languages import same_language
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Verdict


@dataclass(frozen=True)
class OpenClip:
    clip: ReviewClip
    presentation: Presentation
    marks: Marks
    cuts: Cuts  # `marks.excluded`, as a list with reasons
    verdict: Verdict | None = None  # their own
    audio_fault: CuratorError | None = None

    @property
    def info(self) -> ClipInfo:
        return self.clip.info

    @property
    def kept(self) -> list[Span]:
        return spans.complement(self.marks.excluded, self.info.samples)

    @property
    def kept_seconds(self) -> float:
        return kept_seconds(self.marks.excluded, self.info.samples)

    @property
    def other_language_heard(self) -> str | None:
        """The language that the machine hears, where that is not the one that the auditor would sign for."""
        heard, chosen = self.presentation.heard_language, self.marks.language
        return None if heard in (None, chosen) or same_language(heard, chosen) else heard

    @property
    def has_unsaved_ticks(self) -> bool:
        return bool(self.marks.failed) and not (self.verdict and self.verdict.failed == self.marks.failed)


class ClipSession(Protocol):
    """What a review and an adjudication both let a person do to the open clip."""

    guidelines: Guidelines
    open: OpenClip | None

    def set_language(self, code: str) -> None: ...

    def set_cuts(self, what: str, changed: Cuts) -> None: ...

    def reset_cuts(self) -> None: ...


def kept_seconds(excluded: Iterable[Span], samples: int) -> float:
    return spans.total_samples(spans.complement(excluded, samples)) / RATE


def open_for_review(
    clip: ReviewClip, verdict: Verdict | None, marks: Marks | None, guidelines: Guidelines, assisted: bool
) -> OpenClip:
    """Open a decided clip with the cut that was decided, and any other with today's proposal applied."""
    info, marks = clip.info, marks or Marks(language=clip.info.language)
    if not (verdict and verdict.decided):
        proposed = proposal_of(clip.screening, info.samples) if assisted and guidelines.propose_cuts else None
        marks = _with_proposal(proposed, marks, info.samples)
    shown = present(info.samples, info.sha256, clip.screening, marks.proposed, assisted)
    seen = {
        "failed": tuple(name for name in marks.failed if name in guidelines.criteria),
        "assisted": marks.assisted or shown.assisted,
        "sampled": shown.sampled,
    }
    listed = cuts.listed(marks.excluded, shown.cuts)
    return OpenClip(clip, shown, marks.model_copy(update=seen), listed, verdict, clip.recording.fault())


def _with_proposal(proposed: tuple[Span, ...] | None, marks: Marks, samples: int) -> Marks:
    """Carry what the auditor themselves cut and restored over to this proposal."""
    own, restored = marks.changes(samples)
    marks = marks.model_copy(update={"proposed": proposed})
    excluded = spans.union([*own, *spans.subtract(marks.proposed_cuts(samples), restored)])
    return marks.model_copy(update={"excluded": tuple(excluded)})
