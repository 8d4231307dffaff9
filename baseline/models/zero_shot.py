"""Whisper's own guess at the language, restricted to the release's languages. Nothing is learned."""

import numpy as np
from scipy.special import softmax

from baseline.errors import BaselineError
from baseline.examples import Chunks, Examples, Floats
from baseline.metrics import uar_of
from baseline.models import Fitted, Job, Weights


def fit(train: Examples, dev: Examples, job: Job) -> Fitted:
    return Fitted({}, uar_of(dev.labels, classify({}, dev.chunks, job)))


def classify(weights: Weights, chunks: Chunks, job: Job) -> Floats:
    assert job.encoder is not None
    columns = [job.encoder.column_of(language) for language in job.languages]
    for language, column in zip(job.languages, columns, strict=True):
        if column is None or columns.count(column) > 1:
            hint = "Use --model whisper, which learns any language from the release."
            raise BaselineError(f"{job.encoder.label} has no name of its own for the language {language!r}.", hint)
    return softmax(chunks.rows[chunks.firsts[:, None], np.array(columns)].astype(np.float32), axis=1)
