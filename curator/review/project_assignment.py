"""A project's catalog as one auditor may see it."""

from collections.abc import Collection
from functools import cache

from curator.audio.excerpts import Recording
from curator.catalog import Transaction, clips, review, states
from curator.catalog.screenings import has_audio
from curator.catalog.verdicts import record_verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.review.assignment import ClipInfo, Guidelines, Marks, ReviewClip, recalled
from curator.review.auditors import admit_auditor, list_auditors
from curator.review.queue import QueueEntry, plan_queue
from curator.rules.consensus import State
from curator.rules.languages import primary_language
from curator.rules.licenses import may_ship
from curator.rules.spans import RATE
from curator.rules.verdicts import Rubric, Verdict
from curator.screening.stored import pin_proposal, read_screening


def read_review_clip(project: ProjectFolder, clip_id: str) -> ReviewClip | None:
    with project.reading() as db:
        clip = clips.clip_with_audio(db, clip_id)
        if clip is None:
            return None
        claims, screening = review.searched_languages(db, clip.source_id), read_screening(db, clip_id)
    if clip.declared_language and clip.declared_language.partition("-")[0] != clip.claimed_language:
        claims.add(primary_language(clip.declared_language) or clip.declared_language)
    shown = {name: getattr(clip, name) for name in ("id", "sha256", "samples", "name", "title", "creator", "license")}
    others = tuple(sorted(claims - {clip.claimed_language}))
    ships = may_ship(clip.license, project.settings.release.extra_licenses)
    info = ClipInfo(**shown, may_ship=ships, language=clip.claimed_language, other_languages=others)
    return ReviewClip(info, Recording(project.store.path(clip_id), clip.samples), screening)


def refuse_if_replaced(db: Transaction, info: ClipInfo) -> None:
    if not has_audio(db, info.id, info.sha256):
        raise CuratorError("This clip was withdrawn or replaced while you listened.", "Press s to skip it.")


def recall(
    db: Transaction, clip_id: str, sha256: str, auditor: str, rubric: Rubric
) -> tuple[Verdict | None, Marks | None]:
    stored = review.draft_of(db, clip_id, auditor, sha256)
    draft = Marks.model_validate_json(stored) if stored else None
    return recalled(review.own_history(db, clip_id, auditor), draft, sha256, rubric)


class ProjectAssignment:
    origin = "screen"

    def __init__(self, project: ProjectFolder, auditor: str, languages: Collection[str] = ()) -> None:
        self.project, self.auditor = project, admit_auditor(project, auditor)
        self.guidelines = Guidelines.of(project.settings)
        with project.reading() as db:
            self.answers = review.own_answers(db, self.auditor, self.guidelines.rubric)
            queued = [clip for clip in review.queued_clips(db) if not languages or clip.language in languages]
        ships = cache(lambda license: may_ship(license, project.settings.release.extra_licenses))
        entries = [
            QueueEntry(
                clip.id,
                clip.language,
                clip.person or clip.id,
                clip.state == State.ACCEPTED,
                clip.samples / RATE,
                clip.kept_seconds if self.guidelines.propose_cuts else clip.whisper_seconds,
                not clip.cleaned,
                ships(clip.license),
            )
            for clip in queued
        ]
        self.plan = plan_queue(entries, self.answers, self.guidelines.min_seconds)
        # A second name would let one person be both auditors.
        others = [each.name for each in list_auditors(project)]
        is_new = others and self.auditor not in others
        self.welcome = f"You are new here, beside {', '.join(others)}. If that is you, press q." if is_new else ""
        self._opened: ReviewClip | None = None
        self._backed_up = False

    def waiting(self) -> dict[str, bool]:
        with self.project.reading() as db:
            return review.waiting(db, self.auditor)

    def open_clip(self, clip_id: str) -> ReviewClip | None:
        self._opened = read_review_clip(self.project, clip_id)
        return self._opened

    def titles(self) -> dict[str, tuple[str, str | None]]:
        with self.project.reading() as db:
            return review.titles_answered_by(db, self.auditor)

    def recall(self, info: ClipInfo) -> tuple[Verdict | None, Marks | None]:
        with self.project.reading() as db:
            return recall(db, info.id, info.sha256, self.auditor, self.guidelines.rubric)

    def save(self, info: ClipInfo, verdict: Verdict | None, draft: Marks | None) -> None:
        if verdict and not self._backed_up:  # once a session, since a copy for each verdict would keep them waiting
            self.project.back_up(changed=False)
            self._backed_up = True
        with self.project.writing() as db:
            if verdict is None and not has_audio(db, info.id, info.sha256):
                return  # a withdrawn clip takes its draft with it
            if verdict:
                refuse_if_replaced(db, info)
                if states.rules_differ(db, self.guidelines.rubric, self.guidelines.min_seconds):
                    raise CuratorError("The criteria have changed.", "Press q, and start the review again.")
                record_verdicts(db, [verdict])
                # A draft pins nothing: its own cuts are carried over to a later proposal.
                shown = self._opened.screening if self._opened and self._opened.info.id == info.id else None
                if verdict.proposed is not None and shown and not pin_proposal(db, info.id, shown):
                    hint = "Press s. It comes back with the new one, and your own cuts."
                    raise CuratorError("This clip got a new proposal while you listened.", hint)
            review.keep_draft(db, info.id, self.auditor, info.sha256, draft.model_dump_json() if draft else None)


def screened_assignment(
    project: ProjectFolder, auditor: str, languages: Collection[str] = (), reporter: Reporter = SILENT
) -> ProjectAssignment:
    """Screen what still needs it first, since both auditors must be shown the same proposal."""
    from curator.screening.stage import screen

    assignment = ProjectAssignment(project, auditor, languages)
    screened = screen(project, assignment.plan, reporter=reporter)
    return ProjectAssignment(project, auditor, languages) if screened.clip_ids else assignment
