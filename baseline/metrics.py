"""Accuracy, unweighted average recall (UAR), and an interval that resamples people."""

import numpy as np
from scipy.special import ndtr, stdtrit
from sklearn.metrics import confusion_matrix

from baseline.examples import Floats, Indexes

CONFIDENCE = 0.95
RESAMPLES = 4_000


def confusion_of(labels: Indexes, probabilities: Floats) -> Indexes:
    """Count true languages (rows) against the most probable ones (columns)."""
    return confusion_matrix(labels, probabilities.argmax(1), labels=np.arange(probabilities.shape[1]))


def recalls(confusion: Indexes) -> Floats:
    """A language with no examples has no recall."""
    totals = confusion.sum(1)
    return np.divide(confusion.diagonal(), totals, out=np.full(len(totals), np.nan), where=totals > 0)


def uar(confusion: Indexes) -> float:
    return float(np.nanmean(recalls(confusion)))


def accuracy(confusion: Indexes) -> float:
    return float(confusion.trace() / confusion.sum())


def uar_of(labels: Indexes, probabilities: Floats) -> float:
    return uar(confusion_of(labels, probabilities))


def uar_interval(right: Floats, total: Floats) -> tuple[float, float]:
    """Bootstrap the UAR from each person's (row) right and total chunks in each language (column).

    Each language needs two people. With so few, a plain bootstrap is far too narrow. So n - 1 of a language's n
    people are drawn, which unbiases the variance, and the percentiles move out by Student's t.
    """
    random = np.random.default_rng(0)
    main_languages = total.argmax(1)
    draws = np.zeros((RESAMPLES, len(total)))
    for language in np.unique(main_languages):
        people = np.flatnonzero(main_languages == language)
        draws[:, people] = random.multinomial(max(1, len(people) - 1), np.full(len(people), 1 / len(people)), RESAMPLES)
    with np.errstate(invalid="ignore"):  # a resample can miss a language that only bilingual people speak
        uars = np.nanmean((draws @ right) / (draws @ total), axis=1)
    freedom = max(1, len(total) - len(np.unique(main_languages)))
    tail = ndtr(stdtrit(freedom, (1 - CONFIDENCE) / 2))
    low, high = np.quantile(uars, [tail, 1 - tail])
    return float(low), float(high)
