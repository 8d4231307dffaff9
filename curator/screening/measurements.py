"""What screening found in one recording. All times are seconds from its start."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

DETECTOR_VERSION = 1  # raise it with any change to the weights, the rules or the fingerprint: clips are screened again

Label = Literal["whisper", "voiced", "music", "other"]
FlagKind = Literal["music", "noise", "clipping", "narrow_bandwidth", "loop"]
Seconds = Annotated[float, Field(ge=0, le=1_000_000, allow_inf_nan=False)]

FLAG_MEANINGS: dict[FlagKind, str] = {
    "music": "music",
    "noise": "loud steady noise",
    "clipping": "clipping",
    "narrow_bandwidth": "narrow bandwidth",
    "loop": "repeats earlier sound",
}


class _Stretch(BaseModel):
    model_config = ConfigDict(frozen=True)

    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.start >= self.end:
            raise ValueError("a stretch must end after it starts")
        return self


class LabelledSpan(_Stretch):
    """A piece of the timeline. Speech wins over whatever lies under it, and silence is `other`."""

    label: Label


class Flag(_Stretch):
    """One stretch that may have a fault. A recording can have several of a kind."""

    kind: FlagKind
    listen_at: Seconds  # the middle of the few seconds in which the fault is plainest
    strength: Annotated[float, Field(ge=0, le=1)]  # ranks suspicion; it is not a probability

    @model_validator(mode="after")
    def _points_inside(self) -> Self:
        if not self.start <= self.listen_at <= self.end:
            raise ValueError("the time to listen at must lie inside its flag")
        return self


class Measurements(BaseModel):
    model_config = ConfigDict(frozen=True)

    seconds: Seconds
    whisper_seconds: Seconds
    flags: tuple[Flag, ...] = ()  # strongest first
    spans: tuple[LabelledSpan, ...] = ()  # in order of time
    detector: Annotated[int, Field(ge=1, le=1_000_000)] = DETECTOR_VERSION

    @model_validator(mode="after")
    def _fits_the_recording(self) -> Self:
        if max([self.whisper_seconds, *(stretch.end for stretch in (*self.spans, *self.flags))]) > self.seconds:
            raise ValueError("a measurement runs past the end of the recording")
        if any(earlier.end > later.start for earlier, later in pairwise(self.spans)):
            raise ValueError("the spans overlap or are out of order")
        return self

    def seconds_of(self, label: Label) -> float:
        return sum(span.end - span.start for span in self.spans if span.label == label)
