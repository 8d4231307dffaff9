"""One auditor's session: which clip is open, what they have marked, and what they can take back."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from curator.audio.playback import Player
from curator.errors import CuratorError
from curator.review.assignment import Assignment, ClipInfo, Marks, ReviewClip, following
from curator.review.queue import answered_first
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.spans import Span
from curator.rules.verdicts import Decision, Verdict


@dataclass
class OpenClip:
    """The clip on the screen."""

    transport: Transport
    marks: Marks
    verdict: Verdict | None  # this auditor's own
    opened_at: float

    @property
    def info(self) -> ClipInfo:
        return self.transport.clip.info


@dataclass(frozen=True)
class _Step:
    what: str
    clip_id: str
    marks_before: Marks
    verdict_before: Verdict | None
    verdict: Verdict | None


class ReviewSession:
    """Each method that changes something has saved it when it returns, or raises and changes nothing."""

    def __init__(
        self, assignment: Assignment, player: Player, assisted: bool = True, clock: Callable[[], float] = time.monotonic
    ):
        self.assignment, self.player, self.assisted = assignment, player, assisted
        self.open: OpenClip | None = None
        self.queue: list[str] = []
        self.opened: dict[str, ClipInfo] = {}  # the latest last
        self.changed = False
        self._clock = clock
        self._volume_db = 0
        self._plan = list(assignment.plan)
        self._passed: set[str] = set()  # answered or skipped in this session
        self._steps: list[_Step] = []

    @property
    def answered_now(self) -> int:
        return len({step.clip_id for step in self._steps if step.verdict})

    @property
    def skipped(self) -> int:
        return len(self._passed - self.assignment.answers.keys())

    def advance(self) -> None:
        """Open the next clip, or none when the queue is empty."""
        self._close()
        ahead = (clip_id for clip_id in self._plan if clip_id not in self._passed)
        self.queue = answered_first(ahead, self.assignment.waiting(), self.assignment.answers)
        if clip := next(filter(None, map(self.assignment.open_clip, self.queue)), None):
            self._show(clip)

    def revisit(self, clip_id: str) -> None:
        clip = self.assignment.open_clip(clip_id)
        if clip is None:
            raise CuratorError("That clip is no longer in the project.")
        self.keep_listening()
        self._close()
        self._show(clip)

    def skip(self) -> None:
        self.keep_listening()
        self._passed.add(self._present.info.id)
        self.advance()

    def return_to_skipped(self) -> None:
        self._passed &= self.assignment.answers.keys()
        self.advance()

    def keep_listening(self) -> None:
        """Keep what was heard of a clip that is left unjudged, for the verdict that comes later."""
        if self.open and not self.open.verdict and (marks := self._marks()).heard != self.open.marks.heard:
            self.assignment.save(self.open.info, None, marks)

    def decide(self, decision: Decision) -> None:
        present = self._present
        if present.transport.audio_fault:
            raise CuratorError("A clip whose audio is missing can't be judged.", "Press s to skip it.")
        # Saying the same again would only make the signatures on a settled dispute lapse.
        given = present.verdict
        if not given or (given.decision, given.failed) != (decision, present.marks.failed):
            self._save(f"the verdict {decision}", self._marks(), decision)
        self._passed.add(present.info.id)
        self.advance()

    def tick(self, criterion: str) -> None:
        """Mark a criterion as failed, or as not. On a judged clip this waits for the next verdict key."""
        ticked = set(self._present.marks.failed) ^ {criterion}
        failed = tuple(name for name in self.assignment.guidelines.criteria if name in ticked)
        if not self._present.verdict:
            self.assignment.save(self._present.info, None, self._marks(failed=failed))
        self._present.marks = self._present.marks.model_copy(update={"failed": failed})

    def amend(self, what: str, **changes: Any) -> None:
        """Change the language, the note or the spans. On a judged clip the verdict is given again with them."""
        present = self._present
        if all(getattr(present.marks, name) == value for name, value in changes.items()):
            return
        if present.verdict:
            self._save(what, self._marks(failed=present.verdict.failed, **changes), present.verdict.decision)
        else:
            self._save(what, self._marks(**changes), None)

    def exclude(self, stretches: Sequence[Span]) -> None:
        self.amend("the exclusion", excluded=tuple(spans.union([*self._present.marks.excluded, *stretches])))

    def undo(self) -> str:
        """Take back the last verdict or mark of this session, open its clip, and say what it was."""
        if not self._steps:
            raise CuratorError("There is nothing to undo in this session.", "Press r to revisit an earlier verdict.")
        step = self._steps[-1]
        clip = self.assignment.open_clip(step.clip_id)
        if clip is None:
            self._steps.pop()
            raise CuratorError("That clip is no longer in the project.")
        same_clip = self.open is not None and self.open.info.id == step.clip_id
        if not same_clip:
            self.keep_listening()
        undoing = step.verdict and self._verdict(clip.info, step.marks_before, Decision.UNDO, undoes=step.verdict.uid)
        self.assignment.save(clip.info, undoing, None if step.verdict_before else step.marks_before)
        self._steps.pop()
        self._remember(step.clip_id, step.verdict_before)
        if not step.verdict_before and step.clip_id not in self.queue:
            self._passed.discard(step.clip_id)
            self.queue.insert(0, step.clip_id)
        if same_clip:
            self._present.marks, self._present.verdict = step.marks_before, step.verdict_before
            self._present.opened_at = self._clock()
        else:
            self._close()
            self._show(clip)
        return step.what

    @property
    def _present(self) -> OpenClip:
        if self.open is None:
            raise CuratorError("No clip is open.")
        return self.open

    def _close(self) -> None:
        if self.open:
            self.open.transport.pause()
            self._volume_db = self.open.transport.volume_db
        self.open = None

    def _show(self, clip: ReviewClip) -> None:
        verdict, marks = self.assignment.recall(clip.info)
        marks = marks or Marks(language=clip.info.language)
        failed = tuple(name for name in marks.failed if name in self.assignment.guidelines.criteria)
        transport = Transport(self.player, clip, self.assisted, marks.heard, self._volume_db)
        self.open = OpenClip(transport, marks.model_copy(update={"failed": failed}), verdict, self._clock())
        self.opened.pop(clip.info.id, None)
        self.opened[clip.info.id] = clip.info
        transport.play()

    def _marks(self, **changes: Any) -> Marks:
        """Return the marks, with the listening brought up to this moment."""
        present = self._present
        listening = {
            "heard": tuple(present.transport.heard),
            "seconds_taken": round(present.marks.seconds_taken + self._clock() - present.opened_at, 2),
            "assisted": present.marks.assisted or present.transport.hints is not None,
        }
        return present.marks.model_copy(update=listening | changes)

    def _save(self, what: str, marks: Marks, decision: Decision | None) -> None:
        present = self._present
        verdict = following(self._verdict(present.info, marks, decision), present.verdict) if decision else None
        self.assignment.save(present.info, verdict, None if verdict else marks)
        self._steps.append(_Step(what, present.info.id, self._marks(), present.verdict, verdict))
        present.marks, present.verdict, present.opened_at = marks, verdict, self._clock()
        self._remember(present.info.id, verdict)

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
            rubric=self.assignment.guidelines.rubric,
            origin=self.assignment.origin,
            undoes=undoes,
            **dict(marks.model_copy(update={"failed": failed})),
        )
