"""A project's catalog as one auditor may see it."""

from functools import cache

from sqlalchemy import Connection

from curator.audio.excerpts import Recording
from curator.catalog import review, states
from curator.catalog.auditors import refuse_stranger
from curator.catalog.verdicts import record_verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.review.assignment import ClipInfo, Guidelines, Marks, ReviewClip, recalled
from curator.review.queue import QueueEntry, plan_queue
from curator.rules.consensus import State
from curator.rules.languages import primary_language
from curator.rules.licenses import may_ship
from curator.rules.spans import RATE
from curator.rules.verdicts import Rubric, Verdict
from curator.screening.results import Screening


def read_review_clip(project: ProjectFolder, clip_id: str) -> ReviewClip | None:
    with project.reading() as db:
        clip = review.measured_clip(db, clip_id)
        if clip is None:
            return None
        claims = review.searched_languages(db, clip.source_id)
    if clip.declared_language and clip.declared_language.partition("-")[0] != clip.claimed_language:
        claims.add(primary_language(clip.declared_language) or clip.declared_language)
    shown = {name: getattr(clip, name) for name in ("id", "sha256", "samples", "name", "title", "creator", "license")}
    others = tuple(sorted(claims - {clip.claimed_language}))
    ships = may_ship(clip.license, project.settings.release.extra_licenses)
    return ReviewClip(
        ClipInfo(**shown, may_ship=ships, language=clip.claimed_language, other_languages=others),
        Recording(project.store.path(clip_id), clip.samples),
        Screening.model_validate_json(clip.measurements) if clip.measurements else None,
    )


def refuse_if_replaced(db: Connection, info: ClipInfo) -> None:
    clip = review.measured_clip(db, info.id)
    if clip is None or clip.sha256 != info.sha256:
        raise CuratorError("This clip was withdrawn or replaced while you listened.", "Press s to skip it.")


def recall(
    db: Connection, clip_id: str, sha256: str, auditor: str, rubric: Rubric
) -> tuple[Verdict | None, Marks | None]:
    stored = review.draft_of(db, clip_id, auditor, sha256)
    draft = Marks.model_validate_json(stored) if stored else None
    return recalled(review.own_history(db, clip_id, auditor), draft, sha256, rubric)


class ProjectAssignment:
    origin = "screen"

    def __init__(self, project: ProjectFolder, auditor: str, language: str | None = None) -> None:
        self.project, self.auditor = project, auditor
        self.guidelines = Guidelines.of(project.settings)
        with project.reading() as db:
            self.answers = review.own_answers(db, auditor, self.guidelines.rubric)
            others = review.auditors(db)
            refuse_stranger(db, auditor)
            rows = review.queue_rows(db)
        ships = cache(lambda license: may_ship(license, project.settings.release.extra_licenses))
        entries = [
            QueueEntry(
                clip, code, person or clip, state == State.ACCEPTED, samples / RATE, whisper, not gone, ships(terms)
            )
            for clip, state, code, samples, gone, terms, person, whisper in rows
            if language in (None, code)
        ]
        self.plan = plan_queue(entries, self.answers, self.guidelines.min_seconds)
        unmeasured = {entry.id for entry in entries if entry.whisper_seconds is None and entry.playable}
        self.unscreened = [clip_id for clip_id in self.plan if clip_id in unmeasured]
        # A second name would let one person be both auditors.
        is_new = others and auditor not in others
        self.welcome = f"You are new here, beside {', '.join(others)}. If that is you, press q." if is_new else ""

    def waiting(self) -> dict[str, bool]:
        with self.project.reading() as db:
            return review.waiting(db, self.auditor)

    def open_clip(self, clip_id: str) -> ReviewClip | None:
        return read_review_clip(self.project, clip_id)

    def titles(self) -> dict[str, tuple[str, str | None]]:
        with self.project.reading() as db:
            return review.titles_answered_by(db, self.auditor)

    def recall(self, info: ClipInfo) -> tuple[Verdict | None, Marks | None]:
        with self.project.reading() as db:
            return recall(db, info.id, info.sha256, self.auditor, self.guidelines.rubric)

    def save(self, info: ClipInfo, verdict: Verdict | None, draft: Marks | None) -> None:
        with self.project.writing() as db:
            if verdict is None and review.measured_clip(db, info.id) is None:
                return  # a withdrawn clip takes its draft with it
            if verdict:
                refuse_if_replaced(db, info)
                if states.rules_differ(db, self.guidelines.rubric, self.guidelines.min_seconds):
                    raise CuratorError("The criteria have changed.", "Press q, and start the review again.")
                record_verdicts(db, [verdict])
            review.keep_draft(db, info.id, self.auditor, info.sha256, draft.model_dump_json() if draft else None)


def screened_assignment(project: ProjectFolder, auditor: str, language: str | None = None) -> ProjectAssignment:
    """Screen what still needs it first, since both auditors' excerpts must rest on the same measurements."""
    assignment = ProjectAssignment(project, auditor, language)
    if not assignment.unscreened:
        return assignment
    from curator.screening.stage import screen

    screen(project, assignment.unscreened)
    return ProjectAssignment(project, auditor, language)
