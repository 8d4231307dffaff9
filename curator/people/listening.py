"""Settle by ear the pairs of people who sound alike: one person, or two."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from curator.audio.excerpts import Recording
from curator.catalog import Transaction, clips, people
from curator.catalog.voices import PrintedClip
from curator.errors import CuratorError
from curator.people.changes import merge_people, unmerge_person
from curator.project import ProjectFolder
from curator.rules.records import Clip
from curator.rules.spans import Span
from curator.screening.similar import SimilarPair, similar_pairs, tell_apart, undo_tell_apart, voice_sample

LONG_SAMPLE_SECONDS = 60


@dataclass(frozen=True)
class Voice:
    person: str
    name: str
    clip: Clip
    recording: Recording
    sample: list[Span]
    long_sample: list[Span]


@dataclass(frozen=True)
class Settled:
    same: bool
    splits: tuple[str, ...] = ()  # those that releases have a merged person in; more than one is a leak


class VoicePairSession:
    """Each decision is saved when its method returns. The pairs are then found afresh, since a merge changes them."""

    def __init__(self, project: ProjectFolder) -> None:
        self.project = project
        self.open: tuple[Voice, Voice] | None = None
        self.left = 0
        self.skipped: set[tuple[str, str]] = set()
        self._undos: list[tuple[tuple[str, str], Callable[[], object]]] = []
        self._advance()

    @property
    def settled(self) -> int:
        return len(self._undos)

    def decide(self, same: bool) -> Settled:
        first, second = pair = self._people
        if same:
            merged = merge_people(self.project, first, [second])
            settled = Settled(True, tuple(merged.splits))
            if merged.changed:
                self._undos.append((pair, partial(unmerge_person, self.project, second)))
        else:
            tell_apart(self.project, first, second)
            settled = Settled(False)
            self._undos.append((pair, partial(undo_tell_apart, self.project, first, second)))
        self._advance()
        return settled

    def skip(self) -> None:
        """Pass over the open pair or, with none open, go back to those that were passed over."""
        self.skipped = self.skipped | {self._people} if self.open else set()
        self._advance()

    def undo(self) -> None:
        if not self._undos:
            raise CuratorError("There is nothing to undo in this session.")
        pair, undo = self._undos[-1]
        undo()
        self._undos.pop()
        self._advance(pair)

    @property
    def _people(self) -> tuple[str, str]:
        assert self.open
        return self.open[0].person, self.open[1].person

    def _advance(self, first: tuple[str, str] | None = None) -> None:
        with self.project.reading() as db:
            pairs = similar_pairs(db)
            ahead = sorted(
                (pair for pair in pairs if pair.people not in self.skipped), key=lambda pair: pair.people != first
            )
            self.left, self.open = len(pairs), self._voices(db, ahead[0]) if ahead else None

    def _voices(self, db: Transaction, pair: SimilarPair) -> tuple[Voice, Voice]:
        names = {person.id: person.name for person in people.read_people(db)}

        def voice(person: str, printed: PrintedClip) -> Voice:
            clip = clips.get_clip(db, printed.id)
            recording = Recording(self.project.store.path(clip.id), clip.samples)
            samples = voice_sample(db, printed), voice_sample(db, printed, LONG_SAMPLE_SECONDS)
            return Voice(person, names[person] or person, clip, recording, *samples)

        return voice(pair.people[0], pair.clips[0]), voice(pair.people[1], pair.clips[1])
