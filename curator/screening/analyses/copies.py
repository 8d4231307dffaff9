"""A recording's fingerprint, by which it is linked to its copies."""

from typing import TYPE_CHECKING

from pydantic import Field

from curator.screening.analysis import Analysis, Result, Results

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.rules.records import Clip
    from curator.screening.recording import Recording

VERSION = 1  # raise it with any change to the fingerprint or to the rules that link copies


class Fingerprinted(Result):
    fingerprint: bytes = Field(default=b"", exclude=True)  # stored in the index alone


def _run(recording: "Recording", _earlier: Results, _model: None) -> Fingerprinted:
    return Fingerprinted(fingerprint=recording.measured.fingerprint)


def _index(project: "ProjectFolder", clip: "Clip", results: Results) -> None:
    from curator.screening.copies import Screened, link

    link(project, Screened(clip.id, results["whisper"], results["copies"].fingerprint), clip.sha256)


ANALYSIS = Analysis("copies", VERSION, Fingerprinted, _run, needs=("whisper",), index=_index)
