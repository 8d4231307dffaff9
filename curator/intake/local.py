"""Add files from this computer, converting on every core."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass
from pathlib import Path

from curator.audio.convert import RECIPE_VERSION, Converted, convert
from curator.audio.headers import read_framing
from curator.catalog import clips, intake, sources
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.intake import working_copies
from curator.intake.additions import Addition
from curator.intake.details import announce, apply_details
from curator.intake.paths import storable
from curator.intake.report import IntakeReport, IntakeResult
from curator.intake.withdrawn import refuse_withdrawn, refuse_withdrawn_sound
from curator.intake.workspace import workspace
from curator.project import ProjectFolder
from curator.reporting import Reporter
from curator.rules.records import Clip
from curator.workers import core_count, pool, prefetched

# A file is read twice, to hash and to convert it. With few files in between, the second read comes from memory.
AHEAD_A_CORE = 4


@dataclass(frozen=True)
class _Job:
    addition: Addition
    path: Path
    key: str
    staged: Path
    conversion: Future[Converted] | None  # None when the working copy is in order


def add_files(
    project: ProjectFolder,
    additions: list[Addition],
    report: IntakeReport,
    reporter: Reporter,
    *,
    correct: bool,
    partial: bool,
) -> None:
    """Files are stored in the order given, whichever is converted first, so every run makes the same catalog."""
    files = [(each, each.path) for each in additions if each.path]
    with workspace(project) as folder, pool() as executor:
        starter = _Starter(project, executor, folder, correct, partial)
        ahead = AHEAD_A_CORE * core_count()
        keys = prefetched(((each, path, executor.submit(_source_key, path)) for each, path in files), ahead)
        jobs = prefetched(((each, starter.try_to_start(each, path, key)) for each, path, key in keys), ahead)
        for addition, job in reporter.track(jobs, "Adding", len(files)):
            try:
                if isinstance(job, CuratorError):
                    raise job
                report.succeed(*_store(project, job, correct, reporter))
            except CuratorError as error:
                report.fail(addition.label, error, reporter)


def _source_key(path: Path) -> str:
    read_framing(path)  # it refuses a missing, empty or special file before that is hashed
    return f"file:{sha256_of(path)}"


class _Starter:
    """Starts one conversion for each file's content and language, however often they are named."""

    def __init__(self, project: ProjectFolder, executor: Executor, folder: Path, correct: bool, partial: bool) -> None:
        self.project, self.executor, self.folder = project, executor, folder
        self.correct, self.partial = correct, partial
        self.started: dict[Path, Future[Converted]] = {}

    def try_to_start(self, addition: Addition, path: Path, key: Future[str]) -> _Job | CuratorError:
        try:
            return self._start(addition, path, key.result())
        except CuratorError as error:
            return error

    def _start(self, addition: Addition, path: Path, key: str) -> _Job:
        with self.project.reading() as db:
            refuse_withdrawn(db, addition.details, key)
            clip = intake.clip_of_source(db, key)
        language = addition.details.language
        staged = self.folder / f"{key.removeprefix('file:')}-{language}.wav"
        recipe, partial = clip.recipe if clip else None, self.partial or clip is not None
        if clip and self.correct and self._may_convert_otherwise(clip, language):
            clip, recipe = None, None
        if staged not in self.started and not (clip and self.project.store.is_intact(clip)):
            self.started[staged] = self.executor.submit(convert, path, staged, language, recipe, partial)
        return _Job(addition, path, key, staged, self.started.get(staged))

    @staticmethod
    def _may_convert_otherwise(clip: Clip, language: str) -> bool:
        """Another language may be on another track, and an earlier recipe may have missed some of the sound."""
        is_outdated = (clip.recipe or {}).get("version") != RECIPE_VERSION
        return clip.claimed_language != language or (is_outdated and not clip.approved)


def _store(project: ProjectFolder, job: _Job, correct: bool, reporter: Reporter) -> tuple[str, IntakeResult]:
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
        if audio is None or (known and known.sha256 == audio.sha256 and project.store.is_intact(known)):
            result = IntakeResult.UPDATED if changes else IntakeResult.UNCHANGED
        else:
            working_copies.install(project, db, clip_id, job.staged, audio, reporter)
            result = IntakeResult.NEW if not known else IntakeResult.UPDATED if changes else IntakeResult.RESTORED
    if audio and "damage" in audio.recipe:
        reporter.note(f"{job.addition.label}: taking what is there. {audio.recipe['damage']}")
    if known and changes:
        announce(job.addition.label, changes, reporter)
    elif known and known.name != path.name:
        reporter.note(f"{job.addition.label}: the same file as {known.name}; either name finds clip {clip_id}.")
    return clip_id, result
