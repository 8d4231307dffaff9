"""Get a Whisper model ready to run: download it, and convert it once to CTranslate2's 8-bit format."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from curator.errors import CuratorError
from curator.files import sha256_of
from curator.models.hub import HubModel, ModelUnavailable, Note, cached_model, download_model, local_model
from curator.rules.languages import primary_language

TINY, BASE, SMALL, TURBO = (f"openai/whisper-{size}" for size in ("tiny", "base", "small", "large-v3-turbo"))
REVISIONS = {
    TINY: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    BASE: "e37978b90ca9030d5170a5c07aadb050351a65bb",
    SMALL: "973afd24965f72e36ca33b3055d56a652f456b4d",
    TURBO: "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
}
SHORT_NAMES = {"tiny": TINY, "base": BASE, "small": SMALL, "turbo": TURBO, "large-v3-turbo": TURBO}
WEIGHTS = "model.safetensors"  # never a pickle, which can run code
FILES = ("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)
CONVERSION = "int8-1"  # change it with the way of converting

# Javanese, Bokmål and Filipino go by other codes, and all but the newest models file Cantonese under Chinese.
_WHISPERS_CODES = {"jv": "jw", "nb": "no", "fil": "tl", "yue": "zh"}
_WANTED = f"Name a multilingual Whisper model on the Hugging Face Hub, or a folder with its {', '.join(FILES)}."


@dataclass(frozen=True)
class WhisperModel:
    """A converted model. It is light enough to pass to a worker."""

    source: str  # the repository or the folder that it came from
    name: str  # as it may be published: the repository, or a folder's own name without its path
    revision: str  # the commit, or the hash of a folder's weights
    folder: Path
    languages: tuple[str, ...]  # in Whisper's own codes

    def code_for(self, language: str) -> str | None:
        """Return Whisper's code for one of ours, or None if the model does not know the language."""
        plain = language.partition("-")[0]
        if plain not in self.languages:
            plain = primary_language(language) or plain
        return next((code for code in (plain, _WHISPERS_CODES.get(plain)) if code in self.languages), None)


def our_code(whispers: str) -> str:
    """Return the ISO 639 code for one of Whisper's."""
    return "jv" if whispers == "jw" else whispers


def prepare_whisper(source: str, remedy: str, note: Note = lambda _: None) -> WhisperModel:
    """Return the model in this folder or hub repository. `remedy` is the hint for a failed download."""
    original = _folder(source) or download_model(_on_the_hub(source), remedy, note)
    model = _describe(source, original)
    if not model.folder.is_dir():
        note(f"Preparing {model.name} for this computer. This happens once.")
        _convert(original, model)
    return model


def prepared_whisper(source: str) -> WhisperModel | None:
    """Return the model only if it is ready now, with nothing to download or convert."""
    original = _folder(source) or cached_model(_on_the_hub(source))
    model = _describe(source, original) if original else None
    return model if model and model.folder.is_dir() else None


def _folder(source: str) -> Path | None:
    if source in SHORT_NAMES or source in REVISIONS:
        return None
    is_path = source.count("/") != 1 or source.startswith((".", "~", "/")) or Path(source).exists()
    try:
        return local_model(source) if is_path else None
    except CuratorError as error:
        raise CuratorError(error.message, _WANTED) from None


def _on_the_hub(source: str) -> HubModel:
    repository = SHORT_NAMES.get(source, source)
    return HubModel(repository, REVISIONS.get(repository, "main"), FILES)


@cache
def _describe(source: str, original: Path) -> WhisperModel:
    from huggingface_hub import constants

    try:
        settings = json.loads((original / "generation_config.json").read_bytes())
        languages = tuple(token.strip("<|>") for token in settings["lang_to_id"])
        if _folder(source):
            origin, name, revision = str(original), original.name, sha256_of(original / WEIGHTS)
        else:
            origin = name = _on_the_hub(source).repository
            revision = original.name  # the cache names a snapshot after its commit
    except (OSError, ValueError, KeyError, TypeError):
        raise CuratorError(f"{source} is not a multilingual Whisper model with safetensors weights.", _WANTED) from None
    folder = Path(constants.HF_ASSETS_CACHE, "asmr-curator", "whisper", f"{revision}-{CONVERSION}")
    return WhisperModel(origin, name, revision, folder, languages)


def _convert(original: Path, model: WhisperModel) -> None:
    """Convert in a process of its own: PyTorch is large, and unsafe to fork workers from."""
    from filelock import FileLock

    try:
        model.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{model.folder}.lock"), tempfile.TemporaryDirectory(dir=model.folder.parent) as scratch:
            if model.folder.is_dir():
                return
            converted = Path(scratch, "model")
            options = ["--model", original, "--output_dir", converted, "--quantization", "int8"]
            command = [sys.executable, "-P", "-m", "ctranslate2.converters.transformers", *map(str, options)]
            done = subprocess.run([*command, "--copy_files", "tokenizer.json"], capture_output=True, check=False)
            if done.returncode:
                cause = (done.stderr.decode(errors="replace").strip().splitlines() or ["the converter was killed"])[-1]
                hint = f"Check the files in {original}, and that there is free memory and disk space."
                raise ModelUnavailable(f"{model.name} could not be prepared ({cause}).", hint)
            converted.rename(model.folder)
    except OSError as error:
        hint = "Set HF_ASSETS_CACHE to a folder that you can write in."
        raise ModelUnavailable(f"{model.folder} can't be written ({error.strerror}).", hint) from None
