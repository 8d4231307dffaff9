"""Whisper's input: a log-mel spectrogram, as in Radford et al. (2022), section 2.2."""

from functools import cache

import numpy as np

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE

FRAME, HOP = 400, 160


def log_mel(samples: Floats, bands: int) -> Floats:
    """Return `bands` rows with a column for every 10 ms."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, FRAME // 2, "reflect"), FRAME)[::HOP][:-1]
    spectrum = np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1].astype(np.float32))
    logs = np.log10(np.maximum(_filters(bands) @ (spectrum.real**2 + spectrum.imag**2).T, 1e-10))
    return (np.maximum(logs, logs.max() - 8) + 4) / 4


@cache
def _filters(bands: int) -> Floats:
    """Return triangles of equal area on Slaney's mel scale, which is linear to 1 kHz (15 mel) and then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(FRAME, 1 / RATE)
    corners = (edges[band : band + 3] for band in range(bands))
    return np.array([np.interp(hertz, at, (0, 2 / (at[2] - at[0]), 0)) for at in corners], np.float32)
