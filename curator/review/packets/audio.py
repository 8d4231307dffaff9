"""A packet's sound: MP3 in which the place of any moment in the file is plain arithmetic.

A browser may seek an MP3 by its table of contents, which is coarse, and else goes by its bit rate. So the rate is
constant, there is no header, and no frame borrows bits from the one before. The encoder's delay is removed here,
because players differ on whether to skip it.
"""

import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO

import numpy as np

from curator.audio.excerpts import CEILING_DBFS, Recording, pieces
from curator.audio.tools import require_ffmpeg
from curator.audio.wav import FULL_SCALE, Pcm
from curator.errors import CuratorError
from curator.rules.spans import RATE

ReadBytes = Callable[[int, int], bytes]  # from one offset to another

BITS_PER_SECOND = 48_000  # 21.6 MB an hour
FRAME_SAMPLES = 576  # of MPEG-2 layer III
FRAME_BYTES = FRAME_SAMPLES * BITS_PER_SECOND // (8 * RATE)
DELAY_SAMPLES = 1105  # LAME's 576 and a decoder's 529
LEAD_FRAMES = 2  # they hold that delay, and are also what a decoder needs to settle
HEADROOM_DB = 6  # a page can turn sound down but not up, so it is stored this much too loud
LEVEL_SAMPLES = RATE // 20  # for each bar of the waveform

_ENCODER = (
    f"ffmpeg -v error -f s16le -ar {RATE} -ac 1 -i pipe: -af volume={HEADROOM_DB}dB -c:a libmp3lame "
    f"-b:a {BITS_PER_SECOND} -compression_level 7 -cutoff {RATE // 2} -reservoir 0 "
    "-write_xing 0 -id3v2_version 0 -f mp3 pipe:"
)


def compress(recording: Recording) -> tuple[IO[bytes], bytes]:
    """Return the recording at the review's comfortable level as MP3, and its waveform, a byte a bar.

    The MP3 is the rest of a file with no name, so that a killed command leaves no audio behind.
    """
    require_ffmpeg()
    mp3, waveform = tempfile.TemporaryFile(), bytearray()  # noqa: SIM115
    with tempfile.TemporaryFile() as log:
        encoder = subprocess.Popen(_ENCODER.split(), stdin=subprocess.PIPE, stdout=mp3, stderr=log)
        assert encoder.stdin
        with suppress(BrokenPipeError), encoder:
            encoder.stdin.write(bytes(2 * (LEAD_FRAMES * FRAME_SAMPLES - DELAY_SAMPLES)))
            for piece in pieces(recording, [(0, recording.samples)]):
                encoder.stdin.write(piece.sound)
                waveform += _bars(np.frombuffer(piece.sound, np.int16))
        if encoder.wait():
            log.seek(0)
            cause = log.read(300).decode(errors="replace").strip()
            hint = "Check that the disk is not full, and that `ffmpeg -encoders` lists libmp3lame."
            raise CuratorError(f"ffmpeg could not write MP3 ({cause}).", hint)
    mp3.seek(LEAD_FRAMES * FRAME_BYTES)
    return mp3, bytes(waveform)


def _bars(sound: Pcm) -> bytes:
    """The square root keeps a whisper visible beside a tap."""
    peaks = np.maximum.reduceat(np.abs(sound.astype(np.float32)), np.arange(0, len(sound), LEVEL_SAMPLES))
    shares = np.minimum(peaks / (FULL_SCALE * 10 ** (CEILING_DBFS / 20)), 1)
    return (255 * np.sqrt(shares)).astype(np.uint8).tobytes()


def mp3_size(samples: int) -> int:
    """Return how many bytes it takes to hold this many samples."""
    return -(-samples // FRAME_SAMPLES) * FRAME_BYTES


def mp3_samples(read: ReadBytes, start: int, end: int) -> Pcm:
    """Decode just the frames that hold these samples."""
    import miniaudio

    first = max(start // FRAME_SAMPLES - LEAD_FRAMES, 0)
    try:
        decoded = np.frombuffer(miniaudio.mp3_read_s16(read(first * FRAME_BYTES, mp3_size(end))).samples, np.int16)
    except miniaudio.DecodeError:
        decoded = np.zeros(0, np.int16)
    samples = decoded[start - first * FRAME_SAMPLES :][: end - start]
    if len(samples) < end - start:
        raise CuratorError("This clip's sound is damaged.", "Skip it, and ask for the packet again.")
    return samples
