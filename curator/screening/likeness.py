"""Compare people's voice prints.

The more people there are, the nearer each one's nearest stranger comes. So a pair must stand out from the two
people's other neighbours, as well as reach a least score, which is all that counts in a small project.

A print is an average of noisy windows. The noise that is left lowers all its scores, most of all for a short clip of
an ordinary voice, so each score is scaled to what long recordings would give (the correction for attenuation).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import Floats
from curator.catalog.voices import PrintedClip
from curator.screening.speaker_model import offsets, unit

LEAST_SCORE = 0.63
MARGIN = 0.18  # over the usual score of each one's nearest neighbours
SURE_SCORE = 0.9  # needs no margin: the neighbours of someone with many channels are that same person
NEIGHBOURS = 7
SAME_VOICE = 0.55  # a person's clip that scores less against their others holds someone else's voice
NOISE = 0.4  # divided by a print's seconds, the squared length that chance adds to its offset
MOST_NOISE = 0.3  # the greatest share of a print that is corrected for, since the correction enlarges chance too
ROWS_AT_ONCE = 512


@dataclass
class _Voice:
    clip: PrintedClip
    total: Floats  # of its clips' prints, each of length 1
    noise: float  # the part of the total's squared length that is chance


def alike(clips: Sequence[PrintedClip]) -> list[tuple[PrintedClip, PrintedClip, float]]:
    """Return a clip of each of two people who sound alike, with their score, the most alike first."""
    shown, vectors = zip(*_voices(clips), strict=True)
    _, owners = np.unique([str(clip.person) for clip in shown], return_inverse=True)
    nearest, scores = _nearest(np.stack(vectors), owners)
    usual = np.median(scores, axis=1)
    needed = np.clip((usual[:, None] + usual[nearest]) / 2 + MARGIN, LEAST_SCORE, SURE_SCORE)
    pairs = {}
    for row, column in sorted(np.argwhere(scores >= needed).tolist(), key=lambda at: scores[*at]):
        one, other = sorted([shown[row], shown[nearest[row, column]]], key=lambda clip: str(clip.person))
        pairs[one.person, other.person] = one, other, min(1, round(float(scores[row, column]), 3))
    return sorted(pairs.values(), key=lambda pair: (-pair[2], pair[0].person, pair[1].person))


def _voices(clips: Sequence[PrintedClip]) -> Iterator[tuple[PrintedClip, Floats]]:
    """Pool each person's clips by voice, since a channel can have several. Yield each with its best clip to hear."""
    clips = sorted(clips, key=lambda clip: (clip.cleaned, -clip.seconds))
    prints = offsets(np.frombuffer(b"".join(clip.vector for clip in clips), "<f4").reshape(len(clips), -1))
    voices: dict[str | None, list[_Voice]] = defaultdict(list)
    for clip, vector, power in zip(clips, unit(prints), (prints**2).sum(axis=1).tolist(), strict=True):
        noise = NOISE / max(clip.seconds * power, NOISE / MOST_NOISE)
        for voice in voices[clip.person]:
            if unit(voice.total) @ vector >= SAME_VOICE:
                voice.total += vector
                voice.noise += noise
                break
        else:
            voices[clip.person].append(_Voice(clip, vector, noise))
    for voice in chain.from_iterable(voices.values()):
        yield voice.clip, voice.total / sqrt(voice.total @ voice.total - voice.noise)


def _nearest(vectors: Floats, owners: NDArray) -> tuple[NDArray, Floats]:
    """Return the places and scores of each voice's nearest among other people's. Where those run out, scores are 0."""
    missing = max(0, NEIGHBOURS - len(vectors))
    others, other_owners = np.pad(vectors, ((0, missing), (0, 0))), np.pad(owners, (0, missing))
    places, scores = [], []
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        block = vectors[rows] @ others.T
        block[owners[rows, None] == other_owners] = 0
        places.append(np.argpartition(block, -NEIGHBOURS)[:, -NEIGHBOURS:].copy())
        scores.append(np.take_along_axis(block, places[-1], axis=1))
    return np.concatenate(places).clip(max=len(vectors) - 1), np.concatenate(scores)
