"""Read a release from Python. It needs no project, and finds the audio wherever the folder was moved."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from curator.audio import wav
from curator.errors import CuratorError
from curator.release import layout
from curator.release.schema import SPLITS, UtteranceRow
from curator.rules.spans import in_samples


@dataclass(frozen=True)
class Utterance:
    """A stretch of whisper of at most 30 s. A `text` is machine-made, by `model`, and nobody has checked it."""

    id: str
    path: Path  # the WAV that holds it
    start: float  # seconds within that WAV
    end: float
    split: str
    language: str
    person: str
    group: str  # make folds by this
    text: str | None
    machine_made: bool | None
    model: str | None
    confidence: float | None  # from 0 to 1

    def audio(self) -> NDArray[np.float32]:
        """Return its 16 kHz samples, from -1 to 1."""
        if not self.path.is_file():
            hint = "If the release was exported without audio, `curator rebuild` makes it."
            raise CuratorError(f"{self.path} is missing.", hint)
        start, end = in_samples((self.start, self.end))
        samples = wav.read_span(self.path, start, end)
        if len(samples) != end - start:
            raise CuratorError(f"{self.path} ends before utterance {self.id} does.", layout.RESTORE)
        return samples * np.float32(1 / wav.FULL_SCALE)


class Release:
    """A folder that `export` or `rebuild` wrote."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).resolve()
        self.version = layout.read_record(self.path).version

    def __repr__(self) -> str:
        return f"Release({str(self.path)!r})"

    def utterances(self, split: str | None = None) -> list[Utterance]:
        """Return the utterances of `train`, `dev` or `test`, or of all three, in the manifest's order."""
        if split not in (None, *SPLITS):
            raise CuratorError(f"There is no split `{split}`.", f"The splits are {', '.join(SPLITS)}.")
        rows = (row for row in self._rows() if split in (None, row.split))
        return [Utterance(path=self.path / row.path, **row.model_dump(exclude={"path"})) for row in rows]

    def _rows(self) -> Iterator[UtteranceRow]:
        if layout.UTTERANCES in layout.read_record(self.path).tables:
            yield from layout.Lines(self.path / layout.UTTERANCES, UtteranceRow)
        else:
            from curator.release.utterances import from_whisper_spans

            yield from (row for entry in layout.read_manifest(self.path) for row in from_whisper_spans(entry))
