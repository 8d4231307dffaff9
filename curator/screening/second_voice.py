"""Find a recording's main voice, and the stretches in which someone else whispers.

Two seconds of each passage are heard first, and the rest of it only where those are unlike the main voice.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from curator.audio.spectrum import Floats, runs
from curator.rules.spans import RATE
from curator.screening import speaker_model
from curator.screening.analyses.voice import Voices
from curator.screening.passages import Passage
from curator.screening.recording import ScreenedRecording
from curator.screening.results import Doubt, Flag
from curator.screening.speaker_model import SAMPLES, projected, unit

FEWEST_SECONDS = 5  # of whisper, for a print
FEWEST_PASSAGES = 3  # of the main voice, for anyone else to be cut
HEARD_WHOLE_UNDER_SECONDS = 40
PRINTED_WHOLE_UNDER_SECONDS = 60  # of the main voice: less leaves too few middles for a good print
ONE_VOICE = 0.33  # the cosine above which two windows are taken for one voice, to find the main one
CANDIDATES = 500  # windows tried as the main voice, so that the work does not grow with the square of the length
# A passage's likeness is 1 where it is as near to the main voice as is usual in this recording.
LOOK_CLOSER_UNDER = 0.88
SUSPECT_UNDER = 0.8
UNLIKE_UNDER = 0.72
CHANGE_COST = 0.15  # of passing from one voice to another, in likeness
# A stretch's agreement is near 1 for one voice, however short or noisy its windows are.
CUT_UNDER = (0.42, 0.7)  # for each of these two:
STEADINESS = (0.2, 0.33)  # a voice amid mouth sounds agrees far less with itself than one that reads
CAUTION = 0.4  # divided by the number of windows, it lowers the limit for a short stretch
# Much speech in one voice is measured well, so beside a steady main voice a smaller difference is enough.
MANY_WINDOWS = 7
SAME_GUEST = 0.85  # the agreement of two turns
MANY_CUT_UNDER = (0.6, 0.8)  # for each of these two:
MANY_STEADINESS = (0.33, 0.45)
DOUBT_UNDER = 0.8
NEIGHBOURS = 3
MOST_CUT = 0.55  # of the whisper. Past that no voice is the main one, and the auditors get doubts instead of cuts


class Listener:
    """Turns passages into the speaker model's vectors: a row for each window that has been heard."""

    def __init__(self, recording: ScreenedRecording, passages: Sequence[Passage], model: Path) -> None:
        self.passages = passages
        self._recording, self._model = recording, model

    def embed_middle(self, index: int) -> Floats:
        """Hear the middle of a passage."""
        return self._hear(index, [0.5])

    def embed_ends(self, index: int) -> Floats | None:
        """Hear both its ends, unless the middle was nearly all of it."""
        return self._hear(index, [0, 1]) if self.passages[index].samples > SAMPLES + RATE else None

    def _hear(self, index: int, places: Iterable[float]) -> Floats:
        speech = np.concatenate([self._recording.read(*part) for part in self.passages[index].parts])
        speech = np.resize(speech, max(len(speech), SAMPLES))  # a short passage is repeated
        starts = [int(place * (len(speech) - SAMPLES)) for place in places]
        return speaker_model.embed(self._model, [speech[start : start + SAMPLES] for start in starts])


class _Stretch(NamedTuple):
    """Some passages in a row that are unlike the main voice."""

    first: int
    last: int  # the one after
    windows: Floats
    agreement: float  # with the main voice


def hear_voices(listener: Listener) -> Voices:
    passages = listener.passages
    lengths = np.array([passage.samples / RATE for passage in passages])
    if lengths.sum() < FEWEST_SECONDS:
        return Voices()
    heard = [listener.embed_middle(index) for index in range(len(passages))]
    vectors = projected(np.concatenate(heard))
    core = vectors[_main_voice(vectors, lengths)]
    centre = unit(core.mean(axis=0))
    centre /= np.median(core @ centre)

    unsure = (vectors @ centre < LOOK_CLOSER_UNDER) | (lengths.sum() < HEARD_WHOLE_UNDER_SECONDS)
    _add_ends(listener, heard, unsure)
    windows = [projected(each) for each in heard]
    likeness = np.array([(each @ centre).mean() for each in windows])
    unlike = _unlike(unit(np.stack([each.mean(axis=0) for each in windows])), likeness, np.minimum(lengths, 4) / 2)
    stretches = list(_stretches(windows, vectors, unlike)) if (~unlike).sum() >= FEWEST_PASSAGES else []

    cut = _other_people(stretches, core, _steadiness(vectors))
    if sum(lengths[each.first : each.last].sum() for each in compress(stretches, cut)) > MOST_CUT * lengths.sum():
        cut = [False] * len(stretches)

    flags, doubts, is_main = [], [], np.ones(len(passages), bool)
    for (first, last, _, agreement), is_cut in zip(stretches, cut, strict=True):
        start, end = passages[first].start / RATE, passages[last - 1].end / RATE
        strength = round(min(1, 1.2 - agreement), 2)
        if is_cut:
            is_main[first:last] = False
            plainest = passages[first + int(likeness[first:last].argmin())]
            middle = (plainest.start + plainest.end) / 2 / RATE
            flags.append(Flag(kind="second_voice", start=start, end=end, listen_at=middle, strength=strength))
        elif agreement < DOUBT_UNDER:
            doubts.append(Doubt(reason="second_voice", start=start, end=end, strength=strength))
    typical = int(np.convolve(likeness * is_main, np.ones(FEWEST_PASSAGES), "valid").argmax())
    if lengths[is_main].sum() < PRINTED_WHOLE_UNDER_SECONDS:
        _add_ends(listener, heard, is_main & ~unsure)
    mean = np.average([each.mean(axis=0) for each in heard], axis=0, weights=lengths * is_main)
    return Voices(
        flags=tuple(flags),
        doubts=tuple(doubts),
        vector=mean.astype("<f4").tobytes(),
        seconds=round(float(lengths[is_main].sum()), 2),
        typical_at=round(passages[typical].start / RATE, 2),
    )


def _add_ends(listener: Listener, heard: list[Floats], wanted: NDArray[np.bool_]) -> None:
    for index in np.flatnonzero(wanted).tolist():
        if (ends := listener.embed_ends(index)) is not None:
            heard[index] = ends


def _stretches(windows: Sequence[Floats], vectors: Floats, unlike: NDArray[np.bool_]) -> Iterator[_Stretch]:
    """Someone who moves round the microphone drifts from their average, but still sounds as they did just before."""
    main = vectors[~unlike]
    for first, last in runs(unlike):
        around = slice(max(0, first - NEIGHBOURS), last + NEIGHBOURS)
        heard, references = np.concatenate(windows[first:last]), (main, vectors[around][~unlike[around]])
        agreement = max(_agreement(heard, reference, main) for reference in references if len(reference) > 1)
        yield _Stretch(first, last, heard, agreement)


def _other_people(stretches: Sequence[_Stretch], main: Floats, steadiness: float) -> list[bool]:
    """Say which to cut: those that are plainly someone else, and the doubtful ones that sound like these."""
    limit = float(np.interp(steadiness, STEADINESS, CUT_UNDER))
    plain = [len(each.windows) > 1 and each.agreement < limit - CAUTION / len(each.windows) for each in stretches]
    if steadiness > MANY_STEADINESS[0]:
        limit = float(np.interp(steadiness, MANY_STEADINESS, MANY_CUT_UNDER))
        unlike = [each for each in stretches if len(each.windows) > 1 and each.agreement < limit]
        visits = {each.first for each in unlike if _is_much_heard(each, unlike, main)}
        plain = [is_plain or each.first in visits for each, is_plain in zip(stretches, plain, strict=True)]
    if not any(plain):
        return plain
    guests = np.concatenate([each.windows for each in compress(stretches, plain)])
    return [
        is_plain or (each.agreement < DOUBT_UNDER < _agreement(each.windows, guests, main))
        for each, is_plain in zip(stretches, plain, strict=True)
    ]


def _is_much_heard(stretch: _Stretch, others: Sequence[_Stretch], main: Floats) -> bool:
    """A guest's turns confirm each other. Passing sounds differ from each other as much as from the main voice."""
    same = (each for each in others if each is stretch or _agreement(stretch.windows, each.windows, main) > SAME_GUEST)
    return any(total >= MANY_WINDOWS for total in accumulate(len(each.windows) for each in same))


def _main_voice(vectors: Floats, lengths: NDArray) -> NDArray[np.bool_]:
    """Mark the passages of the voice that speaks the longest."""
    candidates = vectors[:: 1 + len(vectors) // CANDIDATES]
    near = candidates @ vectors.T > ONE_VOICE
    members = near[(near @ lengths).argmax()]
    for _ in range(3):
        scores = vectors @ unit(vectors[members].mean(axis=0))
        members = scores >= UNLIKE_UNDER * np.median(scores[members])
    return members


def _unlike(vectors: Floats, likeness: NDArray, weights: NDArray) -> NDArray[np.bool_]:
    """Mark the passages that are far from the main voice, and those that are nearer to the far ones than to it."""
    far, marked = (UNLIKE_UNDER - likeness) * weights, likeness < SUSPECT_UNDER
    for _ in range(3):
        # Each is left out of its own side, or it would only confirm where it is.
        other, main = (unit(vectors[side].sum(axis=0) - vectors * side[:, None]) for side in (marked, ~marked))
        nearer = (vectors * (other - main)).sum(axis=1) * weights
        marked = _two_voices(np.maximum(far, nearer))
    return marked


def _two_voices(evidence: NDArray) -> NDArray[np.bool_]:
    """Mark the passages that make the evidence for another voice greatest, less a cost for each change (Viterbi)."""
    best, changed = np.array([0, -CHANGE_COST]), []
    for each in evidence:
        changed.append(best[::-1] - CHANGE_COST > best)
        best = np.maximum(best, best[::-1] - CHANGE_COST) + np.array([0, each])
    state, marks = int(best[1] - CHANGE_COST > best[0]), []
    for came_from_other in reversed(changed):
        marks.append(state)
        state ^= int(came_from_other[state])
    return np.array(marks[::-1], bool)


def _steadiness(vectors: Floats) -> float:
    """Return how well the usual passage agrees with its neighbours. A guest's visit hardly changes that."""
    pairs = [(vectors[lag:] * vectors[:-lag]).sum(axis=1) for lag in range(1, NEIGHBOURS + 1)]
    return float(np.median(np.concatenate(pairs))) if len(vectors) > 1 else 0


def _agreement(heard: Floats, reference: Floats, main: Floats) -> float:
    """Compare two sets of windows, in units of how well each set agrees with itself."""
    own = _consistency(heard if len(heard) > 1 else main)
    return float(heard.mean(axis=0) @ reference.mean(axis=0) / np.sqrt(own * _consistency(reference)))


def _consistency(windows: Floats) -> float:
    """Return the mean cosine between two different windows."""
    total, count = windows.sum(axis=0), len(windows)
    return max(float(total @ total - count) / (count * (count - 1)), 0.1)
