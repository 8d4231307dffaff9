"""A trained model on disk: one safetensors file of plain arrays, so loading it runs no code."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from baseline.cache import writing
from baseline.errors import BaselineError
from baseline.features.encoder import Encoder
from baseline.models import Job, Weights
from baseline.plan import FEATURES, MODELS, Cell

FORMAT = 1
KEY = "asmr-curator"


class _Header(BaseModel):
    format: int


class _Card(_Header):
    cell: Cell
    languages: tuple[str, ...] = Field(min_length=2)
    encoder: Encoder | None


@dataclass(frozen=True)
class Model:
    cell: Cell
    languages: tuple[str, ...]
    encoder: Encoder | None
    weights: Weights


def save_model(path: Path, weights: Weights, job: Job) -> None:
    card = _Card(format=FORMAT, cell=job.cell, languages=job.languages, encoder=job.encoder)
    with writing(path) as scratch:
        # safetensors writes raw memory, so each array is put in row order first.
        save_file({name: value.copy("C") for name, value in weights.items()}, scratch, {KEY: card.model_dump_json()})


def load_model(path: Path) -> Model:
    hint = "Name the .safetensors file that `curator baseline` prints when it ends, or `whisper-zero-shot`."
    foreign = BaselineError(f"{path} is not a model that the baseline saved.", hint)
    if not path.is_file():
        raise BaselineError(f"There is no model file at {path}.", hint)
    try:
        with safe_open(path, "numpy") as saved:
            text = (saved.metadata() or {}).get(KEY, "")
            if (found := _Header.model_validate_json(text).format) > FORMAT:
                raise BaselineError(f"{path} has format {found}, newer than {FORMAT}.", "Upgrade asmr-curator.")
            card = _Card.model_validate_json(text)
            weights = {name: saved.get_tensor(name) for name in saved.keys()}  # noqa: SIM118
    except (SafetensorError, ValidationError):
        raise foreign from None
    cell, known = card.cell, ("whisper",) if card.encoder else FEATURES
    if cell.model not in MODELS or cell.features not in known:
        raise foreign
    return Model(cell, card.languages, card.encoder, weights)
