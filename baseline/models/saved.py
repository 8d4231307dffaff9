"""A trained model on disk: one safetensors file of plain arrays, so loading it runs no code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from baseline.cache import Cache, writing
from baseline.errors import BaselineError
from baseline.features.encoder import Encoder
from baseline.models import Job, Weights
from baseline.plan import FEATURES, MODELS, Cell

FORMAT = 2  # its encoder may name an adapter
KEY = "asmr-curator"


class _Header(BaseModel):
    format: int


class _Card(_Header):
    cell: Cell
    languages: tuple[str, ...] = Field(min_length=2)
    encoder: Encoder | None
    weights_sha256: str


class _Scored(BaseModel):
    model_file: str
    dev_uar: float


class _Run(BaseModel):
    manifest_sha256: str
    cells: list[_Scored]


@dataclass(frozen=True)
class Model:
    cell: Cell
    languages: tuple[str, ...]
    encoder: Encoder | None
    weights: Weights


def save_model(path: Path, weights: Weights, job: Job) -> None:
    card = _Card(
        format=FORMAT, cell=job.cell, languages=job.languages, encoder=job.encoder, weights_sha256=_hash_of(weights)
    )
    with writing(path) as scratch:
        # safetensors writes raw memory, so each array is put in row order first.
        scratch.write_bytes(
            save({name: value.copy("C") for name, value in weights.items()}, {KEY: card.model_dump_json()})
        )


def best_model_in(folder: Path) -> Path:
    """Find the cached model with the best development UAR in a run's folder of scores, or in a release's runs."""
    folder = folder.resolve()
    is_run = (folder / "scores.json").is_file()
    cache = Cache.beside(folder.parent.parent if is_run else folder)
    found: dict[Path, float] = {}
    for path in [folder / "scores.json"] if is_run else sorted(folder.glob("scores/[!.]*/scores.json")):
        try:
            run = _Run.model_validate_json(path.read_bytes())
        except ValidationError:
            raise BaselineError(f"{path} is damaged, or newer than this program.", "Run the baseline again.") from None
        found |= {cache.of_release(run.manifest_sha256) / cell.model_file: cell.dev_uar for cell in run.cells}
    if kept := [path for path in found if path.is_file()]:
        return max(kept, key=found.__getitem__)
    hint = "Train one with `curator baseline`. After a run with --cache, name the model's .safetensors file."
    raise BaselineError(f"{cache.folder} holds no model for {folder}.", hint)


def load_model(path: Path) -> Model:
    hint = "Name a release, a folder in its scores/, a .safetensors file that the baseline saved, or whisper-zero-shot."
    if path.is_dir():
        path = best_model_in(path)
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
    if _hash_of(weights) != card.weights_sha256:
        raise BaselineError(f"{path} is damaged: its weights have changed.", "Copy it again, or delete it and retrain.")
    return Model(cell, card.languages, card.encoder, weights)


def _hash_of(weights: Weights) -> str:
    parts = (name.encode() + weights[name].tobytes() for name in sorted(weights))
    return hashlib.sha256(b"".join(parts)).hexdigest()
