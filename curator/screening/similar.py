"""Find people who sound alike, and record that two of them differ. The machine only suggests: it merges nobody."""

from collections.abc import Sequence
from dataclasses import dataclass

from curator.catalog import Transaction, people, voices
from curator.catalog.voices import PrintedClip
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.rules.spans import RATE, Span, intersect
from curator.screening.stored import read_screening

SAMPLE_SECONDS = 10


@dataclass(frozen=True)
class SimilarPair:
    people: tuple[str, str]  # ids after merges, in order
    score: float  # up to 1; it ranks the pairs and is not a probability
    clips: tuple[PrintedClip, PrintedClip]  # one of each person, in which to hear them


@dataclass(frozen=True)
class SimilarPeople:
    pairs: list[SimilarPair]
    names: dict[str, str | None]  # by id
    unheard: int  # clips on which the voice check has not run, so that pairs may be missing


def find_similar(project: ProjectFolder) -> SimilarPeople:
    with project.reading() as db:
        pairs = similar_pairs(db)
        names = {person.id: person.name for person in people.read_people(db)} if pairs else {}
        return SimilarPeople(pairs, names, voices.count_unheard(db))


def similar_pairs(db: Transaction) -> list[SimilarPair]:
    """Return the pairs who sound alike and are neither merged nor told apart, the most alike first."""
    printed = [clip for clip in voices.printed_clips(db) if clip.person]
    if len({clip.person for clip in printed}) < 2:
        return []
    from curator.screening.likeness import alike

    settled = set(voices.told_apart(db).values())
    pairs = [
        SimilarPair((str(one.person), str(other.person)), score, (one, other)) for one, other, score in alike(printed)
    ]
    return [pair for pair in pairs if frozenset(pair.people) not in settled]


def sounds_like(db: Transaction, person_id: str) -> dict[str, float]:
    """Return the score of everyone who sounds like this person and has not been told apart from them."""
    person = people.merged_id(db, person_id)
    pairs = [pair for pair in similar_pairs(db) if person in pair.people]
    return {other: pair.score for pair in pairs for other in pair.people if other != person}


def voice_sample(db: Transaction, clip: PrintedClip, seconds: float = SAMPLE_SECONDS) -> list[Span]:
    """Return the samples of the clip in which to hear its main voice."""
    screening = read_screening(db, clip.id)
    whisper: Sequence[Span] = [span.span for span in screening.spans if span.label == "whisper"] if screening else []
    kept = intersect(whisper, screening.kept_spans) if screening else []
    typical, wanted, sample = round(clip.typical_at * RATE), round(seconds * RATE), []
    for start, end in intersect(kept, [(typical, 1 << 62)]) + intersect(kept, [(0, typical)])[::-1]:
        if wanted > 0:
            sample.append((start, min(end, start + wanted)))
            wanted -= end - start
    return sorted(sample) or [(typical, typical + wanted)]


def tell_apart(project: ProjectFolder, one: str, other: str) -> tuple[str, str]:
    """Record that two people, as typed, are different, so that splits may part them. Return their ids."""
    with project.changing() as db:
        pair = _two_people(db, one, other)
        voices.record_difference(db, *pair)
    return pair


def undo_tell_apart(project: ProjectFolder, one: str, other: str) -> tuple[str, str]:
    with project.changing() as db:
        pair = _two_people(db, one, other)
        recorded = [rows for rows, merged in voices.told_apart(db).items() if merged == set(pair)]
        if not recorded:
            raise CuratorError(f"Nobody has said that {pair[0]} and {pair[1]} differ.", "There is nothing to undo.")
        for rows in recorded:
            voices.forget_difference(db, *rows)
    return pair


def _two_people(db: Transaction, one: str, other: str) -> tuple[str, str]:
    first, second = (people.merged_id(db, people.find_person(db, typed)) for typed in (one, other))
    if first == second:
        hint = "If they were merged by mistake, `curator people unmerge` undoes that."
        raise CuratorError(f"`{one}` and `{other}` are one person, {first}.", hint)
    return first, second
