"""Choose the minute of a clip that tells an auditor most. The same audio always gives the same minute."""

import random
from collections import Counter
from dataclasses import dataclass

from curator.rules import spans
from curator.rules.spans import RATE, Span
from curator.screening.results import FLAG_MEANINGS, Label, Screening

EXCERPT = 5 * RATE
EXCERPTS = 12
MOST_SUSPICIOUS = 6
AT_RANDOM = 3
HEARD_WHOLE = 75 * RATE  # cutting a clip this short would save next to nothing

PAUSE = 3 * RATE  # speech on both sides of a shorter gap is one stretch
LONG_LULL = 20 * RATE


@dataclass(frozen=True)
class Suspicion:
    kind: str
    words: str
    start: int
    end: int
    listen_at: int
    strength: float


@dataclass(frozen=True)
class Excerpt:
    start: int
    end: int
    reason: str = ""


def labelled(measurements: Screening | None, label: Label) -> list[Span]:
    found = measurements.spans if measurements else ()
    return [(round(span.start * RATE), round(span.end * RATE)) for span in found if span.label == label]


def stretches(pieces: list[Span]) -> list[list[Span]]:
    """Group pieces of speech that only pauses part."""
    groups: list[list[Span]] = []
    for piece in pieces:
        if groups and piece[0] - groups[-1][-1][1] < PAUSE:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def suspicions(measurements: Screening | None) -> list[Suspicion]:
    """Return the flags and the stretches of voiced speech, strongest first."""
    found = []
    for flag in measurements.flags if measurements else ():
        start, end, listen_at = (round(seconds * RATE) for seconds in (flag.start, flag.end, flag.listen_at))
        found.append(Suspicion(flag.kind, FLAG_MEANINGS[flag.kind], start, end, listen_at, flag.strength))
    for group in stretches(labelled(measurements, "voiced")):
        voiced = spans.total_samples(group)
        if voiced >= RATE:
            longest = max(group, key=lambda piece: piece[1] - piece[0])
            strength = voiced / (voiced + EXCERPT)
            found.append(Suspicion("voiced", "voiced speech", group[0][0], group[-1][1], sum(longest) // 2, strength))
    return sorted(found, key=lambda suspicion: (-suspicion.strength, suspicion.start))


def plan_audition(samples: int, sha256: str, measurements: Screening | None) -> list[Excerpt]:
    """Return the suspicious excerpts, strongest first, and then the others in order of time."""
    if samples <= HEARD_WHOLE:
        return [Excerpt(0, samples, "the whole clip")]
    chosen: list[Excerpt] = []

    def choose(middle: int, reason: str) -> bool:
        start = min(max(middle - EXCERPT // 2, 0), samples - EXCERPT)
        free = all(abs(start - other.start) >= EXCERPT for other in chosen)
        if free:
            chosen.append(Excerpt(start, start + EXCERPT, reason))
        return free

    whisper = labelled(measurements, "whisper")
    strengths = {}
    for suspicion in _each_kind_in_turn(suspicions(measurements) + _longest_lull(whisper, samples)):
        if len(chosen) < MOST_SUSPICIOUS and choose(suspicion.listen_at, suspicion.words):
            strengths[chosen[-1]] = suspicion.strength

    # Of the random module's methods, only `random` gives the same numbers in every version of Python.
    draw = random.Random(sha256).random
    for part in range(AT_RANDOM):
        any(choose(int((part + draw()) * samples / AT_RANDOM), "at random") for _ in range(20))
    wanted = EXCERPTS - len(chosen)
    for part in range(wanted):
        shares = [(part + 0.5) / wanted, *((part + draw()) / wanted for _ in range(20))]
        if not (whisper and any(choose(_at_share(whisper, share), "whisper") for share in shares)):
            any(choose(int(share * samples), "spread") for share in shares)
    return sorted(chosen, key=lambda excerpt: (-strengths.get(excerpt, -1), excerpt.start))


def without_hints(excerpts: list[Excerpt]) -> list[Excerpt]:
    """The same sound, with nothing in its order or its names to say what the machine thinks."""
    return [Excerpt(excerpt.start, excerpt.end) for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.start)]


def _each_kind_in_turn(found: list[Suspicion]) -> list[Suspicion]:
    """Keep many flags of one kind from crowding out the only flag of another."""
    seen: Counter[str] = Counter()
    turns: list[tuple[int, int]] = []
    for suspicion in found:
        turns.append((seen[suspicion.kind], len(turns)))
        seen[suspicion.kind] += 1
    return [found[index] for _, index in sorted(turns)]


def _longest_lull(whisper: list[Span], samples: int) -> list[Suspicion]:
    """A fault that the machine can't name still tends to interrupt the whisper."""
    lulls = spans.complement(whisper, samples) if whisper else []
    start, end = max(lulls, key=lambda lull: lull[1] - lull[0], default=(0, 0))
    return [Suspicion("lull", "no whisper", start, end, (start + end) // 2, 0)] if end - start >= LONG_LULL else []


def _at_share(pieces: list[Span], share: float) -> int:
    """Return the sample before which this share of the pieces lies."""
    remaining = int(share * sum(end - start for start, end in pieces))
    for start, end in pieces:
        if remaining < end - start:
            break
        remaining -= end - start
    return start + remaining
