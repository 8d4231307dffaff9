"""Read the members of a packet's zip or tar file where they lie. Nothing is unpacked, so it can fill no disk."""

import hashlib
import os
import struct
import tarfile
import threading
import zipfile
import zlib
from itertools import islice
from pathlib import Path

from curator.errors import CuratorError
from curator.review.packets.contents import INDEX, MAX_CLIPS
from curator.review.packets.json_files import damaged, refuse_large

_MIB = 1 << 20
_ZIP_HEADER = struct.Struct("<26xHH")  # it ends in the lengths of the name and the extra field, which the data follows
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_tar(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(262)[257:] == b"ustar"


def is_zip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) == b"PK\3\4"


class Archive:
    """It holds the file open, so that another packet given its name is never read in its place."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stream = path.open("rb")
        self._opened_as = self._state()
        self._lock = threading.Lock()  # the sound device reads from a thread of its own

    def close(self) -> None:
        with self._lock:
            self._stream.close()

    def locate(self, name: str) -> tuple[int, int]:
        """Return the offset and the size of a member that lies in the file as it is."""
        raise NotImplementedError

    def read_json(self, name: str) -> bytes:
        offset, size = self.locate(name)
        refuse_large(self.path, size)
        return self.read(offset, size)

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            try:
                self._stream.seek(offset)
                data = self._stream.read(size)
                self._refuse_if_changed()
            except (OSError, ValueError) as error:
                raise CuratorError(f"{self.path} can't be read ({error}).", "Quit, and open it again.") from None
        if len(data) < size:
            raise damaged(self.path, "it ends early")
        return data

    def sha256_of(self, name: str) -> str:
        (offset, size), digest = self.locate(name), hashlib.sha256()
        for done in range(0, size, _MIB):
            digest.update(self.read(offset + done, min(_MIB, size - done)))
        return digest.hexdigest()

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._stream.fileno())
        return status.st_size, status.st_mtime_ns

    def _refuse_if_changed(self) -> None:
        if self._state() != self._opened_as:
            hint = "Quit, and open it again. Your verdicts so far are kept."
            raise CuratorError(f"{self.path.name} was written over while it was open.", hint)

    def _missing(self, name: str) -> CuratorError:
        return damaged(self.path, f"it has no {name}, so it may have been cut short")


class ZipArchive(Archive):
    """Members are named from the one folder that the zip holds."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            self._zip = zipfile.ZipFile(self._stream)
        except _ZIP_FAULTS as error:
            self.close()
            raise damaged(path, f"it may have been cut short: {error}") from None
        self.folder = next((name.removesuffix(INDEX) for name in self._zip.namelist() if name.endswith(INDEX)), None)

    def locate(self, name: str) -> tuple[int, int]:
        member = self._member(name)
        if member.compress_type != zipfile.ZIP_STORED:
            raise CuratorError(f"{self.path} was zipped anew.", "Give the zip file that `curator packet` wrote.")
        lengths = _ZIP_HEADER.unpack(self.read(member.header_offset, _ZIP_HEADER.size))
        return member.header_offset + _ZIP_HEADER.size + sum(lengths), member.file_size

    def read_json(self, name: str) -> bytes:
        member = self._member(name)
        refuse_large(self.path, member.file_size)
        with self._lock:
            self._refuse_if_changed()
            try:
                with self._zip.open(member) as stream:
                    return stream.read(member.file_size)  # a bare read() would inflate all that there is
            except _ZIP_FAULTS as error:
                raise damaged(self.path, str(error)[:200]) from None

    def _member(self, name: str) -> zipfile.ZipInfo:
        try:
            member = self._zip.getinfo(f"{self.folder}{name}")
        except KeyError:
            raise self._missing(name) from None
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(self.path, f"{name} is compressed in an unusual way")
        return member


class TarArchive(Archive):
    """The first format."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            with tarfile.open(fileobj=self._stream, mode="r:", tarinfo=_PlainFile) as tar:
                members = list(islice(tar, 2 * MAX_CLIPS + 2))
        except (tarfile.TarError, ValueError, OverflowError) as error:
            self.close()
            raise damaged(path, str(error)) from None
        self._members = {member.name: (member.offset_data, member.size) for member in members}

    def locate(self, name: str) -> tuple[int, int]:
        if name not in self:
            raise self._missing(name)
        return self._members[name]

    def __contains__(self, name: str) -> bool:
        return name in self._members


class _PlainFile(tarfile.TarInfo):
    """Stop at a link, a sparse file or an extended header, before tarfile reads as much as it asks for."""

    def _proc_member(self, tar: tarfile.TarFile) -> tarfile.TarInfo:  # tarfile's own place for subclasses to step in
        if self.type != tarfile.REGTYPE or self.size < 0:
            raise tarfile.ReadError("it holds something that is not a plain file")
        return super()._proc_member(tar)  # type: ignore[misc]
