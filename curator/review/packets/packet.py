"""A packet: one plain tar file of working copies, measurements and the guidelines, and no verdicts.

It is played where it lies. Nothing is unpacked, so it can fill no disk and leaves no audio behind.
"""

import hashlib
import io
import tarfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO

from pydantic import Field, ValidationError

from curator.audio.excerpts import HEADER_BYTES, Recording
from curator.errors import CuratorError
from curator.files import replacing, sha256_of
from curator.progress import Failures
from curator.review.assignment import ClipInfo, Guidelines, ReviewClip
from curator.review.packets.envelope import Envelope, damaged, first_fault, open_envelope, refuse_large
from curator.screening.results import Screening

MAX_CLIPS = 5000
CONTENTS = "packet.json"
_MIB = 1 << 20


class Contents(Envelope):
    kind: str = "asmr-curator packet"
    guidelines: Guidelines = Field(alias="brief")
    clips: tuple[ClipInfo, ...] = Field(max_length=MAX_CLIPS)  # in the order of the queue


def is_tar(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(262)[257:] == b"ustar"


def write_packet(path: Path, contents: Contents, clips: Iterable[ReviewClip], failures: Failures) -> list[ClipInfo]:
    """Write the cases whose audio is intact, and return their info."""
    packed = []
    with (
        replacing(path) as scratch,
        tarfile.TarFile(scratch, "w", format=tarfile.USTAR_FORMAT, copybufsize=_MIB) as tar,
    ):
        for clip in clips:
            audio = clip.recording.path
            if not audio.exists() or sha256_of(audio) != clip.info.sha256:
                failures.add(clip.info.name, "Its working copy is missing or damaged. Add or fetch it again.")
                continue
            with audio.open("rb") as stream:
                _add(tar, f"audio/{clip.info.id}.wav", stream)
            if clip.screening:
                _add(tar, f"measurements/{clip.info.id}.json", io.BytesIO(clip.screening.model_dump_json().encode()))
            packed.append(clip.info)
        if not packed:
            raise CuratorError("No clip could be packed.")
        _add(tar, CONTENTS, io.BytesIO(contents.model_copy(update={"clips": tuple(packed)}).model_dump_json().encode()))
    return packed


def _add(tar: tarfile.TarFile, name: str, stream: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)  # made by hand, so that it carries no user name and no date
    member.size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    tar.addfile(member, stream)


class Packet:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not is_tar(path):
            hint = "Give the file that `curator packet` wrote, neither compressed nor unpacked."
            raise CuratorError(f"{path} is not a packet.", hint)
        try:
            with tarfile.open(path, "r:", tarinfo=_PlainFile) as tar:
                members = list(islice(tar, 2 * MAX_CLIPS + 2))
        except (tarfile.TarError, ValueError, OverflowError) as error:
            raise damaged(path, str(error)) from None
        if len(members) > 2 * MAX_CLIPS + 1:
            raise CuratorError(
                f"{path} holds over {MAX_CLIPS:,} clips, which is the limit.", "Ask for smaller packets."
            )
        self._members = {member.name: member for member in members}
        self.contents = open_envelope(path, self._json(CONTENTS), Contents)
        self.clips = {info.id: info for info in self.contents.clips}

    def open_clip(self, info: ClipInfo) -> ReviewClip:
        name = f"measurements/{info.id}.json"
        try:
            measurements = Screening.model_validate_json(self._json(name)) if name in self._members else None
        except ValidationError as error:
            raise damaged(self.path, first_fault(error)) from None
        audio = self._member(f"audio/{info.id}.wav")
        if audio.size != HEADER_BYTES + 2 * info.samples:
            raise damaged(self.path, f"{audio.name} has the wrong length")
        return ReviewClip(info, Recording(self.path, info.samples, audio.offset_data), measurements)

    def check(self, info: ClipInfo) -> None:
        """Make sure that what the auditor will hear is the audio that their verdict will name."""
        self.open_clip(info)
        audio, digest = self._member(f"audio/{info.id}.wav"), hashlib.sha256()
        with self.path.open("rb") as stream:
            stream.seek(audio.offset_data)
            for done in range(0, audio.size, _MIB):
                digest.update(stream.read(min(_MIB, audio.size - done)))
        if digest.hexdigest() != info.sha256:
            raise damaged(self.path, f"{audio.name} does not match its checksum")

    def _member(self, name: str) -> tarfile.TarInfo:
        if name not in self._members:
            raise damaged(self.path, f"it has no {name}, so it may have been cut short")
        return self._members[name]

    def _json(self, name: str) -> bytes:
        member = self._member(name)
        refuse_large(self.path, member.size)
        with self.path.open("rb") as stream:
            stream.seek(member.offset_data)
            return stream.read(member.size)


class _PlainFile(tarfile.TarInfo):
    """Stop at a link, a sparse file or an extended header, before tarfile reads as much as it asks for."""

    def _proc_member(self, tar: tarfile.TarFile) -> tarfile.TarInfo:  # tarfile's own place for subclasses to step in
        if self.type != tarfile.REGTYPE or self.size < 0:
            raise tarfile.ReadError("it holds something that is not a plain file")
        return super()._proc_member(tar)  # type: ignore[misc]
