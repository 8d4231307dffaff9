"""The paper's chunk rule: cut each WAV on its own, overlap by half and drop the tail."""

from baseline.errors import BaselineError

RATE = 16_000
PAPER_SECONDS = (0.5, 1.0, 2.0)
MIN_SECONDS = 0.2  # the CNN's two stages need 16 frames
MAX_SECONDS = 30.0  # all that a Whisper encoder can hear


def chunk_length(seconds: float) -> int:
    """Return the samples in a chunk: an even number, so that the hop is exactly half."""
    if not MIN_SECONDS <= seconds <= MAX_SECONDS:
        hint = "Longer stretches, up to whole recordings, are scored from their chunks."
        raise BaselineError(f"A chunk lasts from {MIN_SECONDS} to {MAX_SECONDS:g} seconds, not {seconds:g}.", hint)
    return 2 * round(seconds * RATE / 2)


def window_count(samples: int, length: int, hop: int) -> int:
    return max(0, (samples - length) // hop + 1)


def chunk_count(samples: int, length: int) -> int:
    """Count the chunks of `length` samples in a WAV."""
    return window_count(samples, length, length // 2)
