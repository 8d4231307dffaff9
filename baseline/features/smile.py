"""openSMILE's frames: the paper's logMel and MFCC in one pass, and the ComParE and eGeMAPS descriptors."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from baseline.cache import digest
from baseline.chunks import RATE
from baseline.examples import Floats
from baseline.features.extractor import Extractor, FeatureSet
from baseline.release import Pcm

CONFIGS = Path(__file__).parent.parent / "smile"
FRAME, HOP = 400, 160
CALL_FRAMES = 2_000
LOGMEL_VALUES = 78
DELTA_CONTEXT = 4  # two regressions of two frames each
PITCH_CONTEXT = 200  # the standard sets smooth pitch over many frames


@dataclass(frozen=True)
class SmileFrames(Extractor):
    config: str = "paper"

    @cached_property
    def key(self) -> str:
        configs = [path.read_text("utf-8") for path in sorted(CONFIGS.glob("*.conf"))]
        return f"{self.config}-{digest(self, version('opensmile'), configs)}"

    def extract(self, pcm: Pcm, piece: range) -> Floats:
        """Feed openSMILE a little at a time: it sizes each of its buffers to the input, and clearing them is slow."""
        step = max(CALL_FRAMES, 50 * self.context)
        parts = (piece[first : first + step] for first in range(0, len(piece), step))
        return np.concatenate([Extractor.extract(self, pcm, part) for part in parts])

    def compute(self, signal: Floats) -> Floats:
        frames = _smile(self.config)(signal, RATE)[0].T
        # The standard sets use 60 ms windows, and so end a few frames early.
        return np.pad(np.nan_to_num(frames), ((0, max(0, self.row_count(len(signal)) - len(frames))), (0, 0)), "edge")


@cache
def _smile(config: str) -> Any:
    import opensmile

    if config == "paper":
        return opensmile.Smile(str(CONFIGS / "paper.conf"), "both")
    return opensmile.Smile(opensmile.FeatureSet[config], opensmile.FeatureLevel.LowLevelDescriptors)


_PAPER = SmileFrames(FRAME, HOP, DELTA_CONTEXT)

SMILE_SETS = {
    "logmel": FeatureSet(_PAPER, (0, LOGMEL_VALUES)),
    "mfcc": FeatureSet(_PAPER, (LOGMEL_VALUES, None)),
    # These mix ratios with variances in the millions.
    "compare": FeatureSet(SmileFrames(FRAME, HOP, PITCH_CONTEXT, "ComParE_2016"), compressed=True),
    "egemaps": FeatureSet(SmileFrames(FRAME, HOP, PITCH_CONTEXT, "eGeMAPSv02"), compressed=True),
}
