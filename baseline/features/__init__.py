"""Audio as rows of numbers: openSMILE's frames, a Whisper encoder's summaries, and the sound of the pauses."""

from baseline.features.encoder import Encoder, EncoderSummaries
from baseline.features.extractor import FeatureSet
from baseline.features.pauses import PauseSpectra
from baseline.features.smile import SMILE_SETS
from baseline.plan import Cell


def feature_set(cell: Cell, encoder: Encoder | None, device: str, lanes: int) -> FeatureSet:
    if cell.features == "whisper":
        assert encoder is not None
        return FeatureSet(EncoderSummaries(cell.length, cell.length // 2, encoder=encoder, device=device, lanes=lanes))
    if cell.features == "pauses":
        return FeatureSet(PauseSpectra(cell.length, cell.length // 2))
    return SMILE_SETS[cell.features]
