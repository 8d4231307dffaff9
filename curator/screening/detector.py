"""Run the network that hears whisper, voiced speech and music. docs/model-card.md describes it."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from curator.audio.spectrum import HOP, STEP, Floats, magnitudes

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WEIGHTS = Path(__file__).with_name("detector.onnx")
WHISPER, VOICED, MUSIC = range(3)  # the columns of the probabilities
FINE_BINS = 640  # up to 4 kHz
CONTEXT_STEPS = 40  # as far as the network looks to either side
BATCH_STEPS = 512
_FRAMES = STEP // HOP


def fine_spectrogram(samples: Floats) -> Floats:
    """Return a row for each step, in bins narrow enough to show a held note under speech."""
    return magnitudes(samples.reshape(-1, STEP), FINE_BINS)


@cache
def _session() -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # recordings run side by side instead
    options.enable_mem_pattern = False  # it would keep a plan for every length
    return onnxruntime.InferenceSession(WEIGHTS.read_bytes(), options, providers=["CPUExecutionProvider"])


class Detector:
    """Takes a recording piece by piece, and holds no more of it than one batch."""

    def __init__(self) -> None:
        self._coarse: list[Floats] = []
        self._fine: list[Floats] = []
        self._decided = 0  # how many of the steps held are there only as context
        self._probabilities = [np.empty((0, 3), np.float32)]

    def add(self, samples: Floats, spectrum: Floats) -> None:
        if sum(map(len, self._fine)) >= BATCH_STEPS:
            self._decide(leave=CONTEXT_STEPS)
        self._coarse.append(spectrum)
        self._fine.append(fine_spectrogram(samples))

    def finish(self) -> Floats:
        """Return a row of probabilities for each step."""
        if self._fine:
            self._decide(leave=0)
        return np.concatenate(self._probabilities)

    def _decide(self, leave: int) -> None:
        coarse, fine = np.concatenate(self._coarse), np.concatenate(self._fine)
        steps = len(fine)
        if (missing := CONTEXT_STEPS - steps) > 0:
            coarse, fine = np.pad(coarse, ((0, missing * _FRAMES), (0, 0))), np.pad(fine, ((0, missing), (0, 0)))
        probabilities = _session().run(None, {"coarse": coarse[None], "fine": fine[None]})[0][0]
        self._probabilities.append(probabilities[self._decided : steps - leave].copy())
        self._coarse, self._fine = [coarse[-2 * CONTEXT_STEPS * _FRAMES :]], [fine[-2 * CONTEXT_STEPS :]]
        self._decided = CONTEXT_STEPS
