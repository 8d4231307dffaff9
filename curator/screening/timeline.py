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
LONGEST_PAUSE_SECONDS = 3  # ASMR leaves this much between words, so it is part of the speech
POSSIBLE, CERTAIN = 0.5, 0.95  # words soon reach the second; pages, sighs and smacks that pass the first seldom do
CERTAIN_SECONDS = 0.5
VOICE_WEIGHT = 1.5  # voice that passes for whisper spoils a corpus, while whisper that is cut only shortens it
MUSIC_POSSIBLE, MUSIC_CERTAIN = 0.3, 0.8
MUSIC_SECONDS = 3  # a ringing glass or a horn can sound like music for less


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
    music = smoothed(probabilities[:, MUSIC], 1)
    return anchored(bridged(music > MUSIC_POSSIBLE, steps(2)), music > MUSIC_CERTAIN, MUSIC_SECONDS)


def label_steps(probabilities: Floats) -> NDArray[np.int_]:
    whisper, voiced = probabilities[:, WHISPER], probabilities[:, VOICED]
    words = anchored(bridged(whisper + voiced > POSSIBLE, steps(1)), whisper + voiced > CERTAIN, CERTAIN_SECONDS)
    labels = np.where(music_playing(probabilities), MUSIC, OTHER)
    for start, end in runs(words):
        # A consonant is unvoiced in any speech, so the words around it decide.
        unvoiced = smoothed(whisper[start:end] - VOICE_WEIGHT * voiced[start:end], 1) > 0
        whispered = anchored(unvoiced, whisper[start:end] > 0.9, 0.3)
        labels[start:end] = np.where(whispered, WHISPER, VOICED)
    for start, end in runs(bridged(words, steps(LONGEST_PAUSE_SECONDS)) & ~words):
        if labels[start - 1] == labels[end]:
            labels[start:end] = labels[end]
    return labels


def spans(labels: NDArray[np.int_], seconds: float) -> tuple[LabelledSpan, ...]:
    found = sorted((*run, name) for index, name in enumerate(get_args(Label)) for run in runs(labels == index))
    timed = ((time_of(start, seconds), time_of(end, seconds), name) for start, end, name in found)
    return tuple(LabelledSpan(start=start, end=end, label=name) for start, end, name in timed if start < end)
