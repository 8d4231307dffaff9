"""Screen the clips of a project. Workers analyse; only the process that started them writes the catalog."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from curator.catalog import Transaction, screenings
from curator.catalog.screenings import StoredAnalysis
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import SILENT, Failure, Reporter
from curator.rules.records import Clip
from curator.screening.analyses import ANALYSES
from curator.screening.analysis import Results
from curator.screening.checks import WITHOUT_A_MODEL, Models, analyse, basis, summarise
from curator.screening.stored import save_screening

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from curator.audio.store import AudioStore


@dataclass(frozen=True)
class Screened:
    """The outcome of one run."""

    clip_ids: tuple[str, ...] = ()  # those that it analysed
    failures: tuple[Failure, ...] = ()
    skipped: tuple[str, ...] = ()  # the checks that were due, and had no model


@dataclass(frozen=True, eq=False)
class _Job:
    clip: Clip
    store: "AudioStore"
    models: Mapping[str, Any]  # of the analyses to run
    earlier: list[StoredAnalysis]
    low_priority: bool


def screen(
    project: ProjectFolder,
    clip_ids: Iterable[str] | None = None,
    *,
    checks: Collection[str] = ANALYSES,
    scheduler: str | None = None,
    reporter: Reporter = SILENT,
) -> Screened:
    """Run the analyses that these clips, or all, still need. A clip that fails is named, and the rest are done."""
    models = Models(reporter)
    due = runnable(project, clip_ids, models, checks)
    if not due:
        return Screened(skipped=tuple(models.skipped))
    from curator.screening.pool import analysis_pool

    with project.reading() as db:
        clips = screenings.with_audio(db, due).values()
    longest_first = sorted(clips, key=lambda clip: -clip.samples)  # so that no core is left with a long one at the end
    done, failures = [], []
    with analysis_pool(len(clips), scheduler, reporter) as executor:
        outcomes = screen_each(project, executor, {clip.id: due[clip.id] for clip in longest_first}, models.found)
        for clip, error in reporter.track(outcomes, "Screening", len(clips)):
            if error:
                reporter.failure(clip.name, error)
                failures.append(Failure(clip.name, str(error)))
            else:
                done.append(clip.id)
    return Screened(tuple(done), tuple(failures), tuple(models.skipped))


def screen_for_proposals(project: ProjectFolder, clip_ids: Iterable[str], reporter: Reporter = SILENT) -> None:
    """Screen only where it can still change the proposal. Elsewhere, a missing model does not matter."""
    with project.reading() as db:
        pinned = screenings.pinned_clips(db)
    screen(project, [clip_id for clip_id in clip_ids if clip_id not in pinned], reporter=reporter)


def due_analyses(db: Transaction, clip_ids: Iterable[str] | None, checks: Collection[str]) -> dict[str, list[str]]:
    """Name, for each clip with a working copy that lacks any, those of the checks that are missing or out of date."""
    current = cache(basis)
    due = {
        clip_id: [name for name in checks if done.bases.get(name) != current(name, done.claimed_language)]
        for clip_id, done in screenings.coverage(db, clip_ids).items()
    }
    return {clip_id: names for clip_id, names in due.items() if names}


def unscreened(db: Transaction) -> set[str]:
    """Return the clips that lack one of the analyses that can always run."""
    return set(due_analyses(db, None, WITHOUT_A_MODEL))


def runnable(
    project: ProjectFolder, clip_ids: Iterable[str] | None, models: Models, checks: Collection[str] = ANALYSES
) -> dict[str, list[str]]:
    """Find the models of the analyses that are due, and name for each clip those that can run."""
    with project.reading() as db:
        due = due_analyses(db, clip_ids, {*checks, *(needed for name in checks for needed in ANALYSES[name].needs)})
    models.find({name for names in due.values() for name in names})
    due = {clip_id: [name for name in names if name in models.found] for clip_id, names in due.items()}
    return {clip_id: names for clip_id, names in due.items() if names}


def screen_each(
    project: ProjectFolder,
    executor: "Executor",
    due: Mapping[str, Collection[str]],
    models: Mapping[str, Any],
    low_priority: bool = False,
) -> Iterator[tuple[Clip, CuratorError | None]]:
    """Start the clips in this order. Store and yield each as it ends, so that a run that is stopped loses little."""
    from curator.workers import each_finished

    def jobs() -> Iterator[_Job]:
        for clip_id, names in due.items():
            with project.reading() as db:
                clip, earlier = screenings.with_audio(db, [clip_id]).get(clip_id), screenings.analyses_of(db, clip_id)
            if clip:
                needed = [each for each in earlier if any(each.name in ANALYSES[name].needs for name in names)]
                yield _Job(clip, project.store, {name: models[name] for name in names}, needed, low_priority)

    started = each_finished(executor, _analyse, jobs())

    def stored() -> Iterator[tuple[Clip, CuratorError | None]]:
        for job, outcome in started:
            if isinstance(outcome, CuratorError):
                yield job.clip, outcome
            else:
                _save(project, job.clip, outcome)
                yield job.clip, None

    return stored()


def _analyse(job: _Job) -> Results:
    from curator.screening.pool import give_way
    from curator.screening.recording import wav_recording

    if job.low_priority:
        give_way()
    recording = wav_recording(job.store.verified(job.clip), job.clip.claimed_language)
    return analyse(recording, job.models, _parsed(job.earlier))


def _parsed(stored: Iterable[StoredAnalysis]) -> Results:
    known = [each for each in stored if each.name in ANALYSES and each.version == ANALYSES[each.name].version]
    return {each.name: ANALYSES[each.name].result.model_validate_json(each.result) for each in known}


def _save(project: ProjectFolder, clip: Clip, new: Results) -> None:
    """Do the slow parts outside any transaction. The lock keeps two runs from missing each other's clips."""
    with project.in_turn("screening"):
        with project.reading() as db:
            if not screenings.has_audio(db, clip.id, clip.sha256):  # it was withdrawn or replaced meanwhile
                return
            earlier = screenings.analyses_of(db, clip.id)
        results = {**_parsed(earlier), **new}
        for name in new:
            if index := ANALYSES[name].index:
                index(project, clip, results)
        screening = summarise(results)
        rows = [
            StoredAnalysis(name, ANALYSES[name].version, basis(name, clip.claimed_language), result.model_dump_json())
            for name, result in new.items()
        ]
        with project.writing() as db:
            if screenings.has_audio(db, clip.id, clip.sha256):
                for row in rows:
                    screenings.save_analysis(db, clip, row)
                save_screening(db, clip, screening)
