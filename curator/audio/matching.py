"""Find what two fingerprints share. Equal landmarks propose how they line up, and the codes confirm it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from curator.audio.alignment import MIN_VOTES, Frames, Line, level_lines, sloped_lines
from curator.audio.fingerprint import BITS, CODE_SAMPLES, TELLING, Fingerprint
from curator.audio.spectrum import HOP, bridged, runs
from curator.rules.spans import RATE

_CODES_A_SECOND = RATE // CODE_SAMPLES
_COMPARED_REACH = 2 * _CODES_A_SECOND
_MIN_TELLING_CODES = 12
_MAX_WRONG_BITS = 0.3  # unrelated sound gets half of them wrong
_MAX_FRUITLESS_LINES = 100

Mask = NDArray[np.bool_]


class Match(NamedTuple):
    """Samples `start` to `end` of one recording are heard in the other from `start + offset`, `rate` times as long."""

    start: int
    end: int
    offset: int
    rate: float


class _Trial(NamedTuple):
    a: Fingerprint
    b: Fingerprint
    line: Line
    in_a: Frames  # of the pairs among which are the line's voters
    in_b: Frames


def equivalent(first: bytes, second: bytes) -> bool:
    """Say whether two recordings have the same sound from end to end, give or take a codec's delay."""
    a, b = Fingerprint.parse(first), Fingerprint.parse(second)
    return abs(a.samples - b.samples) <= RATE // 5 and any(
        not _compare(a, b, *_side_by_side(a, b, offset, 1))[1].any() for offset in (0, 2, -2, 4, -4)
    )


def matches(first: Sequence[Fingerprint], second: Sequence[Fingerprint]) -> list[Match]:
    """Return stretches that cover all that the first recording shares with the second, and the other way round.

    Each comes as its plain fingerprint. To find a copy at another pitch, one must bring its shifted ones too.
    """
    couples = list(product(first, second))
    paired = [_paired(a, b) for a, b in couples]
    pairs = np.unique(np.concatenate(paired))
    if len(pairs) < MIN_VOTES:
        return []
    plain, pooled = _unpacked(paired[0]), _unpacked(pairs)
    trials = [_Trial(*couples[0], line, *plain) for line in level_lines(*plain)]
    held_by = np.array([np.isin(pairs, each, assume_unique=True) for each in paired])
    only_shifted: list[_Trial] = []  # these come last, so that a plain match is the same from either side
    for line in sloped_lines(*pooled):
        couple = couples[int(held_by[:, line.voters].sum(axis=1).argmax())]
        (only_shifted if line.rate == 1 else trials).append(_Trial(*couple, line, *pooled))
    trials.sort(key=lambda trial: -len(trial.line.voters))
    return sorted(_confirmed(*couples[0], trials + only_shifted))


def repeats(fingerprint: Fingerprint) -> list[Match]:
    """Return the stretches of a recording that were heard earlier in it; their offsets are negative."""
    order = np.argsort(fingerprint.hashes, kind="stable")
    frames = fingerprint.frames[order].astype(np.int64)
    again = (np.diff(fingerprint.hashes[order]) == 0) & (np.diff(frames) > 2 * RATE // HOP)
    later, earlier = frames[1:][again], frames[:-1][again]
    trials = (_Trial(fingerprint, fingerprint, line, later, earlier) for line in level_lines(later, earlier))
    return sorted(_confirmed(fingerprint, fingerprint, trials, within_one=True))


def _paired(a: Fingerprint, b: Fingerprint) -> Frames:
    """Return the frames of equal landmarks, both in one number, in order."""
    (a_forth, b_forth), (b_back, a_back) = _pair_with_first(a, b), _pair_with_first(b, a)
    return np.unique(np.r_[a_forth, a_back] << 32 | np.r_[b_forth, b_back])


def _unpacked(pairs: Frames) -> tuple[Frames, Frames]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def _pair_with_first(a: Fingerprint, b: Fingerprint) -> tuple[Frames, Frames]:
    """Pair each landmark with only its first equal, so that two long loops do not make millions of pairs."""
    hashes, frames = b.first_landmarks
    at = np.searchsorted(hashes, a.hashes)
    shared = np.append(hashes, -1)[at] == a.hashes
    return a.frames[shared].astype(np.int64), frames[at[shared]]


def _confirmed(a: Fingerprint, b: Fingerprint, trials: Iterable[_Trial], within_one: bool = False) -> Iterator[Match]:
    """Try the lines in turn, for as long as they explain something new."""
    known_a, known_b = np.zeros(len(a.codes), bool), np.zeros(len(b.codes), bool)
    fruitless = 0
    for trial in trials:
        voters = trial.line.voters
        if (known_a[trial.in_a[voters] // 2] & (within_one or known_b[trial.in_b[voters] // 2])).all():
            continue
        fruitless += 1
        for ours, theirs in _matching_runs(trial):
            if max((~known_a[ours]).sum(), 0 if within_one else (~known_b[theirs]).sum()) > _COMPARED_REACH:
                known_a[ours] = known_b[theirs] = True
                fruitless = 0
                yield _in_samples(ours, trial.line, b.samples)
        if fruitless > _MAX_FRUITLESS_LINES:
            return


def _in_samples(codes: slice, line: Line, other_samples: int) -> Match:
    late = line.offset * HOP
    start = max(codes.start * CODE_SAMPLES, int(np.ceil(-late / line.rate)))
    end = min(codes.stop * CODE_SAMPLES, int((other_samples - late) / line.rate))
    return Match(start, end, int(late + line.rate * start) - start, line.rate)


def _matching_runs(trial: _Trial) -> Iterator[tuple[slice, slice]]:
    """Yield the ranges of codes that match, in each recording. Silence neither makes a match nor breaks one."""
    first, places = _side_by_side(trial.a, trial.b, trial.line.offset, trial.line.rate)
    agree, differ = _compare(trial.a, trial.b, first, places)
    for start, end in runs(bridged(~differ, _CODES_A_SECOND)):
        matched = start + np.flatnonzero(agree[start:end])
        if len(matched) >= 2 * _COMPARED_REACH:
            begin, last = int(matched[0]), int(matched[-1])
            yield slice(first + begin, first + last + 1), slice(places[begin], places[last] + 1)


def _side_by_side(a: Fingerprint, b: Fingerprint, offset: float, rate: float) -> tuple[int, Frames]:
    """Return the first of a's codes that has one of b's beside it, and the place in b of each from there."""
    places = np.floor(np.arange(len(a.codes)) * rate + (offset / 2 + 0.49)).astype(np.int64)
    start, end = np.searchsorted(places, [0, len(b.codes)])
    return int(start), places[start:end]


def _compare(a: Fingerprint, b: Fingerprint, first: int, places: Frames) -> tuple[Mask, Mask]:
    """Return where the codes agree, and where they differ."""
    ours, theirs = a.codes[first : first + len(places)], b.codes[places]
    telling = (ours | theirs) >= TELLING
    counted = _sum_around(telling)
    wrong = _sum_around(np.bitwise_count((ours ^ theirs) & (TELLING - 1)) * telling)
    enough, close = counted >= _MIN_TELLING_CODES, wrong < counted * BITS * _MAX_WRONG_BITS
    return enough & close, enough & ~close


def _sum_around(values: NDArray) -> NDArray[np.int32]:
    running = np.cumsum(np.pad(values, (_COMPARED_REACH + 1, _COMPARED_REACH)), dtype=np.int32)
    return running[2 * _COMPARED_REACH + 1 :] - running[: len(values)]
