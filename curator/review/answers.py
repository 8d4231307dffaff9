"""Turn what a table says of a clip into a verdict, unless it adds nothing to what its author has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from curator.catalog import Transaction, review
from curator.errors import CuratorError
from curator.review.assignment import Marks, following
from curator.review.verdict_table import Answer
from curator.rules import spans
from curator.rules.spans import Span
from curator.rules.verdicts import Rubric, Verdict, completed, standing
from curator.screening.stored import read_screening


class PassedOver(Enum):
    KNOWN = auto()
    OUTDATED = auto()  # it is older than the criteria, the audio or another answer


@dataclass(frozen=True)
class TableImport:
    auditor: str
    origin: str
    rubric: Rubric
    saved_at: str
    file_dates: Mapping[str, str]  # when the files of the auditor's earlier rows were saved, by uid
    rejudged: bool  # the auditor vouches that the rows answer today's criteria and audio

    def verdict_for(self, db: Transaction, answer: Answer) -> Verdict | PassedOver:
        audio = answer.clip.sha256 or ""
        history = review.own_history(db, answer.clip.id, self.auditor)
        last_row = next((verdict for verdict in reversed(history) if verdict.from_table), None)
        last = standing(history, audio, self.rubric).get(self.auditor, [None])[-1]
        verdict = following(self._verdict(db, answer, last_row), last)
        *said, whole = completed([*history, verdict], audio)
        if last and _content(whole) == _content(last):
            return PassedOver.KNOWN
        if self.rejudged:
            return verdict
        if last is None:
            return PassedOver.OUTDATED if _repeats_a_reopened_verdict(verdict, history) else verdict
        if last_row and last_row.uid != last.uid and _same_row(verdict, last_row, answer):
            return PassedOver.KNOWN  # it must not undo what its author has since done on the screen
        if last_row and self.saved_at < self.file_dates.get(last_row.uid, ""):
            return PassedOver.OUTDATED
        overturns = last.decided and (
            whole.decision is not last.decision or spans.subtract(last.excluded, whole.excluded)
        )
        # A row that merely repeated a verdict is not on record, so it is known again by that verdict.
        repeats = not last_row and any(each.decision is whole.decision is not last.decision for each in said)
        is_older = last.origin == "screen" and self.saved_at < last.given_at
        return PassedOver.OUTDATED if overturns and (repeats or is_older) else verdict

    def _verdict(self, db: Transaction, answer: Answer, last_row: Verdict | None) -> Verdict:
        clip = answer.clip
        if last_row and last_row.audio_sha256 != clip.sha256:
            last_row = None
        proposed = _proposal(db, clip.id, last_row) if answer.keeps_proposal else None
        keep = answer.keep if proposed is None else proposed
        excluded = [*(answer.exclude or ()), *(() if keep is None else spans.complement(keep, clip.samples))]
        language = answer.language
        if keep is None and answer.exclude is None and last_row and "excluded" in last_row.inherited:
            excluded += last_row.excluded  # a table without the column lifts nothing
        if stored := review.draft_of(db, clip.id, self.auditor, clip.sha256 or ""):
            draft = Marks.model_validate_json(stored)
            excluded += draft.changes(clip.samples)[0] if answer.keep is None else ()
            language = language or (draft.language if draft.language != clip.claimed_language else None)
        return Verdict(
            clip_id=clip.id,
            auditor=self.auditor,
            decision=answer.decision,
            language=language or clip.claimed_language,
            audio_sha256=clip.sha256 or "",
            rubric=self.rubric,
            failed=answer.failed,
            excluded=tuple(spans.union(excluded)),
            proposed=proposed,
            inherited=tuple(name for name, said in (("language", language), ("excluded", keep)) if said is None),
            note=answer.note,
            origin=self.origin,
        )


def _proposal(db: Transaction, clip_id: str, last_row: Verdict | None) -> tuple[Span, ...]:
    """A row that is imported again means the proposal that it meant the first time."""
    if last_row and last_row.proposed is not None:
        return last_row.proposed
    screening = read_screening(db, clip_id, True)
    if screening is None or not screening.has_proposal:
        raise CuratorError(
            f"{clip_id} has no proposal to keep.", "Run `curator screen`, mend what it names, and import again."
        )
    return tuple(screening.kept_spans)


def _content(verdict: Verdict) -> tuple[object, ...]:
    return verdict.decision, verdict.failed, verdict.note, verdict.language, spans.union(verdict.excluded)


def _same_row(verdict: Verdict, earlier: Verdict, answer: Answer) -> bool:
    """Compare only what the row states."""
    states_cut = answer.keep is not None or answer.keeps_proposal or answer.exclude
    excluded = verdict.excluded if states_cut else earlier.excluded
    return _content(replace(verdict, language=answer.language or earlier.language, excluded=excluded)) == _content(
        earlier
    )


def _repeats_a_reopened_verdict(verdict: Verdict, history: Sequence[Verdict]) -> bool:
    said = [each for audio in {each.audio_sha256 for each in history} for each in completed(history, audio)]
    if not said:
        return False
    reopened = max(said, key=lambda each: each.given_at)
    return verdict.decided and verdict.decision is reopened.decision and set(verdict.failed) <= set(reopened.failed)
