"""Choose the models for transcripts, and run them on every core."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TYPE_CHECKING

from curator.models.hub import ModelUnavailable
from curator.models.whisper_files import TURBO, WhisperModel, prepare_whisper
from curator.reporting import Reporter
from curator.screening.analyses.language import larger_model
from curator.workers import core_count, thread_pool

if TYPE_CHECKING:
    from curator.screening.transcripts.transcriber import Transcriber

MODEL_VARIABLE = "CURATOR_TRANSCRIPT_MODEL"
DEFAULT_MODEL = TURBO
MAX_LANES = 4  # each needs working memory; further cores share a lane's work


def named_model(given: str | None) -> str | None:
    return given or os.environ.get(MODEL_VARIABLE) or None


def transcript_model(source: str | None, reporter: Reporter) -> WhisperModel:
    remedy = f"Check the name and the network, or name a model's folder with --model or {MODEL_VARIABLE}."
    return prepare_whisper(source or DEFAULT_MODEL, remedy, reporter.note)


@contextmanager
def transcribing(model: WhisperModel, reporter: Reporter) -> Iterator[tuple["Transcriber", Executor]]:
    """Give a transcriber and threads to run it on. Unlike processes, they share one copy of the weights."""
    from threadpoolctl import threadpool_limits

    from curator.models.whisper import Whisper
    from curator.screening.transcripts.transcriber import Transcriber

    try:
        listening = prepare_whisper(larger_model(), "", reporter.note)
    except ModelUnavailable as error:
        reporter.note(f"{error.message} Without its second opinion, more words may be invented for sounds.")
        listening = model
    lanes = min(core_count(), MAX_LANES)
    writer = Whisper(model, lanes, core_count() // lanes)
    if writer.gpu_failure:
        reporter.note(f"The GPU can't be used ({writer.gpu_failure}), so this runs on the processor.")
    listener = writer if listening.folder == model.folder else Whisper(listening, lanes, core_count() // lanes)
    with threadpool_limits(1, "blas"), thread_pool(lanes) as executor:
        try:
            yield Transcriber(writer, listener), executor
        finally:
            writer.stopped = listener.stopped = True
