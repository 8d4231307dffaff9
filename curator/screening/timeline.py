"""Turn the detector's probabilities into labelled stretches of time."""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import STEP, Floats, around, bridged, runs
from curator.rules.spans import RATE
from curator.screening.detector import MUSIC, VOICED, WHISPER
from curator.screening.results import Label, LabelledSpan

Mask = NDArray[np.bool_]

OTHER = 3  # after the detector's three columns, in the order of Label
LONGEST_PAUSE_SECONDS = 1.0  # a breath between words is part of the speech
MUSIC_SECONDS = 7  # a ringing room or a machine can sound like music for less


def steps(seconds: float) -> int:
    return round(seconds * RATE / STEP)


def time_of(step: int, seconds: float) -> float:
    """Return when a step starts, or the recording's length for the step after its last."""
    return min(round(step * STEP / RATE, 2), seconds)


def smoothed(values: NDArray, seconds: float) -> NDArray:
    return around(values, steps(seconds / 2)).mean(axis=1)


def anchored(possible: Mask, certain: Mask, seconds: float) -> Mask:
    """Keep the runs of `possible` that are `certain` for at least this long in all."""
    kept = np.zeros_like(possible)
    for start, end in runs(possible):
        kept[start:end] = certain[start:end].sum() >= steps(seconds)
    return kept


def music_playing(probabilities: Floats) -> Mask:
    """Mark where music plays, alone or under speech."""
    probability = smoothed(probabilities[:, MUSIC], 2)
    needed = np.clip(len(probability) * STEP / RATE * 0.4, 3, MUSIC_SECONDS)  # a short recording can't give as much
    return anchored(bridged(probability > 0.5, steps(2)), probability > 0.8, needed)


def label_steps(probabilities: Floats) -> NDArray[np.int_]:
    spoken = probabilities[:, WHISPER] + probabilities[:, VOICED]
    speech = anchored(bridged(spoken > 0.3, steps(LONGEST_PAUSE_SECONDS)), spoken > 0.8, 0.3)
    labels = np.where(music_playing(probabilities), MUSIC, OTHER)
    for start, end in runs(speech):
        # A consonant is unvoiced in any speech, so the words around it decide.
        leaning = smoothed(probabilities[start:end, WHISPER] - probabilities[start:end, VOICED], 1.2)
        labels[start:end] = np.where(leaning > 0, WHISPER, VOICED)
    return labels


def spans(labels: NDArray[np.int_], seconds: float) -> tuple[LabelledSpan, ...]:
    found = sorted((*run, name) for index, name in enumerate(get_args(Label)) for run in runs(labels == index))
    timed = ((time_of(start, seconds), time_of(end, seconds), name) for start, end, name in found)
    return tuple(LabelledSpan(start=start, end=end, label=name) for start, end, name in timed if start < end)
