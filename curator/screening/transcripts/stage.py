"""Transcribe a project's accepted audio, and read what is stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import as_completed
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

if TYPE_CHECKING:
    from curator.screening.transcripts.transcriber import Transcriber, Words


@dataclass(frozen=True)
class Transcribed:
    """The outcome of one run."""

    transcripts: Mapping[str, Sequence[Transcript]]  # of each clip's utterances, from this run or an earlier one
    written: int = 0  # the utterances that this run did
    failures: tuple[Failure, ...] = ()


class _Utterance(NamedTuple):
    clip: Clip
    span: Span
    language: str  # in the model's code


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
            possible = _possible(project, clips, due, chosen, failures, reporter)
            written = _write(project, possible, chosen, failures, reporter) if possible else 0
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


def _possible(
    project: ProjectFolder,
    clips: Sequence[Clip],
    due: Mapping[str, Sequence[Span]],
    model: WhisperModel,
    failures: list[Failure],
    reporter: Reporter,
) -> list[_Utterance]:
    """Leave out the clips whose language the model doesn't know, and those whose audio is not intact."""
    found: list[_Utterance] = []
    unknown: Counter[str] = Counter()
    for clip in (clip for clip in clips if due[clip.id]):
        if not (language := model.code_for(clip.language)):
            unknown[language_name(clip.language)] += 1
            continue
        try:
            project.store.verified(clip)
            found += [_Utterance(clip, span, language) for span in due[clip.id]]
        except CuratorError as error:
            _fail(clip, error, failures, reporter)
    for name, count in unknown.items():
        reporter.note(f"{model.name} does not know {name}, so {counted(count, 'clip gets', 'clips get')} no text.")
    return found


def _write(
    project: ProjectFolder, due: Sequence[_Utterance], model: WhisperModel, failures: list[Failure], reporter: Reporter
) -> int:
    """Store each utterance as it ends, so that a run that is stopped loses little."""
    from curator.screening.transcripts.transcriber import batches

    written = 0
    with transcribing(model, reporter) as (transcriber, executor):
        grouped = batches(due, lambda each: each.span[1] - each.span[0])
        running = [executor.submit(_transcribe_batch, project, transcriber, batch) for batch in grouped]
        outcomes = (outcome for batch in as_completed(running) for outcome in batch.result())
        for (clip, span, _), outcome in reporter.track(outcomes, "Transcribing", len(due)):
            with project.writing() as db:
                if not screenings.has_audio(db, clip.id, clip.sha256):  # it was withdrawn meanwhile
                    continue
                if not isinstance(outcome, CuratorError):
                    transcript = Transcript(*span, *outcome, clip.language, model.name, model.revision)
                    transcripts.save_transcripts(db, clip, [transcript], model.source)
                    written += 1
            if isinstance(outcome, CuratorError):
                _fail(clip, outcome, failures, reporter)
    return written


def _transcribe_batch(
    project: ProjectFolder, transcriber: "Transcriber", batch: Sequence[_Utterance]
) -> list[tuple[_Utterance, "Words | CuratorError"]]:
    from curator.screening.recording import wav_recording

    outcomes: list[tuple[_Utterance, Words | CuratorError]] = []
    readable, sounds = [], []
    for utterance in batch:
        try:
            sounds.append(wav_recording(project.store.path(utterance.clip.id)).read(*utterance.span))
            readable.append(utterance)
        except CuratorError as error:
            outcomes.append((utterance, error))
    if readable:
        outcomes += zip(
            readable, transcriber.transcribe_batch(sounds, [each.language for each in readable]), strict=True
        )
    return outcomes


def _fail(clip: Clip, error: CuratorError, failures: list[Failure], reporter: Reporter) -> None:
    if all(failure.name != clip.name or failure.cause != str(error) for failure in failures):
        reporter.failure(clip.name, error)
        failures.append(Failure(clip.name, str(error)))
