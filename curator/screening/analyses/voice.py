"""Whether a second person whispers in a recording, and the print by which its main voice is compared with others."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from curator.errors import CuratorError
from curator.files import sha256_of
from curator.models.hub import HubModel, download_model, local_model
from curator.reporting import SILENT, Reporter
from curator.screening.analysis import Analysis, Result, Results

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.rules.records import Clip
    from curator.screening.recording import ScreenedRecording

VERSION = 2  # raise it with any change to the passages, the projection or the rules for a second voice
MODEL_VARIABLE = "CURATOR_VOICE_MODEL"
# 3D-Speaker's CAM++ (Apache-2.0), as exported for sherpa-onnx.
FILE = "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx"
PUBLISHED = HubModel("csukuangfj/speaker-embedding-models", "0743f301363dec56491a490f6d6cbc9d67f9a3bf", (FILE,))
SHA256 = "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2"


class Voices(Result):
    # The print is stored in a table of its own, and nowhere else.
    vector: bytes = Field(default=b"", exclude=True)
    seconds: float = 0  # of the main voice's speech
    typical_at: float = 0


def find_model(reporter: Reporter) -> Path:
    if named := os.environ.get(MODEL_VARIABLE):
        return _checked(local_model(named))
    remedy = f"Run `curator screen` when you are online, or set {MODEL_VARIABLE} to a copy of its {FILE}."
    path = download_model(PUBLISHED, remedy, reporter.note) / FILE
    if sha256_of(path) != SHA256:
        raise CuratorError(f"{path.resolve()} is damaged.", "Delete it, and run this again.")
    return path


def _checked(path: Path) -> Path:
    """Another model would give vectors that the thresholds don't fit, and that can't be compared with stored ones."""
    from curator.screening.speaker_model import is_campplus

    if not path.is_file() or (sha256_of(path) != SHA256 and not is_campplus(path)):
        hint = f"Name a copy of {FILE} from {PUBLISHED.repository} on Hugging Face."
        raise CuratorError(f"{MODEL_VARIABLE} names {path}, which is not the CAM++ speaker model.", hint)
    return path


def _run(recording: "ScreenedRecording", earlier: Results, model: Path) -> Voices:
    from curator.screening.passages import passages
    from curator.screening.second_voice import Listener, hear_voices

    if not model.exists():  # a cluster's worker has a cache of its own
        model = find_model(SILENT)
    return hear_voices(Listener(recording, passages(earlier["whisper"]), model))


def _index(project: "ProjectFolder", clip: "Clip", results: Results) -> None:
    from curator.catalog import screenings, voices

    found: Voices = results["voice"]
    with project.writing() as db:
        if screenings.has_audio(db, clip.id, clip.sha256):
            voice = voices.VoicePrint(found.seconds, found.typical_at, found.vector)
            voices.save_print(db, clip, voice if found.vector else None)


ANALYSIS = Analysis("voice", VERSION, Voices, _run, needs=("whisper",), model=find_model, index=_index)
