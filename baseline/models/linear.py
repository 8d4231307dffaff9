"""Class-balanced logistic regression, its penalty chosen on the development people."""

import warnings

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from baseline.examples import Chunks, Examples, Floats, Indexes
from baseline.metrics import uar_of
from baseline.models import Fitted, Job, Weights

PENALTIES = (1.0, 0.1, 0.01, 0.001)  # on the mean loss, so they mean the same for any number of chunks


def fit(train: Examples, dev: Examples, job: Job) -> Fitted:
    return fit_vectors(train.chunks.read()[:, 0], train.labels, dev.chunks.read()[:, 0], dev.labels)


def classify(weights: Weights, chunks: Chunks, job: Job) -> Floats:
    return np.concatenate([classify_vectors(weights, block[:, 0]) for block in chunks.blocks()])


def fit_vectors(vectors: Floats, labels: Indexes, dev_vectors: Floats, dev_labels: Indexes) -> Fitted:
    candidates = []
    for penalty in PENALTIES:
        weights = regress(vectors, labels, penalty)
        candidates.append(
            Fitted(weights, uar_of(dev_labels, classify_vectors(weights, dev_vectors)), {"penalty": penalty})
        )
    return max(candidates, key=lambda candidate: candidate.dev_uar)


def classify_vectors(weights: Weights, vectors: Floats) -> Floats:
    return softmax(vectors @ weights["slopes"].T + weights["intercepts"], axis=1)


def regress(vectors: Floats, labels: Indexes, penalty: float) -> Weights:
    """Return slopes and intercepts for the vectors as they are: the scaling is folded in."""
    scaler = StandardScaler().fit(vectors)
    regression = LogisticRegression(C=1 / (penalty * len(labels)), class_weight="balanced", max_iter=200)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(scaler.transform(vectors), labels)
    slopes = regression.coef_ / scaler.scale_
    intercepts = regression.intercept_ - slopes @ scaler.mean_
    if len(slopes) == 1:  # two languages give one row, the second's against the first
        slopes, intercepts = np.vstack([0 * slopes, slopes]), np.append(0, intercepts)
    return {"slopes": slopes.astype(np.float32), "intercepts": intercepts.astype(np.float32)}
