"""Add files from this computer, converting on every core."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass
from pathlib import Path

from curator.audio.convert import Converted, convert
from curator.audio.headers import read_framing
from curator.catalog import clips, intake, sources
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.intake import working_copies
from curator.intake.additions import Addition
from curator.intake.details import announce, apply_details
from curator.intake.paths import storable
from curator.intake.report import Report, Result
from curator.intake.withdrawn import refuse_withdrawn, refuse_withdrawn_sound
from curator.intake.workspace import workspace
from curator.progress import say, track
from curator.project import ProjectFolder
from curator.workers import pool


@dataclass(frozen=True)
class _Job:
    addition: Addition
    path: Path
    key: str
    staged: Path
    conversion: Future[Converted] | None  # None when the working copy is in order


def add_files(project: ProjectFolder, additions: list[Addition], correct: bool, report: Report) -> None:
    """Files are stored in the order given, whichever is converted first, so every run makes the same catalog."""
    with workspace(project) as folder, pool() as executor:
        keys = [(each, each.path, executor.submit(_source_key, each.path)) for each in additions if each.path]
        starter = _Starter(project, executor, folder, correct)
        jobs = []
        for addition, path, key in track(keys, "Reading", len(keys)):
            try:
                jobs.append(starter.start(addition, path, key.result()))
            except CuratorError as error:
                report.failures.add(addition.label, error)
        for job in track(jobs, "Adding", len(jobs)):
            try:
                report.note(*_store(project, job, correct))
            except CuratorError as error:
                report.failures.add(job.addition.label, error)


def _source_key(path: Path) -> str:
    read_framing(path)
    return f"file:{sha256_of(path)}"


class _Starter:
    """Starts one conversion for each file's content and language, however often they are named."""

    def __init__(self, project: ProjectFolder, executor: Executor, folder: Path, correct: bool) -> None:
        self.project, self.executor, self.folder, self.correct = project, executor, folder, correct
        self.started: dict[Path, Future[Converted]] = {}

    def start(self, addition: Addition, path: Path, key: str) -> _Job:
        with self.project.reading() as db:
            refuse_withdrawn(db, addition.details, key)
            clip = intake.clip_of_source(db, key)
        language = addition.details.language
        staged = self.folder / f"{key.removeprefix('file:')}-{language}.wav"
        if clip and clip.claimed_language != language and self.correct:
            clip = None  # the corrected language may be on another track
        if staged not in self.started and not (clip and working_copies.is_intact(self.project, clip)):
            recipe = clip.recipe if clip else None
            self.started[staged] = self.executor.submit(convert, path, staged, language, recipe)
        return _Job(addition, path, key, staged, self.started.get(staged))


def _store(project: ProjectFolder, job: _Job, correct: bool) -> tuple[str, Result]:
    details, path = job.addition.details, storable(job.path)
    audio = job.conversion.result() if job.conversion else None
    if not job.staged.exists():  # an earlier file of this batch had the same content
        audio = None
    if audio:
        refuse_withdrawn_sound(project, job.staged)
    with project.writing() as db:
        refuse_withdrawn(db, details, job.key, *([audio.sha256] if audio else []))
        known = intake.clip_of_source(db, job.key)
        source_id = known.source_id if known else sources.save_source(db, job.key, path.name)
        clip_id = clips.create_clip(db, source_id, details.language, None, None)
        changes = apply_details(db, clip_id, details, correct)
        clips.remember_file(db, clip_id, path)
        if audio is None or (known and known.sha256 == audio.sha256 and working_copies.is_intact(project, known)):
            result = Result.UPDATED if changes else Result.UNCHANGED
        else:
            working_copies.install(project, db, clip_id, job.staged, audio)
            result = Result.NEW if not known else Result.UPDATED if changes else Result.RESTORED
    if known and changes:
        announce(job.addition.label, changes)
    elif known and known.name != path.name:
        say(f"{job.addition.label}: the same file as {known.name}; either name finds clip {clip_id}.")
    return clip_id, result
