"""Where a recording has whisper, voiced speech and music, and where its speech pauses."""

from typing import TYPE_CHECKING

from curator.rules.spans import Range
from curator.screening.analysis import Analysis, Result, Results
from curator.screening.results import LabelledSpan

if TYPE_CHECKING:
    from curator.screening.recording import ScreenedRecording

VERSION = 5  # raise it with any change to the detector's weights, the timeline, the music flag or the pauses


class Timeline(Result):
    seconds: float
    spans: tuple[LabelledSpan, ...] = ()
    pauses: tuple[Range, ...] = ()


def _run(recording: "ScreenedRecording", _earlier: Results, _model: None) -> Timeline:
    found = recording.measured
    music = tuple(flag for flag in found.flags if flag.kind == "music")
    return Timeline(seconds=found.seconds, spans=found.spans, pauses=found.pauses, flags=music, doubts=found.doubts)


ANALYSIS = Analysis("whisper", VERSION, Timeline, _run)
