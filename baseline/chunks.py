"""The paper's chunk rule: cut each WAV on its own, overlap by half and drop the tail."""

RATE = 16_000
PAPER_SECONDS = (0.5, 1.0, 2.0)


def chunk_length(seconds: float) -> int:
    """Return the samples in a chunk: an even number, so that the hop is exactly half."""
    return 2 * round(seconds * RATE / 2)


def window_count(samples: int, length: int, hop: int) -> int:
    return max(0, (samples - length) // hop + 1)


def chunk_count(samples: int, length: int) -> int:
    """Count the chunks of `length` samples in a WAV."""
    return window_count(samples, length, length // 2)
