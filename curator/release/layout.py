"""A release on disk: its file names, its manifest, its record and its checksums."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from curator.errors import CuratorError
from curator.files import replacing
from curator.release.rows import Contents, WavSummary, summary_of
from curator.release.schema import FORMAT, TABLE_FORMAT, Entry, PurityRow, Record, Stored, UtteranceRow
from curator.settings import FILE_NAME

MANIFEST = "manifest.jsonl"
RECORD = "release.json"
UTTERANCES = "utterances.jsonl"
PURITY = "purity.jsonl"
CHECKSUMS = "SHA256SUMS"
FINGERPRINTS = "fingerprints.jsonl"
SCORES = "scores"
RUNNER = "baseline"
MAX_MEGABYTES = 500  # of one text file; the fingerprints of 1,000 hours take about 320
# Python, Finder and Explorer leave these by merely using the folder.
LITTER = re.compile(r"__pycache__|\.DS_Store|\._.*|Thumbs\.db")
RESTORE = "Get the release again from whoever made it."

Model = TypeVar("Model", bound=Stored)
OfClip = TypeVar("OfClip", Entry, WavSummary)


@dataclass(frozen=True)
class Lines(Generic[Model]):
    """A file of JSON lines. Each pass reads it again, one line at a time."""

    path: Path
    model: type[Model]

    def __iter__(self) -> Iterator[Model]:
        return (_parsed(self.model, line, f"{self.path}, line {number},") for number, line in self._numbered())

    def __len__(self) -> int:
        return sum(1 for _ in self._numbered())

    def _numbered(self) -> Iterator[tuple[int, bytes]]:
        with _readable(self.path).open("rb") as stream:
            yield from ((number, line) for number, line in enumerate(stream, 1) if line.strip())


def releases_in(folder: Path) -> list[Path]:
    return [record.parent for record in sorted(folder.glob(f"[!.]*/{RECORD}"))]


def projects_near(release: Path, folder: Path | None) -> list[Path]:
    """Return the project that the user named or is in, and the one that the release is in."""
    here = [folder] if folder else [Path.cwd(), *Path.cwd().parents]
    around = [*release.absolute().parents, *release.resolve().parents]
    nearest = (
        next((root.resolve() for root in roots if (root / FILE_NAME).is_file()), None) for roots in (here, around)
    )
    return list(dict.fromkeys(filter(None, nearest)))


def read_record(release: Path) -> Record:
    if not (release / RECORD).is_file():
        hint = "Name a release's folder, such as releases/1.0."
        raise CuratorError(f"{release} has no {RECORD}: it is not a release, or that file is missing.", hint)
    data = _readable(release / RECORD).read_bytes()
    if (found := _parsed(_Versioned, data, str(release / RECORD)).format) > FORMAT:
        raise CuratorError(f"{release} is in format {found}, from a newer version.", "Upgrade asmr-curator.")
    record = _parsed(Record, data, str(release / RECORD))
    for name, table in record.tables.items():
        if table.format > TABLE_FORMAT:
            message = f"{release / name} is in format {table.format}, from a newer version."
            raise CuratorError(message, "Upgrade asmr-curator.")
    return record


def read_contents(release: Path) -> Contents:
    """Read it all now, so that its files can be written over."""
    record = read_record(release)
    utterances = [*Lines(release / UTTERANCES, UtteranceRow)] if UTTERANCES in record.tables else []
    purity = [*Lines(release / PURITY, PurityRow)] if PURITY in record.tables else []
    return Contents(record, read_manifest(release), utterances, purity)


def write_record(release: Path, record: Record) -> None:
    write_text(release / RECORD, json.dumps(record.model_dump(), indent=2) + "\n")


def read_manifest(release: Path) -> list[Entry]:
    return [*Lines(release / MANIFEST, Entry)]


def read_wavs(release: Path) -> list[WavSummary]:
    return [*map(summary_of, Lines(release / MANIFEST, Entry))]


def by_clip(entries: Iterable[OfClip]) -> dict[str, list[OfClip]]:
    clips: dict[str, list[OfClip]] = {}
    for entry in entries:
        clips.setdefault(entry.clip, []).append(entry)
    return clips


def as_lines(rows: Iterable[Stored | Mapping[str, object]]) -> Iterator[bytes]:
    """Spell JSON in ASCII, so that it reads the same in any locale and no title holds a line break."""
    return (json.dumps(row.model_dump() if isinstance(row, Stored) else row).encode() + b"\n" for row in rows)


def write_lines(path: Path, rows: Iterable[Stored | Mapping[str, object]]) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.writelines(as_lines(rows))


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
        if path in (SCORES, CHECKSUMS) or LITTER.fullmatch(child.name):
            continue
        if child.is_dir(follow_symlinks=False):
            yield from files_in(release, path + "/")
        else:
            yield path


def read_checksums(release: Path) -> dict[str, str]:
    checksums = {}
    for number, line in enumerate(_readable(release / CHECKSUMS).read_text("utf-8", "replace").splitlines(), 1):
        if not (match := re.fullmatch(r"([0-9a-f]{64}) [ *](.+)", line)):
            raise CuratorError(f"{CHECKSUMS}, line {number}, is not a hash and a file name.", RESTORE)
        checksums[match[2]] = match[1]
    return checksums


def write_checksums(release: Path, checksums: Mapping[str, str]) -> None:
    write_text(release / CHECKSUMS, "".join(f"{checksums[path]}  {path}\n" for path in sorted(checksums)))


def lines_hash(rows: Iterable[Stored]) -> str:
    """Return the hash of the file that `write_lines` makes of these rows."""
    digest = hashlib.sha256()
    for line in as_lines(rows):
        digest.update(line)
    return digest.hexdigest()


class _Versioned(Stored):
    format: int


def _readable(path: Path) -> Path:
    if not path.is_file():
        raise CuratorError(f"{path.name} is missing from {path.parent}.", RESTORE)
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise CuratorError(f"{path} is over the limit of {MAX_MEGABYTES} MB.", RESTORE)
    return path


def _parsed(model: type[Model], data: bytes, place: str) -> Model:
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        raise CuratorError(f"{place} is damaged ({cause}).", RESTORE) from None
