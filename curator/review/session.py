"""One auditor's session: which clip is open, what they have marked, and what they can take back."""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from curator.errors import CuratorError
from curator.review import cuts
from curator.review.assignment import Assignment, ClipInfo, Marks, ReviewClip, following
from curator.review.cuts import Cuts
from curator.review.open_clip import OpenClip, open_for_review
from curator.review.queue import answered_first
from curator.rules import spans
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Decision, Verdict

LEAST_HEARD = RATE // 5  # less is the click of a clip that was paused as it opened


class NothingHeard(CuratorError):
    """The auditor must say that they mean to approve a clip unheard."""


@dataclass(frozen=True)
class _Step:
    what: str
    before: OpenClip
    verdict: Verdict | None


class ReviewSession:
    """Each method that changes something has saved it when it returns, or raises and changes nothing."""

    def __init__(
        self,
        assignment: Assignment,
        assisted: bool = True,
        unready: Callable[[], Collection[str]] = frozenset,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`unready` names the clips that are still being screened. They are held back, so that all see one proposal."""
        self.assignment, self.guidelines, self.assisted = assignment, assignment.guidelines, assisted
        self.open: OpenClip | None = None
        self.queue: list[str] = []
        self.held_back: set[str] = set()  # those of the queue that are not ready
        self.opened: dict[str, ClipInfo] = {}  # the latest last
        self.changed = False
        self._unready, self._clock = unready, clock
        self._plan = list(assignment.plan)
        self._passed: set[str] = set()  # answered or skipped in this session
        self._steps: list[_Step] = []
        self._heard: list[Span] = []
        self._timed_from = 0.0

    @property
    def answered_now(self) -> int:
        return len({step.before.info.id for step in self._steps if step.verdict})

    @property
    def skipped(self) -> int:
        return len(self._passed - self.assignment.answers.keys())

    def advance(self) -> None:
        """Open the first clip of the queue that is ready, or none."""
        try:
            unready = self._unready()
            ahead = (clip_id for clip_id in self._plan if clip_id not in self._passed)
            self.queue = answered_first(ahead, self.assignment.waiting(), self.assignment.answers)
            ready = [clip_id for clip_id in self.queue if clip_id not in unready]
            self.held_back = set(self.queue).difference(ready)
            self._show(next(filter(None, map(self.assignment.open_clip, ready)), None))
        except CuratorError:
            self.open = None
            raise

    def has_newly_ready(self) -> bool:
        return not self.held_back.issubset(self._unready())

    def open_if_idle(self) -> None:
        if self.open is None:
            self.advance()

    def revisit(self, clip_id: str) -> None:
        clip = self._find(clip_id)
        self.save_heard()
        self._show(clip)

    def skip(self) -> None:
        """Pass over the open clip or, with none open, go back to those that were passed over."""
        if self.open:
            self.save_heard()
            self._passed.add(self.open.info.id)
        else:
            self._passed &= self.assignment.answers.keys()
        self.advance()

    def listened(self, clip_id: str, stretches: Iterable[Span]) -> None:
        """Take note that these samples of the open clip were played. The next save records it."""
        if self.open and self.open.info.id == clip_id:
            self._heard = spans.union([*self._heard, *stretches])

    def save_heard(self) -> None:
        """Keep what was heard of a clip that is left unjudged, for the verdict that comes later."""
        if self.open and not self.open.verdict and (marks := self._marks()).heard != self.open.marks.heard:
            self.assignment.save(self.open.info, None, marks)

    def decide(self, decision: Decision, even_unheard: bool = False) -> Verdict:
        """Give the verdict and open the next clip. A valid one approves what is kept."""
        present = self._present
        given, failed = present.verdict, present.marks.failed
        if present.audio_fault:
            raise CuratorError("A clip whose audio is missing can't be judged.", "Press s to skip it.")
        if decision is Decision.VALID:
            if present.has_unsaved_ticks:
                raise CuratorError(
                    "A criterion is ticked as failed.", "Press i for invalid, or its number to clear it."
                )
            failed = ()
        # Saying the same again would only make the signatures on a settled dispute lapse.
        if not given or (given.decision, given.failed) != (decision, failed):
            if decision is Decision.VALID and spans.total_samples(self._heard) < LEAST_HEARD and not even_unheard:
                raise NothingHeard("Nothing of this clip has been played to you.")
            self._save(f"the verdict {decision}", self._marks(failed=failed), decision)
        self._passed.add(present.info.id)
        self.advance()
        return self.assignment.answers[present.info.id]

    def tick(self, criterion: str) -> None:
        """Mark a criterion as failed, or as not. On a judged clip this waits for the next verdict key."""
        present = self._present
        ticked = set(present.marks.failed) ^ {criterion}
        failed = tuple(name for name in self.guidelines.criteria if name in ticked)
        if not present.verdict:
            self.assignment.save(present.info, None, self._marks(failed=failed))
        self.open = replace(present, marks=present.marks.model_copy(update={"failed": failed}))

    def set_language(self, code: str) -> None:
        self._amend("the language", language=code)

    def set_note(self, note: str) -> None:
        self._amend("the note", note=note)

    def set_cuts(self, what: str, changed: Cuts) -> None:
        self._amend(what, excluded=cuts.excluded(changed))
        self.open = replace(self._present, cuts=changed)

    def reset_cuts(self) -> None:
        """Go back to the proposal that the marks rest on, even where it is not shown."""
        present = self._present
        proposed = present.marks.proposed_cuts(present.info.samples)
        self.set_cuts("the clearing", cuts.listed(proposed, present.presentation.cuts))

    def undo(self) -> str:
        """Take back the last verdict or mark of this session, open its clip, and say what it was."""
        if not self._steps:
            raise CuratorError("There is nothing to undo in this session.", "Press r to revisit an earlier verdict.")
        step = self._steps[-1]
        before, clip_id = step.before, step.before.info.id
        try:
            self._find(clip_id)
        except CuratorError:
            self._steps.pop()
            raise
        same_clip = self.open is not None and self.open.info.id == clip_id
        if not same_clip:
            self.save_heard()
        undoing = step.verdict and self._verdict(before.info, before.marks, Decision.UNDO, undoes=step.verdict.uid)
        self.assignment.save(before.info, undoing, None if before.verdict else before.marks)
        self._steps.pop()
        self._remember(clip_id, before.verdict)
        if not before.verdict and clip_id not in self.queue:
            self._passed.discard(clip_id)
            self.queue.insert(0, clip_id)
        self._put(before, self._heard if same_clip else ())
        return step.what

    @property
    def _present(self) -> OpenClip:
        if self.open is None:
            raise CuratorError("No clip is open.")
        return self.open

    def _find(self, clip_id: str) -> ReviewClip:
        clip = self.assignment.open_clip(clip_id)
        if clip is None:
            raise CuratorError("That clip is no longer in the project.")
        return clip

    def _show(self, clip: ReviewClip | None) -> None:
        if clip:
            self._put(open_for_review(clip, *self.assignment.recall(clip.info), self.guidelines, self.assisted))
        else:
            self.open = None

    def _put(self, present: OpenClip, also_heard: Iterable[Span] = ()) -> None:
        self._heard, self._timed_from = spans.union([*present.marks.heard, *also_heard]), self._clock()
        self.opened.pop(present.info.id, None)
        self.opened[present.info.id] = present.info
        self.open = present

    def _amend(self, what: str, **changes: Any) -> None:
        """On a judged clip the verdict is given again with the change."""
        present = self._present
        if all(getattr(present.marks, name) == value for name, value in changes.items()):
            return
        self._save(what, self._marks(**changes), present.verdict.decision if present.verdict else None, amending=True)

    def _marks(self, **changes: Any) -> Marks:
        """Return the marks, with the listening brought up to this moment."""
        marks = self._present.marks
        seconds = round(marks.seconds_taken + self._clock() - self._timed_from, 2)
        return marks.model_copy(update={"heard": tuple(self._heard), "seconds_taken": seconds} | changes)

    def _save(self, what: str, marks: Marks, decision: Decision | None, amending: bool = False) -> None:
        present, verdict = self._present, None
        if decision:
            said = (
                marks.model_copy(update={"failed": present.verdict.failed}) if amending and present.verdict else marks
            )
            verdict = following(self._verdict(present.info, said, decision), present.verdict)
        self.assignment.save(present.info, verdict, None if verdict else marks)
        self._steps.append(_Step(what, replace(present, marks=self._marks()), verdict))
        self._remember(present.info.id, verdict)
        self._put(replace(present, marks=marks, verdict=verdict))

    def _remember(self, clip_id: str, verdict: Verdict | None) -> None:
        self.changed = True
        if verdict:
            self.assignment.answers[clip_id] = verdict
        else:
            self.assignment.answers.pop(clip_id, None)

    def _verdict(self, info: ClipInfo, marks: Marks, decision: Decision, undoes: str | None = None) -> Verdict:
        failed = marks.failed if decision in (Decision.INVALID, Decision.UNSURE) else ()
        return Verdict(
            clip_id=info.id,
            auditor=self.assignment.auditor,
            decision=decision,
            audio_sha256=info.sha256,
            rubric=self.guidelines.rubric,
            origin=self.assignment.origin,
            undoes=undoes,
            **dict(marks.model_copy(update={"failed": failed})),
        )
