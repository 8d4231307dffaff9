"""Transcribe a project's accepted audio, and read what is stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from curator.catalog import Transaction, screenings, transcripts
from curator.catalog.clips import clips_with_audio
from curator.errors import CuratorError
from curator.models.whisper_files import WhisperModel
from curator.project import ProjectFolder
from curator.reporting import SILENT, Failure, Reporter
from curator.rules.consensus import State
from curator.rules.languages import language_name
from curator.rules.records import Clip, Transcript
from curator.rules.spans import Span
from curator.screening import utterances
from curator.screening.stage import screen
from curator.screening.stored import read_screening
from curator.screening.transcripts.models import named_model, transcribing, transcript_model
from curator.text import counted
from curator.workers import each_finished

if TYPE_CHECKING:
    from curator.screening.transcripts.transcriber import Words


@dataclass(frozen=True)
class Transcribed:
    """The outcome of one run."""

    transcripts: Mapping[str, Sequence[Transcript]]  # of each clip's utterances, from this run or an earlier one
    written: int = 0  # the utterances that this run did
    failures: tuple[Failure, ...] = ()


class _Batch(NamedTuple):
    clip: Clip
    spans: list[Span]


def transcribe(
    project: ProjectFolder,
    spans: Mapping[str, Sequence[Span]] | None = None,
    *,
    model: str | None = None,
    reporter: Reporter = SILENT,
) -> Transcribed:
    """Transcribe the utterances of the accepted clips, or these spans of them, each of at most 30 s.

    What is done already is skipped, unless another `model` is named. With none named, the last one used goes on.
    """
    with project.exclusive("transcription"):
        failures: list[Failure] = []
        if spans is None:
            spans = _accepted_utterances(project, failures, reporter)
        with project.reading() as db:
            clips = [clip for clip in _accepted(db) if clip.id in spans]
            source = named_model(model) or transcripts.last_model_source(db)
        chosen = transcript_model(source, reporter) if named_model(model) and clips else None
        with project.reading() as db:
            due = {clip.id: _missing(db, clip, spans[clip.id], chosen) for clip in clips}
        written = 0
        if any(due.values()):
            chosen = chosen or transcript_model(source, reporter)
            batches = _batches(project, clips, due, chosen, failures, reporter)
            written = _write(project, batches, chosen, failures, reporter) if batches else 0
        with project.reading() as db:
            stored = {clip.id: transcripts.transcripts_of(db, clip) for clip in clips}
    found = {id_: [each[span] for span in spans[id_] if span in each] for id_, each in stored.items()}
    return Transcribed(found, written, tuple(failures))


def _accepted(db: Transaction) -> list[Clip]:
    return [clip for clip in clips_with_audio(db) if clip.state is State.ACCEPTED]


def _accepted_utterances(project: ProjectFolder, failures: list[Failure], reporter: Reporter) -> dict[str, list[Span]]:
    with project.reading() as db:
        clips = _accepted(db)
    failures += screen(project, [clip.id for clip in clips], checks=["whisper"], reporter=reporter).failures
    with project.reading() as db:
        screened = ((clip, read_screening(db, clip.id)) for clip in clips)
        return {clip.id: utterances.utterances(screening, clip.approved) for clip, screening in screened if screening}


def _missing(db: Transaction, clip: Clip, spans: Sequence[Span], model: WhisperModel | None) -> list[Span]:
    stored = transcripts.transcripts_of(db, clip)
    return [span for span in spans if span not in stored or (model and stored[span].revision != model.revision)]


def _batches(
    project: ProjectFolder,
    clips: Sequence[Clip],
    due: Mapping[str, Sequence[Span]],
    model: WhisperModel,
    failures: list[Failure],
    reporter: Reporter,
) -> list[_Batch]:
    from curator.screening.transcripts.transcriber import batches

    found: list[_Batch] = []
    unknown: Counter[str] = Counter()
    for clip in (clip for clip in clips if due[clip.id]):
        if not model.code_for(clip.language):
            unknown[language_name(clip.language)] += 1
            continue
        try:
            project.store.verified(clip)
            found += [_Batch(clip, spans) for spans in batches(due[clip.id])]
        except CuratorError as error:
            _fail(clip, error, failures, reporter)
    for language, count in unknown.items():
        reporter.note(f"{model.name} does not know {language}, so {counted(count, 'clip gets', 'clips get')} no text.")
    return found


def _write(
    project: ProjectFolder, batches: Sequence[_Batch], model: WhisperModel, failures: list[Failure], reporter: Reporter
) -> int:
    """Store each batch as it ends, so that a run that is stopped loses little."""
    from curator.screening.recording import wav_recording

    def work(batch: _Batch) -> list["Words"]:
        recording = wav_recording(project.store.path(batch.clip.id))
        sounds = [recording.read(*span) for span in batch.spans]
        return transcriber.transcribe(sounds, model.code_for(batch.clip.language) or "")

    written = 0
    with transcribing(model, reporter) as (transcriber, executor):
        outcomes = each_finished(executor, work, batches)
        for (clip, spans), outcome in reporter.track(outcomes, "Transcribing", len(batches)):
            with project.writing() as db:
                if not screenings.has_audio(db, clip.id, clip.sha256):  # it was withdrawn meanwhile
                    continue
                if not isinstance(outcome, CuratorError):
                    made = clip.language, model.name, model.revision
                    rows = [Transcript(*span, *words, *made) for span, words in zip(spans, outcome, strict=True)]
                    transcripts.save_transcripts(db, clip, rows, model.source)
                    written += len(rows)
            if isinstance(outcome, CuratorError):
                _fail(clip, outcome, failures, reporter)
    return written


def _fail(clip: Clip, error: CuratorError, failures: list[Failure], reporter: Reporter) -> None:
    if all(failure.name != clip.name or failure.cause != str(error) for failure in failures):
        reporter.failure(clip.name, error)
        failures.append(Failure(clip.name, str(error)))
