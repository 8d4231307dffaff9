"""Name the language of any audio, with a saved model or with Whisper alone."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Prediction:
    language: str
    seconds: float
    probabilities: dict[str, float]  # the mean over the chunks, likeliest first


def zero_shot_model(encoder: Encoder, languages: Sequence[str]) -> Model:
    return Model(ZERO_SHOT, tuple(dict.fromkeys(languages)) or encoder.languages, encoder, {})


def with_its_encoder(model: Model, moved_to: str | None) -> Model:
    """Find the very encoder that a model was trained on: its head means nothing on any other."""
    if model.encoder is None:
        return model
    found = find_encoder(moved_to or model.encoder.source, None if model.encoder.is_local else model.encoder.revision)
    if found.revision != model.encoder.revision:
        message = f"This model was trained on {model.encoder.label}, not on {found.label}."
        raise BaselineError(message, "Pass that one with --encoder, or train again.")
    return replace(model, encoder=found)


def predict(model: Model, blocks: Iterable[Floats], device: str = "auto") -> Prediction:
    """Classify 16 kHz mono blocks. They are spooled to disk, so memory does not grow with their length."""
    with tempfile.TemporaryFile() as spool:
        audible = False
        for block in blocks:
            pcm = np.clip(np.rint(block * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype(np.int16)
            audible = audible or bool(pcm.any())
            spool.write(pcm.tobytes())
        if not audible:
            raise BaselineError("It is silent.")
        spool.flush()
        return _classify(model, np.memmap(spool, np.int16, "r"), device)


def _classify(model: Model, pcm: Pcm, device: str) -> Prediction:
    cell, seconds = model.cell, len(pcm) / RATE
    if cell.model == ZERO_SHOT.model:  # it has learned no length, so a short file is one chunk
        cell = replace(cell, seconds=max(MIN_SECONDS, min(cell.seconds, len(pcm) // 2 * 2 / RATE)))
    if len(pcm) < cell.length:
        raise BaselineError(f"It lasts {seconds:.2f} s, and this model needs {cell.seconds:g} s.")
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
    ranked = {model.languages[label]: float(total[label] / len(all_starts)) for label in np.argsort(-total)}
    return Prediction(next(iter(ranked)), seconds, ranked)
