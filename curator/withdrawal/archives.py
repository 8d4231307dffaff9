"""Look inside a zip or tar file for a person's clips. Nothing is unpacked."""

import hashlib
import lzma
import mmap
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from curator.errors import CuratorError
from curator.release import layout
from curator.review.packets.archive import is_tar, is_zip
from curator.review.packets.contents import INDEX

_CLIP_FILE = re.compile(r"(c[0-9a-f]{12})(-[^.]*)?\.\w+")
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_UNREADABLE = {b"\x28\xb5\x2f\xfd": "Zstandard", b"7z\xbc\xaf\x27\x1c": "7-Zip", b"Rar!": "RAR"}
_NESTED = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".packet")
_FAULTS = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)
_MIB = 1 << 20

Member = tuple[PurePosixPath, Callable[[], IO[bytes] | None]]


class Holding(Enum):
    """What an archive with one of the clips is."""

    PACKET = auto()
    RELEASES = auto()
    MIXED = auto()


def clip_named_by(file_name: str) -> str | None:
    """Working copies, a release's WAVs and a packet's files are all named after their clip."""
    named = _CLIP_FILE.fullmatch(file_name)
    return named[1] if named else None


def is_archive(path: Path) -> bool:
    return is_zip(path) or is_tar(path) or _head(path).startswith((*_COMPRESSED, *_UNREADABLE))


def search_archive(
    path: Path, clips: Collection[str], hashes: Collection[str], suffixes: Collection[str]
) -> Holding | None:
    """Say what the archive is, if it holds one of these clips, or a recording with one of these hashes."""
    if kind := next((kind for mark, kind in _UNREADABLE.items() if _head(path).startswith(mark)), None):
        raise CuratorError(f"It is compressed with {kind}. Unpack it here and run this again, or delete it.")
    if not is_zip(path) and not tarfile.is_tarfile(path):  # one compressed file
        return None
    names, found = [], False
    try:
        for name, opened in _members(path):
            names.append(name)
            found = found or _is_theirs(name, opened, clips, hashes, suffixes)
    except _FAULTS as error:
        if not found and not _holds_an_id(path, clips):
            raise CuratorError(f"It is damaged or locked ({error}).") from None
        return Holding.PACKET if is_zip(path) and _holds_an_id(path, ["files/clips/"]) else Holding.MIXED
    if not found and (nested := [name for name in names if name.name.lower().endswith(_NESTED)]):
        raise CuratorError(f"It holds another archive, {nested[0]}.")
    return _kind(names) if found else None


def _members(path: Path) -> Iterator[Member]:
    if is_zip(path):
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield PurePosixPath(info.filename.replace("\\", "/")), partial(zipped.open, info)
    else:
        with tarfile.open(path) as tar:
            yield from ((PurePosixPath(each.name), partial(tar.extractfile, each)) for each in tar if each.isfile())


def _is_theirs(
    name: PurePosixPath,
    opened: Callable[[], IO[bytes] | None],
    clips: Collection[str],
    hashes: Collection[str],
    suffixes: Collection[str],
) -> bool:
    if clip := clip_named_by(name.name):
        return clip in clips
    # A release without audio has only its manifest to show, and a catalog holds its clips' ids as text.
    lists_clips = name.name == layout.MANIFEST or name.suffix in (".db", ".sqlite")
    if not (lists_clips or name.suffix.lower() in suffixes) or not (stream := opened()):
        return False
    digest, before = hashlib.sha256(), b""
    with stream:
        while block := stream.read(_MIB):
            digest.update(block)
            if lists_clips and any(clip.encode() in before + block for clip in clips):
                return True
            before = block[-16:]
    return digest.hexdigest() in hashes


def _kind(names: list[PurePosixPath]) -> Holding:
    names = [
        name for name in names if not any(part == "__MACOSX" or layout.LITTER.fullmatch(part) for part in name.parts)
    ]
    packets = {name.parents[1] for name in names if name.match(INDEX)} | {
        name.parent for name in names if name.name == "packet.json"
    }
    releases = {name.parent for name in names if name.name == layout.RECORD}
    for kind, roots in (Holding.PACKET, packets), (Holding.RELEASES, releases):
        if all(roots.intersection(name.parents) for name in names):
            return kind
    return Holding.MIXED


def _holds_an_id(path: Path, ids: Collection[str]) -> bool:
    """The members' names are still there to read in an archive that was cut short."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
        return any(contents.find(each.encode()) >= 0 for each in ids)


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(8)
