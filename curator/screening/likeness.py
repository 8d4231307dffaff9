"""Compare people's voice prints."""

from collections.abc import Sequence

import numpy as np

from curator.catalog.voices import PrintedClip

ALIKE = 0.85


def alike(clips: Sequence[PrintedClip]) -> list[tuple[PrintedClip, PrintedClip, float]]:
    """Return a clip of each of two people who sound alike, with their score, the most alike first."""
    chosen = {clip.person: clip for clip in sorted(clips, key=lambda clip: clip.seconds)}
    ordered = sorted(chosen.values(), key=lambda clip: str(clip.person))
    vectors = np.stack([np.frombuffer(clip.vector, "<f4") for clip in ordered])
    scores = np.triu(vectors @ vectors.T, 1)
    found = [(ordered[i], ordered[j], round(float(scores[i, j]), 3)) for i, j in np.argwhere(scores >= ALIKE)]
    return sorted(found, key=lambda pair: -pair[2])
