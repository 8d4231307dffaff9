"""Find a pretrained model: at a path that the user gave, in the Hugging Face cache, or by downloading it once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from curator.errors import CuratorError

ANSWER_TIMEOUT_SECONDS = 5

Note = Callable[[str], None]


class ModelUnavailable(CuratorError):
    """A model is not on this computer and can't be downloaded now. Work that can do without it goes on."""


@dataclass(frozen=True)
class HubModel:
    """Some files of a repository on the Hugging Face Hub."""

    repository: str
    revision: str  # a commit, so that everyone runs the same weights
    files: tuple[str, ...]


def local_model(path: str) -> Path:
    """Return the file or folder that the user named. A wrong path is a mistake to mend, not a check to skip."""
    found = Path(path).expanduser()
    if not found.exists():
        raise CuratorError(f"There is no model at {path}.", "Check the path.")
    return found.resolve()


def cached_model(model: HubModel) -> Path | None:
    """Return the folder that holds the model's files, or None unless all are there. It never uses the network."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(model.repository, file, revision=model.revision) for file in model.files]
    return _folder_of(str(found[0]), model) if all(isinstance(path, str) for path in found) else None


def download_model(model: HubModel, remedy: str, note: Note = lambda _: None) -> Path:
    """Return the folder that holds the model's files, downloading them if need be, with a bar on a terminal.

    `remedy` is the hint of the ModelUnavailable that a failure raises.
    """
    if folder := cached_model(model):
        return folder
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # A download retries for half a minute when offline. This question fails at once.
        urls = (hf_hub_url(model.repository, file, revision=model.revision) for file in model.files)
        size = sum(get_hf_file_metadata(url, timeout=ANSWER_TIMEOUT_SECONDS).size or 0 for url in urls)
        note(f"Downloading {model.repository} ({size / 1e6:,.0f} MB). This happens once.")
        paths = [hf_hub_download(model.repository, file, revision=model.revision) for file in model.files]
    except Exception as error:  # the hub's errors share no base with those of its HTTP client
        raise ModelUnavailable(f"{model.repository} could not be downloaded ({_cause(error)}).", remedy) from None
    return _folder_of(paths[0], model)


def _folder_of(first_file: str, model: HubModel) -> Path:
    return Path(first_file).parents[model.files[0].count("/")]


def _cause(error: Exception) -> str:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the hub answered {status}"
    return (str(error).strip().splitlines() or [type(error).__name__])[0].split(". ")[0].rstrip(".")
