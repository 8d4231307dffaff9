"""What an auditor is given to judge, what they mark on it, and where their work is kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Annotated, Protocol

from pydantic import BaseModel, ConfigDict, Field

from curator.audio.excerpts import Recording
from curator.rules import spans
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Rubric, Verdict, completed, standing
from curator.screening.results import Screening
from curator.settings import Criterion, Settings

MAX_NOTE_LENGTH = 2000
_FIRST_KEY = "rival_languages"  # as the first packets stored `other_languages`


class FrozenModel(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, defer_build=True, validate_by_name=True, serialize_by_alias=True
    )


class Guidelines(FrozenModel):
    """The part of a project's settings that an auditor works to."""

    criteria: dict[str, Criterion] = Field(min_length=1, max_length=9)
    languages: tuple[str, ...] = Field(min_length=1)
    min_seconds: Annotated[float, Field(gt=0, le=1e9)]
    propose_cuts: bool = False  # the first packets had no proposal

    @classmethod
    def of(cls, settings: Settings) -> "Guidelines":
        return cls.model_construct(
            criteria=settings.criteria,
            languages=tuple(settings.languages),
            min_seconds=settings.review.min_seconds,
            propose_cuts=settings.review.propose_cuts,
        )

    @property
    def rubric(self) -> dict[str, int]:
        return {name: criterion.version for name, criterion in self.criteria.items()}


class ClipInfo(FrozenModel):
    """All that an auditor may know of a clip. It has no place for a state or a verdict."""

    id: Annotated[str, Field(pattern=r"^c[0-9a-f]{12}$")]
    sha256: str
    samples: Annotated[int, Field(gt=0, le=1_000_000 * RATE)]
    name: str
    title: str | None = None
    creator: str | None = None
    license: str | None = None
    may_ship: bool = True  # under that licence
    language: str  # as claimed
    # Other claims: the video's own, or a search that found it.
    other_languages: tuple[str, ...] = Field(default=(), validation_alias=_FIRST_KEY, serialization_alias=_FIRST_KEY)


@dataclass(frozen=True)
class ReviewClip:
    info: ClipInfo
    recording: Recording
    screening: Screening | None
    captions: Mapping[Span, str] = field(default_factory=dict)  # of the excerpts, where they were made beforehand


class Marks(FrozenModel):
    """What an auditor has noted of a clip, apart from the decision."""

    language: str
    note: str = ""
    excluded: tuple[Span, ...] = ()
    proposed: tuple[Span, ...] | None = None
    sampled: tuple[Span, ...] = ()
    failed: tuple[str, ...] = ()
    heard: tuple[Span, ...] = ()
    seconds_taken: float = 0
    assisted: bool = False

    @classmethod
    def of(cls, verdict: Verdict) -> "Marks":
        return cls(**{name: value for name in cls.model_fields if (value := getattr(verdict, name)) is not None})

    def proposed_cuts(self, samples: int) -> list[Span]:
        return [] if self.proposed is None else spans.complement(self.proposed, samples)

    def changes(self, samples: int) -> tuple[list[Span], list[Span]]:
        """Return what the auditor themselves cut, and what they restored of the proposed cuts."""
        cuts = self.proposed_cuts(samples)
        return spans.subtract(self.excluded, cuts), spans.subtract(cuts, self.excluded)


class Assignment(Protocol):
    """A project or a packet, as one auditor sees it."""

    auditor: str
    guidelines: Guidelines
    origin: str
    welcome: str  # something to say on the first screen
    plan: list[str]  # the clips to judge, in order
    answers: dict[str, Verdict]  # this auditor's own, by clip

    def waiting(self) -> dict[str, bool]:
        """Map each clip that still needs verdicts to whether it should go first."""

    def open_clip(self, clip_id: str) -> ReviewClip | None: ...

    def titles(self) -> dict[str, tuple[str, str | None]]:
        """Return the name and title of the answered clips that can be opened."""

    def recall(self, info: ClipInfo) -> tuple[Verdict | None, Marks | None]:
        """Return this auditor's standing verdict and their marks."""

    def save(self, info: ClipInfo, verdict: Verdict | None, draft: Marks | None) -> None:
        """Append the verdict and replace the draft. Both are on disk when this returns."""


def recalled(
    history: Sequence[Verdict], draft: Marks | None, audio_sha256: str, rubric: Rubric
) -> tuple[Verdict | None, Marks | None]:
    """Return one auditor's standing verdict on a clip, and their marks.

    When new criteria reopen a verdict its marks remain, or a stretch that was excluded would slip back in.
    """
    for chain in standing(history, audio_sha256, rubric).values():
        return chain[-1], Marks.of(chain[-1])
    said = list(completed(history, audio_sha256))
    return None, draft or (Marks.of(said[-1]) if said else None)


def following(verdict: Verdict, earlier: Verdict | None) -> Verdict:
    """Date a verdict after the one that it replaces, which a computer with a fast clock may have given."""
    if earlier is None or earlier.given_at < verdict.given_at:
        return verdict
    moment = datetime.fromisoformat(earlier.given_at) + timedelta(microseconds=1)
    return replace(verdict, given_at=moment.isoformat(timespec="microseconds"))
