"""The sound that analyses hear. It stays on disk, so memory does not grow with its length."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from curator.audio import wav
from curator.audio.spectrum import Floats
from curator.screening.measure import Measured, measure


@dataclass
class ScreenedRecording:
    samples: int
    read: Callable[[int, int], Floats]  # from one sample up to another, or to the end if that comes first
    language: str | None = None  # the one that the clip is filed under

    @cached_property
    def measured(self) -> Measured:
        """The one pass over all of the sound, which the analyses without a model share."""
        starts = range(0, self.samples, wav.BLOCK_SAMPLES)
        return measure(self.read(start, start + wav.BLOCK_SAMPLES) for start in starts)


def wav_recording(path: Path, language: str | None = None) -> ScreenedRecording:
    def read(start: int, end: int) -> Floats:
        return wav.read_span(path, start, end) * np.float32(1 / wav.FULL_SCALE)

    return ScreenedRecording(wav.sample_count(path), read, language)


@contextmanager
def spooled(blocks: Iterable[Floats]) -> Iterator[ScreenedRecording]:
    """Hold decoded sound in a temporary file, as it is: a WAV would clip what is over full scale."""
    size = np.dtype(np.float32).itemsize
    with tempfile.TemporaryFile() as file:

        def read(start: int, end: int) -> Floats:
            file.seek(start * size)
            return np.frombuffer(file.read(max(0, end - start) * size), np.float32)

        file.writelines(block.astype(np.float32, copy=False).tobytes() for block in blocks)
        yield ScreenedRecording(file.tell() // size, read)
