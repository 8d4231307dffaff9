"""Faults of the sound itself: noise, clipping, a narrow bandwidth and loops."""

from typing import TYPE_CHECKING

from curator.screening.analysis import Analysis, Result, Results

if TYPE_CHECKING:
    from curator.screening.recording import ScreenedRecording

VERSION = 1  # raise it with any change to these flags' rules


def _run(recording: "ScreenedRecording", _earlier: Results, _model: None) -> Result:
    return Result(flags=tuple(flag for flag in recording.measured.flags if flag.kind != "music"))


ANALYSIS = Analysis("quality", VERSION, Result, _run, needs=("whisper",))
