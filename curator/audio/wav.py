"""Read and write the project's one audio format: 16 kHz mono 16-bit WAV with no tags."""

import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from curator.audio.store import RESTORE_HINT
from curator.errors import CuratorError
from curator.rules.spans import RATE

Pcm = NDArray[np.int16]

FULL_SCALE = 32_768
BLOCK_SAMPLES = 30 * RATE


@contextmanager
def _opened(path: Path) -> Iterator[wave.Wave_read]:
    try:
        with wave.open(str(path)) as reader:
            if (reader.getnchannels(), reader.getsampwidth(), reader.getframerate()) != (1, 2, RATE):
                raise CuratorError(f"{path} is not 16 kHz mono 16-bit WAV.", RESTORE_HINT)
            yield reader
    except FileNotFoundError:
        raise CuratorError(f"{path} is missing.", RESTORE_HINT) from None
    except (wave.Error, EOFError) as error:
        raise CuratorError(f"{path} is damaged ({str(error) or 'it ends early'}).", RESTORE_HINT) from None


def sample_count(path: Path) -> int:
    with _opened(path) as reader:
        return reader.getnframes()


def read_blocks(path: Path, start: int = 0, end: int | None = None, size: int = BLOCK_SAMPLES) -> Iterator[Pcm]:
    """Yield the samples from `start` to `end`, or to the file's end if that comes first."""
    with _opened(path) as reader:
        end = reader.getnframes() if end is None else min(end, reader.getnframes())
        reader.setpos(min(start, end))
        for position in range(start, end, size):
            wanted = min(size, end - position)
            frames = reader.readframes(wanted)
            if len(frames) < 2 * wanted:
                raise EOFError
            yield np.frombuffer(frames, np.int16)


def read_span(path: Path, start: int, end: int) -> Pcm:
    return np.concatenate([np.empty(0, np.int16), *read_blocks(path, start, end)])


def write_blocks(path: Path, blocks: Iterable[Pcm]) -> int:
    """Write the blocks as one WAV and return its length in samples."""
    with path.open("wb") as stream:
        return write_stream(stream, blocks)


def write_stream(stream: BinaryIO, blocks: Iterable[Pcm]) -> int:
    with wave.open(stream, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        for block in blocks:
            writer.writeframesraw(block.tobytes())
        return writer.getnframes()
