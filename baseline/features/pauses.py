"""The spectrum of the quietest moments: the room and the microphone, with no language in it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from baseline.cache import digest, source_digest
from baseline.examples import Floats
from baseline.features.extractor import Extractor

FRAME = 1024  # 16 Hz a bin, which parts mains hum from rumble
QUIET_SHARE = 0.05
BAND_EDGES = np.unique(np.geomspace(1, FRAME // 2, 80).astype(int))
NEIGHBOURS = 4


@dataclass(frozen=True)
class PauseSpectra(Extractor):
    @property
    def key(self) -> str:
        return f"pauses-{digest(self, source_digest(__file__))}"

    def compute(self, signal: Floats) -> Floats:
        return np.array([_pause_spectrum(chunk) for chunk in sliding_window_view(signal, self.span)[:: self.hop]])


def _pause_spectrum(chunk: Floats) -> Floats:
    """Return each band's log power, then how far it stands above its neighbours, as a hum does."""
    frames = sliding_window_view(chunk, FRAME)[:: FRAME // 2]
    quiet = frames[np.argsort(frames.var(1), kind="stable")[: max(1, round(QUIET_SHARE * len(frames)))]]
    power = np.mean(np.abs(np.fft.rfft(quiet * np.hanning(FRAME))) ** 2, 0)
    bands = np.log(np.add.reduceat(power, BAND_EDGES)[:-1] / np.diff(BAND_EDGES) + 1e-8)
    around = np.median(sliding_window_view(np.pad(bands, NEIGHBOURS, "reflect"), 2 * NEIGHBOURS + 1), 1)
    return np.concatenate([bands, bands - around]).astype(np.float32)
