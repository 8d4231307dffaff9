"""Name a pretrained Whisper model exactly, and describe the row that it gives each chunk."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from pydantic import Field

from baseline.cache import digest, source_digest
from baseline.chunks import MAX_SECONDS
from baseline.errors import BaselineError
from baseline.examples import Floats
from baseline.features.extractor import Extractor

SETTINGS = ["config.json", "generation_config.json"]
WEIGHTS = ["model.safetensors", "model-?????-of-?????.safetensors"]
INDEX = "model.safetensors.index.json"
# ISO codes that Whisper spells otherwise. All but its newest models file Cantonese under Chinese.
WHISPER_CODES = {"jv": "jw", "nb": "no", "fil": "tl", "cmn": "zh", "yue": "zh"}
# By the hash of the weights that each was trained on. Saved models name their adapter, so a file never changes.
ADAPTERS = {"b557ffa8f91eee9734860000089ac7d2372e9da87cd3403eaf9dbade60f924ae": "whisper-small-1"}
ADAPTER_FOLDER = Path(__file__).with_name("adapters")
# Whisper is used to silence after the speech. Up to whisper-small a little does as well as a lot, but
# whisper-large-v3-turbo then calls nearly everything English.
SHORT_SILENCE_SECONDS, LONG_SILENCE_SECONDS, SMALL_LAYERS = 0.4, 4.0, 12
STRETCHES = (1.0, 0.75)  # a chunk is heard as it is and hurried: the two make different mistakes
ADVICE = "Pass --encoder a multilingual Whisper in Hugging Face's format, such as openai/whisper-small, or its folder."


@dataclass(frozen=True)
class Encoder:
    """A chunk's row holds Whisper's own logit for each of `languages`, then two summaries of its inner states."""

    source: str  # a name on the hub, or an absolute folder
    revision: str  # the hub's commit, or the hash of the folder's weights
    languages: tuple[str, ...]
    adapter: str | None = None  # one of `ADAPTERS`: a small change to the weights that suits them to whisper
    silence_seconds: Annotated[float, Field(ge=0, le=MAX_SECONDS)] = SHORT_SILENCE_SECONDS  # added to each chunk

    @property
    def stretches(self) -> tuple[float, ...]:
        """With an adapter, a second hearing adds nothing. With a long silence, it would take too long."""
        return (1.0,) if self.adapter or self.silence_seconds > SHORT_SILENCE_SECONDS else STRETCHES

    @property
    def is_local(self) -> bool:
        return Path(self.source).is_absolute()

    @property
    def label(self) -> str:
        """Safe to publish: it leaves out where a folder is."""
        return f"{Path(self.source).name if self.is_local else self.source}@{self.revision[:12]}"

    @property
    def iso_codes(self) -> tuple[str, ...]:
        """One for each of `languages`. Whisper's `jw`, for Javanese, is no ISO code."""
        return tuple("jv" if code == "jw" else code for code in self.languages)

    @property
    def known_codes(self) -> tuple[str, ...]:
        """Every code that has a column."""
        others = (code for code, whispers in WHISPER_CODES.items() if whispers in self.languages)
        return tuple(sorted({*self.iso_codes, *others}))

    def folder(self) -> Path:
        return Path(self.source) if self.is_local else _download(self.source, self.revision)

    def weights_sha256(self) -> str:
        return self.revision if self.is_local else _hash_of(_weights_in(self.folder()))

    def adapted(self) -> "Encoder":
        """Add the adapter that was trained on these very weights, if there is one."""
        return replace(self, adapter=ADAPTERS.get(self.weights_sha256()))

    def adapter_file(self) -> Path:
        if self.adapter not in ADAPTERS.values():
            raise BaselineError(f"This program has no adapter named {self.adapter!r}.", "Upgrade asmr-curator.")
        return ADAPTER_FOLDER / f"{self.adapter}.safetensors"

    def column_of(self, language: str) -> int | None:
        code = language.split("-")[0].lower()
        code = code if code in self.languages else WHISPER_CODES.get(code, code)
        return self.languages.index(code) if code in self.languages else None


@dataclass(frozen=True, kw_only=True)
class EncoderSummaries(Extractor):
    encoder: Encoder
    device: str
    lanes: int

    @cached_property
    def key(self) -> str:
        code = source_digest(*(Path(__file__).with_name(name) for name in ("whisper.py", "forward.py")))
        encoder = self.encoder
        inputs = (self.span, encoder.silence_seconds, encoder.stretches, encoder.revision, encoder.adapter)
        return f"whisper-{digest(inputs, self.device, version('transformers'), code)}"

    def compute(self, signal: Floats) -> Floats:
        from baseline.features.whisper import summarise

        return summarise(self, signal)


def find_encoder(name: str, revision: str | None = None) -> Encoder:
    """Locate a model, downloading it once if it is on the hub. Only safetensors weights are ever read."""
    local = Path(name).expanduser()
    folder = local.resolve() if local.is_dir() else _download(name, revision)
    weights = _weights_in(folder)
    try:
        config, generation = (json.loads((folder / file).read_bytes()) for file in SETTINGS)
        languages = tuple(token.strip("<|>") for token in sorted(generation["lang_to_id"]))
        silence = LONG_SILENCE_SECONDS if config["encoder_layers"] > SMALL_LAYERS else SHORT_SILENCE_SECONDS
        usable = config["model_type"] == "whisper" and bool(weights)
    except (OSError, ValueError, KeyError, TypeError):
        usable = False
    if not usable:
        raise BaselineError(f"{name} is not a multilingual Whisper model with safetensors weights.", ADVICE)
    source, revision = (str(folder), _hash_of(weights)) if local.is_dir() else (name, folder.name)
    return Encoder(source, revision, languages, silence_seconds=silence)


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise BaselineError(f"There is no folder {name}.", ADVICE)
    fetch = partial(snapshot_download, name, revision=revision, allow_patterns=[*SETTINGS, *WEIGHTS, INDEX])
    with suppress(OSError, ValueError):  # a copy at hand needs no network, and keeps a run's scores repeatable
        folder = Path(fetch(local_files_only=True))
        if _weights_in(folder) and all((folder / file).is_file() for file in SETTINGS):
            return folder
    try:
        return Path(fetch())
    except Exception as error:  # the hub's errors share no base with those of its HTTP client
        cause = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        raise BaselineError(f"{name} is no folder, and could not be downloaded ({cause}).", ADVICE) from None


def _weights_in(folder: Path) -> list[Path]:
    return sorted(path for pattern in WEIGHTS for path in folder.glob(pattern))


def _hash_of(paths: list[Path]) -> str:
    whole = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()
