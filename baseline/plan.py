"""What a run is asked to do: its settings, and the cells of the table that they spell out."""

from dataclasses import dataclass
from itertools import product

from baseline.chunks import PAPER_SECONDS, chunk_length

NETWORKS = ("cnn", "lstm", "bilstm")
ENCODER_MODELS = ("whisper", "whisper-zero-shot")
MODELS = (*NETWORKS, "ivector", *ENCODER_MODELS)
FEATURES = ("logmel", "mfcc", "compare", "egemaps")
DEFAULT_ENCODER = "openai/whisper-small"


@dataclass(frozen=True)
class Cell:
    model: str
    features: str
    seconds: float

    @property
    def length(self) -> int:
        return chunk_length(self.seconds)

    @property
    def name(self) -> str:
        features = "" if self.model in ENCODER_MODELS else f"-{self.features}"
        return f"{self.model}{features}-{self.seconds:g}s"


@dataclass(frozen=True)
class Settings:
    """Everything that decides a score. The defaults are the paper's table."""

    models: tuple[str, ...] = ("cnn", "lstm")
    features: tuple[str, ...] = ("logmel", "mfcc")
    seconds: tuple[float, ...] = PAPER_SECONDS
    epochs: int = 30
    seed: int = 0
    seeds: int = 1
    folds: int | None = None
    whisper_only: bool = False
    controls: bool = False
    encoder: str = DEFAULT_ENCODER
    adapter: bool = True
    device: str = "auto"

    @property
    def cells(self) -> list[Cell]:
        cells = (
            Cell(model, "whisper" if model in ENCODER_MODELS else features, float(seconds))
            for model, features, seconds in product(self.models, self.features, self.seconds)
        )
        return list(dict.fromkeys(cells))

    def seeds_of(self, cell: Cell) -> range:
        """Models that draw no random numbers run once."""
        return range(self.seed, self.seed + (self.seeds if cell.model in (*NETWORKS, "ivector") else 1))
