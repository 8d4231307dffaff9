"""What screening found in one recording, and what it proposes to keep. All times are seconds from its start."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from curator.rules.spans import Span, in_samples

Label = Literal["whisper", "voiced", "music", "other"]
FlagKind = Literal[
    "music", "noise", "clipping", "narrow_bandwidth", "loop", "second_voice", "other_language", "misfiled"
]
CutReason = Literal["second_voice", "other_language", "music", "voiced", "no_speech"]  # the gravest first
Seconds = Annotated[float, Field(ge=0, le=1_000_000, allow_inf_nan=False)]
Strength = Annotated[float, Field(ge=0, le=1)]  # ranks suspicion; it is not a probability
Code = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,30}$")]

FLAG_MEANINGS: dict[FlagKind, str] = {
    "music": "music",
    "noise": "loud steady noise",
    "clipping": "clipping",
    "narrow_bandwidth": "narrow bandwidth",
    "loop": "repeats earlier sound",
    "second_voice": "a second voice",
    "other_language": "another language",
    "misfiled": "filed under another language",
}
CUT_MEANINGS: dict[CutReason, str] = {
    "second_voice": "a second voice",
    "other_language": "another language",
    "music": "music",
    "voiced": "voiced speech",
    "no_speech": "no speech",
}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Stretch(Frozen):
    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.start >= self.end:
            raise ValueError("a stretch must end after it starts")
        return self

    @property
    def span(self) -> Span:
        """The same stretch in samples."""
        return in_samples((self.start, self.end))


class LabelledSpan(Stretch):
    """A piece of the timeline. Speech wins over whatever lies under it, and silence is `other`."""

    label: Label


class Flag(Stretch):
    """One stretch that may have a fault. A recording can have several of a kind."""

    kind: FlagKind
    listen_at: Seconds  # the middle of the few seconds in which the fault is plainest
    strength: Strength

    @model_validator(mode="after")
    def _points_inside(self) -> Self:
        if not self.start <= self.listen_at <= self.end:
            raise ValueError("the time to listen at must lie inside its flag")
        return self


class Cut(Stretch):
    """A stretch that the proposal leaves out."""

    reason: CutReason


class Doubt(Stretch):
    """A stretch that is kept, though it came near to being cut for this reason."""

    reason: CutReason
    strength: Strength


class Proposal(Frozen):
    """The stretches to keep and to cut. Together they cover the recording."""

    keep: tuple[tuple[Seconds, Seconds], ...]  # in order of time
    cuts: tuple[Cut, ...] = ()  # in order of time
    doubts: tuple[Doubt, ...] = ()  # the least certain kept places, strongest first
    proposal_checks: tuple[Code, ...] = ()  # the analyses that it rests on; none if nothing was proposed

    @property
    def has_proposal(self) -> bool:
        return bool(self.proposal_checks)

    @property
    def kept_spans(self) -> list[Span]:
        """`keep` in samples."""
        return [in_samples(kept) for kept in self.keep]

    @property
    def kept_seconds(self) -> float:
        return sum(end - start for start, end in self.keep)


class Screening(Proposal):
    seconds: Seconds
    whisper_seconds: Seconds
    heard_language: Code | None = None
    flags: tuple[Flag, ...] = ()  # strongest first
    spans: tuple[LabelledSpan, ...] = ()  # in order of time
    pauses: tuple[tuple[Seconds, Seconds], ...] = ()  # where speech can be cut, in order of time
    detector: Annotated[int, Field(ge=1, le=1_000_000)] = 1  # the version of the whisper analysis
    checks: tuple[Code, ...] = ("whisper", "quality", "copies")  # the analyses that ran; the first format had these

    @model_validator(mode="before")
    @classmethod
    def _keep_all_by_default(cls, given: Any) -> Any:
        """The first format has no proposal."""
        if isinstance(given, dict) and "keep" not in given:
            return given | {"keep": [(0, given["seconds"])] if given.get("seconds") else []}
        return given

    @model_validator(mode="after")
    def _fits_the_recording(self) -> Self:
        spans, cuts = ([(each.start, each.end) for each in stretches] for stretches in (self.spans, self.cuts))
        ends = [self.whisper_seconds, *(each.end for each in (*self.flags, *self.doubts))]
        for ranges in (spans, cuts, self.keep, self.pauses):
            edges = [edge for each in ranges for edge in each]
            if edges != sorted(edges):
                raise ValueError("the stretches overlap or are out of order")
            ends += edges[-1:]
        if max(ends) > self.seconds:
            raise ValueError("a measurement runs past the end of the recording")
        if any(earlier[1] > later[0] for earlier, later in pairwise(sorted([*self.keep, *cuts]))):
            raise ValueError("a stretch is both kept and cut")
        return self

    def seconds_of(self, label: Label) -> float:
        return sum(span.end - span.start for span in self.spans if span.label == label)

    def with_proposal(self, proposal: Proposal) -> Self:
        return self.model_copy(update={name: getattr(proposal, name) for name in Proposal.model_fields})

    def whole(self) -> Self:
        """Return it with no proposal: all is kept."""
        return self.with_proposal(Proposal(keep=((0, self.seconds),) if self.seconds else ()))
