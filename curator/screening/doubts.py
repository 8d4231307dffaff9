"""Find the whisper that the detector came nearest to calling something else, for auditors to hear first."""

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import Floats, around, bridged, runs
from curator.screening.detector import MUSIC, VOICED, WHISPER
from curator.screening.results import CutReason, Doubt
from curator.screening.timeline import music_playing, smoothed, steps, time_of

LEAST_STRENGTH = 0.3
HEARD_SECONDS = 3  # of each doubt, around its strongest moment
MOST = 40


def find_doubts(probabilities: Floats, labels: NDArray[np.int_], seconds: float) -> tuple[Doubt, ...]:
    """Return the strongest first."""
    spoken = probabilities[:, WHISPER] + probabilities[:, VOICED]
    surest = around(spoken, steps(1)).max(axis=1)
    suspicions: dict[CutReason, NDArray] = {
        "voiced": 2 * probabilities[:, VOICED],
        "music": probabilities[:, MUSIC],
        "no_speech": 4 * spoken * (1 - surest),  # a plain pause is no doubt, and nor is the edge of a plain word
    }
    whisper = (labels == WHISPER) & ~music_playing(probabilities)
    inside = around(whisper, steps(0.5)).all(axis=1)  # what is cut anyway casts a shadow this long
    found = []
    for reason, suspicion in suspicions.items():
        strength = smoothed(suspicion * inside, 1).clip(0, 1) * inside
        for first, last in runs(bridged(strength > LEAST_STRENGTH, steps(HEARD_SECONDS))):
            peak, reach = first + int(strength[first:last].round(2).argmax()), steps(HEARD_SECONDS / 2)
            start, end = time_of(max(0, peak - reach), seconds), time_of(peak + reach, seconds)
            found.append(Doubt(start=start, end=end, reason=reason, strength=round(float(strength[peak]), 2)))
    return tuple(sorted(found, key=lambda doubt: (-doubt.strength, doubt.start))[:MOST])
