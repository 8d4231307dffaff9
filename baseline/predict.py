"""Name the language of the speech in any audio, with a saved model or with Whisper alone."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO

import numpy as np

from baseline.chunks import MIN_SECONDS, RATE
from baseline.errors import BaselineError
from baseline.examples import Floats, chunk_starts
from baseline.features import feature_set
from baseline.features.encoder import Encoder, find_encoder
from baseline.features.extractor import FULL_SCALE
from baseline.models import Job, family_of
from baseline.models.saved import Model
from baseline.plan import Cell
from baseline.release import Pcm
from baseline.workers import core_count

ZERO_SHOT = Cell("whisper-zero-shot", "whisper", 10.0)

Span = tuple[int, int]
SpeechFinder = Callable[[Iterable[Floats]], Sequence[Span]]  # reads every block, and gives samples in order


@dataclass(frozen=True)
class Prediction:
    language: str
    seconds: float
    speech_seconds: float  # with none, the answer is for the whole file and means little
    probabilities: dict[str, float]  # the mean over the chunks, likeliest first


def zero_shot_model(encoder: Encoder, languages: Sequence[str]) -> Model:
    return Model(ZERO_SHOT, tuple(dict.fromkeys(languages)) or encoder.iso_codes, encoder, {})


def with_its_encoder(model: Model, moved_to: str | None) -> Model:
    """Find the very encoder that a model was trained on: its head means nothing on any other."""
    if model.encoder is None:
        return model
    found = find_encoder(moved_to or model.encoder.source, None if model.encoder.is_local else model.encoder.revision)
    if found.revision != model.encoder.revision:
        message = f"This model was trained on {model.encoder.label}, not on {found.label}."
        raise BaselineError(message, "Pass that one with --encoder, or train again.")
    return replace(model, encoder=replace(model.encoder, source=found.source))


def predict(model: Model, blocks: Iterable[Floats], find_speech: SpeechFinder, device: str = "auto") -> Prediction:
    """Classify the speech in 16 kHz mono blocks. They are spooled to disk, so memory does not grow with them."""
    with tempfile.TemporaryFile() as whole, tempfile.TemporaryFile() as joined:
        speech = find_speech(_spooled(blocks, whole))
        pcm = _mapped(whole)
        if not pcm.any():
            raise BaselineError("It is silent.")
        needed = MIN_SECONDS if model.cell.model == ZERO_SHOT.model else model.cell.seconds
        if len(pcm) < (length := replace(model.cell, seconds=needed).length):
            raise BaselineError(f"It lasts {len(pcm) / RATE:.2f} s, and this model needs {needed:g} s.")
        for start, end in _at_least(length, speech, len(pcm)):
            joined.write(pcm[start:end].data)
        ranked = _classify(model, _mapped(joined), device)
        return Prediction(next(iter(ranked)), len(pcm) / RATE, _samples_in(speech) / RATE, ranked)


def _spooled(blocks: Iterable[Floats], spool: IO[bytes]) -> Iterator[Floats]:
    for block in blocks:
        spool.write(np.clip(np.rint(block * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16).tobytes())
        yield block


def _mapped(spool: IO[bytes]) -> Pcm:
    spool.flush()
    return np.memmap(spool, np.int16, "r") if spool.tell() else np.empty(0, np.int16)


def _samples_in(spans: Sequence[Span]) -> int:
    return sum(end - start for start, end in spans)


def _at_least(length: int, speech: Sequence[Span], samples: int) -> Sequence[Span]:
    """Return the speech, or one chunk around its longest stretch if it does not fill one. With none, return all."""
    if not speech:
        return [(0, samples)]
    if _samples_in(speech) >= length:
        return speech
    middle = sum(max(speech, key=lambda span: span[1] - span[0])) // 2
    start = min(max(middle - length // 2, 0), samples - length)
    return [(start, start + length)]


def _classify(model: Model, pcm: Pcm, device: str) -> dict[str, float]:
    cell = model.cell
    if cell.model == ZERO_SHOT.model:  # it has learned no length, so a short file is one chunk
        cell = replace(cell, seconds=min(cell.seconds, len(pcm) // 2 * 2 / RATE))
    job = Job(cell, model.languages, model.encoder, device, core_count())
    features = feature_set(cell, model.encoder, device, job.lanes)
    extractor, all_starts = features.extractor, chunk_starts(len(pcm), cell.length)
    total = np.zeros(len(model.languages))
    for piece in extractor.pieces(len(pcm)):
        first_rows = all_starts // extractor.hop
        starts = all_starts[(piece.start <= first_rows) & (first_rows < piece.stop)]
        if len(starts):
            rows = extractor.extract(
                pcm, range(piece.start, starts[-1] // extractor.hop + features.rows_in(cell.length))
            )
            chunks = features.chunks(features.select(rows), -piece.start, starts, cell.length)
            total += family_of(cell.model).classify(model.weights, chunks, job).sum(0)
    return {model.languages[label]: float(total[label] / len(all_starts)) for label in np.argsort(-total)}
