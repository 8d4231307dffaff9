"""A release on disk: its file names, its manifest, its record and its checksums."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from curator.errors import CuratorError
from curator.files import replacing, sha256_of
from curator.rules.spans import RATE, Span

FORMAT = 1
MANIFEST = "manifest.jsonl"
RECORD = "release.json"
CHECKSUMS = "SHA256SUMS"
FINGERPRINTS = "fingerprints.jsonl"
SCORES = "scores"
MAX_MEGABYTES = 200  # of one text file; a manifest of 1,000 hours takes about 20
FOLDER_VIEWS = {".DS_Store", "Thumbs.db"}  # left by merely opening the folder
RESTORE = "Get the release again from whoever made it."

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Seconds = Annotated[float, Field(ge=0, le=1_000_000)]


class Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


Model = TypeVar("Model", bound=Stored)


class Evidence(Stored):
    checked: str  # a date
    method: str
    basis: str
    admitted_despite: str | None = None


class Entry(Stored):
    """One line of the manifest: one WAV."""

    path: str = Field(pattern=r"^(train|dev|test)/[a-z0-9][a-z0-9_-]*\.wav$")
    clip: str = Field(pattern=r"^[a-z0-9]+$")
    name: str
    language: str
    person: str
    group: str
    split: Split
    start: Seconds
    seconds: Seconds
    sha256: Sha256
    license: str
    license_url: str | None
    creator: str | None
    title: str | None
    url: str | None
    published: str | None
    evidence: Evidence | None
    video_id: str | None
    source_sha256: Sha256 | None  # of the file that was added
    recipe: dict[str, Any]
    adjudicated: bool
    flags: list[str]
    whisper: list[tuple[float, float]]

    @property
    def samples(self) -> int:
        return round(self.seconds * RATE)

    @property
    def span(self) -> Span:
        return round(self.start * RATE), round(self.start * RATE) + self.samples


class Fingerprint(Stored):
    path: str
    base64: str


class Withdrawal(Stored):
    date: str
    clips: list[str]
    manifest_before: Sha256
    manifest_after: Sha256


class Record(Stored):
    """release.json: all that the documents say beyond the manifest. It names no speaker and no auditor."""

    format: int = FORMAT
    version: str
    name: str
    created_at: str
    made_by: str
    project: str
    audio: bool
    formats: list[str]
    shares: dict[Split, float]
    seed: int
    max_minutes_a_person: float | None
    extra_licenses: list[str]
    manifest_sha256: Sha256
    withdrawals: list[Withdrawal] = []
    history: dict[str, Any] = {}  # how the corpus came about, for the datasheet


def read_record(release: Path) -> Record:
    if not (release / RECORD).is_file():
        hint = "Name a release's folder, such as releases/1.0."
        raise CuratorError(f"{release} has no {RECORD}: it is not a release, or that file is missing.", hint)
    data = _bytes(release / RECORD)
    if (found := _parsed(_Versioned, data, RECORD).format) > FORMAT:
        raise CuratorError(f"{release} is in format {found}, from a newer version.", "Upgrade asmr-curator.")
    return _parsed(Record, data, RECORD)


def write_record(release: Path, record: Record) -> None:
    write_text(release / RECORD, json.dumps(record.model_dump(), indent=2) + "\n")


def read_manifest(release: Path) -> list[Entry]:
    return read_lines(release / MANIFEST, Entry)


def read_lines(path: Path, model: type[Model]) -> list[Model]:
    lines = enumerate(_bytes(path).splitlines(), 1)
    return [_parsed(model, line, f"{path.name}, line {number},") for number, line in lines if line.strip()]


def as_lines(rows: Iterable[Stored | Mapping[str, object]]) -> str:
    """Spell JSON in ASCII, so that it reads the same in any locale and no title holds a line break."""
    return "".join(json.dumps(row.model_dump() if isinstance(row, Stored) else row) + "\n" for row in rows)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())


def files_in(release: Path, folder: str = "") -> Iterator[str]:
    """Yield the relative path of everything that the checksums must cover. Links to folders are not followed."""
    with os.scandir(release / folder) as listing:
        children = sorted(listing, key=lambda child: child.name)
    for child in children:
        path = folder + child.name
        if path in (SCORES, CHECKSUMS) or child.name in ("__pycache__", *FOLDER_VIEWS):
            continue
        if child.is_dir(follow_symlinks=False):
            yield from files_in(release, path + "/")
        else:
            yield path


def read_checksums(release: Path) -> dict[str, str]:
    checksums = {}
    for number, line in enumerate(_bytes(release / CHECKSUMS).decode(errors="replace").splitlines(), 1):
        if not (match := re.fullmatch(r"([0-9a-f]{64}) [ *](.+)", line)):
            raise CuratorError(f"{CHECKSUMS}, line {number}, is not a hash and a file name.", RESTORE)
        checksums[match[2]] = match[1]
    return checksums


def write_checksums(release: Path, checksums: Mapping[str, str]) -> None:
    write_text(release / CHECKSUMS, "".join(f"{checksums[path]}  {path}\n" for path in sorted(checksums)))


def hashes_of(release: Path, paths: Iterable[str]) -> dict[str, str]:
    return {path: sha256_of(release / path) for path in paths}


class _Versioned(Stored):
    format: int


def _bytes(path: Path) -> bytes:
    if not path.is_file():
        raise CuratorError(f"{path.name} is missing from {path.parent}.", RESTORE)
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise CuratorError(f"{path} is over the limit of {MAX_MEGABYTES} MB.", RESTORE)
    return path.read_bytes()


def _parsed(model: type[Model], data: bytes, place: str) -> Model:
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        raise CuratorError(f"{place} is damaged ({cause}).", RESTORE) from None
