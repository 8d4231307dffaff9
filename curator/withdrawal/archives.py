"""Look inside a zip, tar or compressed file for a person's clips. Nothing is unpacked."""

import bz2
import gzip
import hashlib
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from curator.errors import CuratorError
from curator.files import sha256_of
from curator.release import layout
from curator.release.leak_cache import key_of
from curator.release.schema import Record
from curator.review.packets.archive import is_tar, is_zip
from curator.review.packets.contents import INDEX

PACKET_INDEXES = (INDEX, "packet.json")  # in either format

_CLIP_FILE = re.compile(r"(c[0-9a-f]{12})(-[^.]*)?\.\w+")
_CLIP_ID = re.compile(rb"(?=(c[0-9a-f]{12}))")  # in a database, ids run into the text around them
_COMPRESSED: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_UNREADABLE = {b"\x28\xb5\x2f\xfd": "Zstandard", b"7z\xbc\xaf\x27\x1c": "7-Zip", b"Rar!": "RAR"}
_NESTED = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".packet")
_FAULTS = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)
_MIB = 1 << 20

Opener = Callable[[], Any]
Records = Mapping[PurePosixPath, str | None]  # each release in an archive, by its folder, with its `key_of`


class Sought(NamedTuple):
    is_clip: Callable[[str], bool]  # by its id
    is_recording: Callable[[str], bool]  # by its SHA-256
    suffixes: Collection[str]  # of the files that may be recordings
    unpacked: Mapping[Path, str]  # the releases in the project, each with its `key_of`


class Holding(Enum):
    """What an archive with one of the clips is."""

    PACKET = auto()
    RELEASES = auto()  # which are in the project unpacked too
    ONLY_COPY = auto()  # of a release, or of part of one
    MIXED = auto()


def clip_named_by(file_name: str) -> str | None:
    """Working copies, a release's WAVs and a packet's files are all named after their clip."""
    named = _CLIP_FILE.fullmatch(file_name)
    return named[1] if named else None


def search_archive(path: Path, sought: Sought) -> Holding | None:
    """Say what the file is, if it is an archive that holds what is sought."""
    names, records, found = [], {}, False
    try:
        for name, opener in _members(path):
            names.append(name)
            if name.name == layout.RECORD:
                records[name.parent] = _release_key(opener)
            found = found or _is_sought(name, opener, sought)
        if found:
            return _kind(path, names, records, sought)
    except _FAULTS as error:
        with path.open("rb") as stream:  # the members' names are still there in one that was cut short
            if not found and not _names_a_clip(stream, sought):
                raise CuratorError(f"It is damaged or locked ({error}).") from None
            stream.seek(0)
            return Holding.PACKET if not names and b"files/clips/" in stream.read(_MIB) else Holding.MIXED
    if nested := [name for name in names if name.name.lower().endswith(_NESTED)]:
        raise CuratorError(f"It holds another archive, {nested[0]}. Unpack it here and run this again.")
    return None


def _members(path: Path) -> Iterator[tuple[PurePosixPath, Opener]]:
    with path.open("rb") as stream:
        head = stream.read(8)
    if kind := next((kind for mark, kind in _UNREADABLE.items() if head.startswith(mark)), None):
        raise CuratorError(f"It is compressed with {kind}. Unpack it here and run this again.")
    decompress = next((opener for mark, opener in _COMPRESSED.items() if head.startswith(mark)), None)
    if is_zip(path):
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield PurePosixPath(info.filename.replace("\\", "/")), partial(zipped.open, info)
    elif is_tar(path) or (decompress and tarfile.is_tarfile(path)):
        with tarfile.open(path) as tar:
            yield from ((PurePosixPath(each.name), partial(tar.extractfile, each)) for each in tar if each.isfile())
    elif decompress:
        yield PurePosixPath(path.stem), partial(decompress, path)


def _is_sought(name: PurePosixPath, opener: Opener, sought: Sought) -> bool:
    if clip := clip_named_by(name.name):
        return sought.is_clip(clip)
    if name.name == layout.MANIFEST or name.suffix in (".db", ".sqlite"):  # a release without audio, or a catalog
        with opener() as stream:
            return _names_a_clip(stream, sought)
    if name.suffix.lower() in sought.suffixes:
        return sought.is_recording(_sha256_of_member(opener))
    return False


def _names_a_clip(stream: IO[bytes], sought: Sought) -> bool:
    before = b""
    while block := stream.read(_MIB):
        if any(sought.is_clip(clip.decode()) for clip in set(_CLIP_ID.findall(before + block))):
            return True
        before = block[-16:]
    return False


def _release_key(opener: Opener) -> str | None:
    with opener() as stream, suppress(ValueError):
        return key_of(Record.model_validate_json(stream.read(16 * _MIB)))
    return None


def _kind(path: Path, names: list[PurePosixPath], records: Records, sought: Sought) -> Holding:
    names = [*filter(_matters, names)]
    packets = {name.parents[index.count("/")] for name in names for index in PACKET_INDEXES if name.match(index)}
    if all(packets.intersection(name.parents) for name in names):
        return Holding.PACKET
    if not all(records.keys() & name.parents for name in names):
        return Holding.MIXED
    spare = all(_is_spare(name, opener, records, sought) for name, opener in _members(path) if _matters(name))
    return Holding.RELEASES if spare else Holding.ONLY_COPY


def _matters(name: PurePosixPath) -> bool:
    return "__MACOSX" not in name.parts and not any(map(layout.LITTER.fullmatch, name.parts))


def _is_spare(name: PurePosixPath, opener: Opener, records: Records, sought: Sought) -> bool:
    """Say whether nothing is lost with this member: it is theirs, or the same release has it in the project."""
    if (clip := clip_named_by(name.name)) and sought.is_clip(clip):
        return True
    places = (
        folder / name.relative_to(root)
        for root in records.keys() & name.parents
        for folder, key in sought.unpacked.items()
        if records[root] == key and ".." not in name.parts
    )
    copies = [place for place in places if place.is_file()]
    if name.suffix != ".wav":  # a withdrawal writes the other files again
        return bool(copies)
    return _sha256_of_member(opener) in map(sha256_of, copies)  # a copy may be damaged, or rebuilt


def _sha256_of_member(opener: Opener) -> str:
    with opener() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
