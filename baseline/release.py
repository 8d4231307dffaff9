"""Read a release: its manifest, checked for the faults that would make a score wrong, and its WAVs."""

import hashlib
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError
from scipy.io import wavfile

from baseline.chunks import RATE
from baseline.errors import BaselineError

FORMAT = 1
RESTORE = "Copy the release again; `curator verify` checks one."

Pcm = NDArray[np.int16]
Parsed = TypeVar("Parsed", bound=BaseModel)


class _Header(BaseModel):
    format: int
    version: str = ""


class _Row(BaseModel):
    path: Annotated[str, Field(pattern=r"^(train|dev|test)(/[\w-][\w.-]*)+$")]
    clip: str
    language: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9-]*$")]
    person: str
    group: str | None = None
    split: Literal["train", "dev", "test"]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    whisper: list[tuple[float, float]] | None = None


@dataclass(frozen=True)
class Wav:
    path: str
    clip: str
    language: str
    person: str
    group: str  # people who must stay on one side, because they share a recording
    split: str
    sha256: str
    samples: int
    whisper: list[tuple[float, float]] | None


@dataclass(frozen=True)
class Release:
    folder: Path
    version: str
    manifest_sha256: str
    wavs: tuple[Wav, ...]

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(sorted({wav.language for wav in self.wavs}))

    @cached_property
    def labels(self) -> NDArray[np.intp]:
        """Each WAV's language, as an index into `languages`."""
        return np.array([self.languages.index(wav.language) for wav in self.wavs])

    @cached_property
    def recordings(self) -> NDArray[np.intp]:
        """A number for each WAV, which the WAVs of one clip share."""
        return np.unique(self.column("clip"), return_inverse=True)[1]

    def taints(self) -> list[str]:
        """Return what was found after the export that spoils every score, such as one voice in two splits."""
        mark = self.folder / "scores" / "TAINTED.md"
        lines = mark.read_text("utf-8", "replace").splitlines() if mark.is_file() else []
        return ["".join(filter(str.isprintable, line)) for line in lines if line and not line.startswith("#")]

    def column(self, name: Literal["clip", "person", "group"]) -> NDArray[np.str_]:
        return np.array([getattr(wav, name) for wav in self.wavs])


def read_release(folder: Path) -> Release:
    folder = folder.resolve()
    if not (folder / "release.json").is_file() or not (folder / "manifest.jsonl").is_file():
        hint = "Name a folder that `curator export` wrote, such as releases/1.0."
        raise BaselineError(f"{folder} is not a release: it lacks release.json or manifest.jsonl.", hint)
    header = _parse(_Header, (folder / "release.json").read_bytes(), "release.json")
    if header.format > FORMAT:
        hint = "Run `python -m baseline .` inside it, or upgrade asmr-curator."
        raise BaselineError(f"This release has format {header.format}, and this program reads up to {FORMAT}.", hint)
    manifest = (folder / "manifest.jsonl").read_bytes()
    lines = enumerate(manifest.splitlines(), 1)
    rows = [_parse(_Row, line, f"Line {number} of manifest.jsonl") for number, line in lines if line.strip()]
    wavs = tuple(
        Wav(**{**dict(row), "group": row.group or row.person}, samples=len(read_pcm(folder / row.path))) for row in rows
    )
    _refuse_leaks(wavs)
    release = Release(folder, header.version, hashlib.sha256(manifest).hexdigest(), wavs)
    if len(release.languages) < 2:
        raise BaselineError("This release has fewer than two languages to tell apart.", "Export one with more.")
    return release


def read_pcm(path: Path) -> Pcm:
    """Map a WAV's samples into memory without reading them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            rate, samples = wavfile.read(path, mmap=True)
    except FileNotFoundError:
        raise BaselineError(f"{path} is missing.", RESTORE) from None
    except OSError:
        raise
    except Exception as error:  # SciPy's parser fails in many ways on a damaged header
        raise BaselineError(f"{path} is damaged ({error}).", RESTORE) from None
    if (rate, samples.ndim, samples.dtype) != (RATE, 1, np.int16):
        raise BaselineError(f"{path} is not 16 kHz mono 16-bit WAV.", RESTORE)
    return samples


def check_audio(path: Path, sha256: str) -> None:
    with path.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != sha256:
            raise BaselineError(f"{path} is not the audio that the manifest lists.", RESTORE)


def _parse(shape: type[Parsed], text: bytes, place: str) -> Parsed:
    try:
        return shape.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
        raise BaselineError(f"{place} is damaged ({cause}).", RESTORE) from None


def _refuse_leaks(wavs: Iterable[Wav]) -> None:
    """Refuse a manifest under which one voice could be both learned and tested."""
    for part, whole in (("person", "split"), ("group", "split"), ("person", "group"), ("sha256", "group")):
        homes = defaultdict(set)
        for wav in wavs:
            homes[getattr(wav, part)].add(getattr(wav, whole))
        for name, found in homes.items():
            if len(found) > 1:
                message = (
                    f"The manifest puts {part} {name!r} in more than one {whole}, which would inflate every score."
                )
                raise BaselineError(message, RESTORE)
