"""Choose the minute of a clip that best checks what is kept. The same audio and proposal give the same minute."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from curator.review.cuts import EditableCut, within
from curator.rules import spans
from curator.rules.spans import RATE, Span

EXCERPT = 5 * RATE
EXCERPTS = 12
DOUBTS, AT_RANDOM, FROM_CUTS = 4, 5, 3  # how the twelve are shared, when there are enough of each
SPARES = 300
SHORTEST = RATE  # what is left of an excerpt that a cut has shortened
HEARD_WHOLE = 75 * RATE  # sampling this little would save next to nothing

# A cut gets an excerpt when it holds this much whisper, or is so long that the machine may have missed some.
LARGE_CUT_WHISPER = 4 * RATE
LARGE_CUT_LENGTH = 30 * RATE

Kind = Literal["doubt", "random", "cut", "spare", "whole"]


@dataclass(frozen=True)
class Suspicion:
    """A stretch that may have a fault."""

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
    kind: Kind
    reason: str = ""
    gap: Span | None = None  # for an excerpt of a cut, the stretch between kept audio that it lies in

    @property
    def span(self) -> Span:
        return self.start, self.end


def plan_audition(
    samples: int,
    seed: str,
    cuts: Sequence[EditableCut] = (),
    suspicions: Iterable[Suspicion] = (),
    whisper: Sequence[Span] = (),
) -> list[Excerpt]:
    """Return the excerpts in order of playing, and then spares. `follow` takes from them those to play."""
    gaps = spans.union(cut.span for cut in cuts)
    kept = spans.complement(gaps, samples)
    # Of the random module's methods, only `random` gives the same numbers in every version of Python.
    draw = random.Random(seed).random

    def shuffled(places: Iterable[Span]) -> list[Span]:
        return sorted(places, key=lambda _: draw())

    from_cuts = _large_cut_excerpts(cuts, gaps, whisper)
    if not kept:
        from_cuts = [_cut_excerpt(slot, cuts, gaps) for slot in _evenly(_slots(gaps), EXCERPTS, 0.5)]
    if spans.total_samples(kept) <= HEARD_WHOLE and len(kept) <= EXCERPTS - FROM_CUTS:
        chosen = [*(Excerpt(*span, "whole", "all that is kept" if cuts else "the whole clip") for span in kept)]
        chosen += from_cuts
    else:
        # Drawn first, so that the machine's doubts can't bias it, and shuffled for an auditor who stops early.
        sample = shuffled(_evenly(_slots(kept), AT_RANDOM, draw()))
        doubts = _doubts(suspicions, kept, sample)
        rest = [Excerpt(*slot, "random", "at random") for slot in sample if slot not in (each.span for each in doubts)]
        chosen = [*doubts[:DOUBTS], *rest, *from_cuts, *doubts[DOUBTS:]]
    # Spares lie in the cuts too, for when one is restored.
    free = spans.complement((each.span for each in chosen), samples)
    pieces = [*spans.intersect(free, kept), *spans.intersect(free, gaps)]
    spares = shuffled(slot for slot in _slots(pieces) if slot[1] - slot[0] > EXCERPT // 2)
    return [*chosen, *(Excerpt(*slot, "spare", "at random") for slot in spares[:SPARES])]


def follow(plan: Iterable[Excerpt], kept: Sequence[Span], samples: int) -> list[Excerpt]:
    """Return the first twelve that are left once the plan is trimmed to what is kept.

    An excerpt of a cut plays while its gap is as the machine proposed it. After that it is trimmed like any other.
    """
    gaps, playing = set(spans.complement(kept, samples)), []
    for excerpt in plan:
        if excerpt.gap in gaps:
            playing.append(excerpt)
            continue
        for start, end in within(kept, excerpt.span):
            if end - start >= min(SHORTEST, excerpt.end - excerpt.start):
                playing.append(replace(excerpt, start=start, end=end, gap=None))
        if len(playing) >= EXCERPTS:
            break
    return playing[:EXCERPTS]


def sampled(plan: Iterable[Excerpt]) -> tuple[Span, ...]:
    """Return the excerpts that every moment of the kept audio had the same chance to be in."""
    return tuple(sorted(each.span for each in plan if each.kind in ("random", "whole")))


def without_hints(plan: Sequence[Excerpt]) -> list[Excerpt]:
    """The same sound, with nothing in its order or its names to say what the machine thinks."""
    in_order = [*sorted(plan[:EXCERPTS], key=lambda excerpt: excerpt.start), *plan[EXCERPTS:]]
    return [replace(excerpt, reason="") for excerpt in in_order]


def _slots(stretches: Iterable[Span]) -> list[Span]:
    """Divide each stretch into equal parts of about an excerpt's length."""
    slots: list[Span] = []
    for start, end in stretches:
        parts = max(round((end - start) / EXCERPT), 1)
        slots += pairwise(start + (end - start) * part // parts for part in range(parts + 1))
    return slots


def _evenly(slots: Sequence[Span], wanted: int, offset: float) -> list[Span]:
    """Take a systematic sample. With a uniform offset from 0 to 1, each slot is as likely as any other."""
    wanted = min(wanted, len(slots))
    return [slots[int((part + offset) * len(slots) / wanted)] for part in range(wanted)]


def _doubts(suspicions: Iterable[Suspicion], kept: Sequence[Span], sample: Sequence[Span]) -> list[Excerpt]:
    """Give each kind a place before any gets a second, so that many of one kind crowd out no other."""
    seen: Counter[str] = Counter()
    turns = []
    for each in sorted(suspicions, key=lambda each: (-each.strength, each.start)):
        turns.append((seen[each.kind], each))
        seen[each.kind] += 1
    doubts: list[Excerpt] = []
    free, drawn = spans.subtract(kept, sample), set(sample)
    for _, each in sorted(turns, key=lambda turn: turn[0]):
        if len(doubts) == EXCERPTS:
            break
        room = next((room for room in (*free, *drawn) if room[0] <= each.listen_at < room[1]), (0, 0))
        if room in drawn and len(doubts) < DOUBTS:  # the sample holds it already, and that excerpt moves forward
            doubts.append(Excerpt(*room, "random", each.words))
            drawn.remove(room)
        elif room not in drawn and room[1] - room[0] >= SHORTEST:
            doubts.append(Excerpt(*_around(each.listen_at, room), "doubt", each.words))
            free = spans.subtract(free, [doubts[-1].span])
    return doubts


def _large_cut_excerpts(cuts: Sequence[EditableCut], gaps: Sequence[Span], whisper: Sequence[Span]) -> list[Excerpt]:
    """Return an excerpt of each large cut, from the one with most whisper on."""
    found = []
    for cut in cuts:
        inside = within(whisper, cut.span)
        speech = spans.total_samples(inside)
        if speech >= LARGE_CUT_WHISPER or cut.end - cut.start >= LARGE_CUT_LENGTH:
            longest = max(inside, key=lambda piece: piece[1] - piece[0], default=cut.span)
            found.append((speech, cut.end - cut.start, _around(sum(longest) // 2, cut.span)))
    return [_cut_excerpt(span, cuts, gaps) for *_, span in sorted(found, reverse=True)[:FROM_CUTS]]


def _cut_excerpt(span: Span, cuts: Sequence[EditableCut], gaps: Sequence[Span]) -> Excerpt:
    middle = sum(span) // 2
    reason = next(cut.reason for cut in cuts if cut.start <= middle < cut.end)
    return Excerpt(*span, "cut", reason, next(gap for gap in gaps if gap[0] <= middle < gap[1]))


def _around(middle: int, room: Span) -> Span:
    start = max(min(middle - EXCERPT // 2, room[1] - EXCERPT), room[0])
    return start, min(start + EXCERPT, room[1])
