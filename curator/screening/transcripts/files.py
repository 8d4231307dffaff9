"""Transcribe files that belong to no project."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from curator.audio.decode import decode_blocks
from curator.models.whisper_files import WhisperModel, our_code
from curator.reporting import SILENT, Reporter
from curator.rules.records import Transcript
from curator.rules.spans import Span, complement, intersect, total_samples
from curator.screening.recording import spooled
from curator.screening.results import Screening
from curator.screening.transcripts.models import transcribing
from curator.screening.utterances import utterances

if TYPE_CHECKING:
    from curator.screening.transcripts.transcriber import Transcriber


def transcribe_files(
    files: Sequence[str], screenings: Sequence[Screening | None], model: WhisperModel, reporter: Reporter = SILENT
) -> Iterator[list[Transcript]]:
    """Yield each file's whispered utterances that have words, whether the proposal keeps them or not."""
    with transcribing(model, reporter) as (transcriber, executor):
        for file, screening in zip(files, screenings, strict=True):
            yield _transcribe(Path(file), screening, transcriber, executor, reporter) if screening else []


def _transcribe(
    path: Path, screening: Screening, transcriber: "Transcriber", executor: Executor, reporter: Reporter
) -> list[Transcript]:
    model, reading = transcriber.model, Lock()
    foreign = [flag.span for flag in screening.flags if flag.kind == "other_language"]
    main = screening.heard_language and model.code_for(screening.heard_language)

    def work(span: Span) -> Transcript:
        with reading:
            sound = recording.read(*span)
        is_foreign = total_samples(intersect(foreign, [span])) > len(sound) / 2
        language = transcriber.spoken_language(sound, None if is_foreign else main)
        words = transcriber.transcribe(sound, language)
        return Transcript(*span, *words, our_code(language), model.name, model.revision)

    with spooled(decode_blocks(path)) as recording:
        kept = screening.kept_spans
        spans = sorted(utterances(screening, kept) + utterances(screening, complement(kept, recording.samples)))
        written = reporter.track(executor.map(work, spans), "Transcribing", len(spans))
        return [transcript for transcript in written if transcript.text]
