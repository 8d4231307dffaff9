"""The order of clips that does most for the corpus. It never depends on what another auditor alone has said."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from curator.rules.verdicts import Decision, Verdict


@dataclass(frozen=True, slots=True)
class QueueEntry:
    id: str
    language: str
    person: str
    accepted: bool
    seconds: float
    usable_seconds: float | None  # what the proposal keeps, or the whisper where none is used
    playable: bool = True
    may_ship: bool = True


def plan_queue(entries: Iterable[QueueEntry], own: Mapping[str, Verdict], min_seconds: float) -> list[str]:
    """Order the clips that this auditor has not decided.

    Everyone's first clip comes before anyone's second. Within such a turn the language with the fewest
    people goes next, counting those planned so far, and it offers its likeliest whisper.
    """
    turns: Counter[str] = Counter()
    people: dict[str, set[str]] = defaultdict(set)
    fresh, unsure = [], []
    for entry in entries:
        answer = own.get(entry.id)
        if entry.may_ship and (entry.accepted or answer):
            turns[entry.person] += 1
        if entry.accepted or (answer and answer.decision is Decision.VALID):
            if entry.may_ship:
                people[entry.language].add(entry.person)
        elif answer is None:
            fresh.append(entry)
        elif not answer.decided:
            unsure.append((answer.given_at, entry.id))

    planned: Counter[tuple[int, str]] = Counter()
    places = []
    for rank, entry in enumerate(sorted(fresh, key=lambda entry: _rank(entry, min_seconds))):
        turn = turns[entry.person]
        speakers = len(people[entry.language]) + planned[turn, entry.language]
        places.append((_cannot_ship(entry, min_seconds), turn, speakers, rank, entry.id))
        turns[entry.person] += 1
        planned[turn, entry.language] += 1
    return [place[-1] for place in sorted(places)] + [clip_id for _, clip_id in sorted(unsure)]


def answered_first(plan: Iterable[str], waiting: Mapping[str, bool], own: Mapping[str, Verdict]) -> list[str]:
    """Keep the clips that still wait, and bring forward those that one more verdict may settle."""
    return sorted((clip for clip in plan if clip in waiting), key=lambda clip: (clip in own, not waiting[clip]))


def _cannot_ship(entry: QueueEntry, min_seconds: float) -> bool:
    return entry.seconds < min_seconds or not entry.playable or not entry.may_ship


def _rank(entry: QueueEntry, min_seconds: float) -> tuple[bool, bool, float, str]:
    whisper = entry.usable_seconds or 0
    return _cannot_ship(entry, min_seconds), whisper < min_seconds, -whisper / entry.seconds, entry.id
