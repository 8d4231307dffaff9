"""A recording's fingerprint, by which it is linked to its copies."""

from typing import TYPE_CHECKING

from pydantic import Field

from curator.screening.analysis import Analysis, Result, Results

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.rules.records import Clip
    from curator.screening.recording import ScreenedRecording

VERSION = 2  # raise it with any change to the fingerprint or to the rules that link copies


class Fingerprinted(Result):
    fingerprints: tuple[bytes, ...] = Field(default=(), exclude=True)  # at each pitch; the index keeps the first


def _run(recording: "ScreenedRecording", _earlier: Results, _model: None) -> Fingerprinted:
    return Fingerprinted(fingerprints=tuple(map(bytes, recording.measured.fingerprints)))


def _index(project: "ProjectFolder", clip: "Clip", results: Results) -> None:
    from curator.screening.linking import link

    link(project, clip, results["whisper"], results["copies"].fingerprints)


ANALYSIS = Analysis("copies", VERSION, Fingerprinted, _run, needs=("whisper",), index=_index)
