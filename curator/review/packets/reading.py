"""Open a packet of either format, and play its clips from inside it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from curator.audio.excerpts import HEADER_BYTES, Recording
from curator.audio.wav import Pcm
from curator.errors import CuratorError
from curator.review.assignment import ReviewClip
from curator.review.packets import audio
from curator.review.packets.archive import Archive, TarArchive, ZipArchive, is_tar, is_zip
from curator.review.packets.contents import CALL, END_OF_CALL, INDEX, ClipData, PackedClip, PacketContents, stem_of
from curator.review.packets.json_files import damaged, first_fault, parse_json
from curator.screening.results import Screening


def is_packet(path: Path) -> bool:
    """Tell a packet from other files. A workbook is a zip file too."""
    if not is_zip(path):
        return is_tar(path)
    try:
        with closing(ZipArchive(path)) as archive:
            return archive.folder is not None
    except CuratorError:
        return False


@contextmanager
def open_packet(path: Path) -> Iterator["Packet"]:
    if not is_zip(path) and not is_tar(path):
        raise CuratorError(f"{path} is not a packet.", "Give the file that `curator packet` wrote, as it is.")
    with closing(ZipArchive(path) if is_zip(path) else TarArchive(path)) as archive:
        yield Packet(archive)


class Packet:
    def __init__(self, archive: Archive) -> None:
        self.path, self._archive = archive.path, archive
        self._first_format = isinstance(archive, TarArchive)
        self.contents = parse_json(
            self.path, self._json("packet.json" if self._first_format else INDEX), PacketContents
        )
        self.clips = {info.id: info for info in self.contents.clips}

    def open_clip(self, info: PackedClip) -> ReviewClip:
        name = self._audio_name(info)
        offset, size = self._archive.locate(name)
        if size < (HEADER_BYTES + 2 * info.samples if self._first_format else audio.mp3_size(info.samples)):
            raise damaged(self.path, f"{name} is too short")
        recording = _PackedRecording(self.path, info.samples, archive=self._archive, place=(offset, size))
        try:
            data = self._data(info)
        except ValidationError as error:
            raise damaged(self.path, first_fault(error)) from None
        captions = {(each.start, each.end): each.text for each in data.captions}
        return ReviewClip(info, recording, data.screening, captions)

    def check(self, info: PackedClip) -> None:
        """Make sure that what the auditor will hear is the audio that their verdict will name."""
        self.open_clip(info)
        name = self._audio_name(info)
        if self._archive.sha256_of(name) != (info.sha256 if self._first_format else info.mp3_sha256):
            raise damaged(self.path, f"{name} does not match its checksum")

    def _audio_name(self, info: PackedClip) -> str:
        return f"audio/{info.id}.wav" if self._first_format else f"{stem_of(info)}.mp3"

    def _data(self, info: PackedClip) -> ClipData:
        if not isinstance(self._archive, TarArchive):
            return ClipData.model_validate_json(self._json(f"{stem_of(info)}.js"))
        name = f"measurements/{info.id}.json"
        return ClipData(screening=Screening.model_validate_json(self._json(name)) if name in self._archive else None)

    def _json(self, name: str) -> bytes:
        return self._archive.read_json(name).removeprefix(CALL).removesuffix(END_OF_CALL)


@dataclass(frozen=True, kw_only=True)
class _PackedRecording(Recording):
    archive: Archive = field(repr=False)
    place: tuple[int, int]  # the member's offset and size

    def read(self, start: int, end: int) -> Pcm:
        first, last = max(start, 0), min(end, self.samples)
        samples = np.zeros(end - start, np.int16)
        if first < last:
            decode = _wav_samples if isinstance(self.archive, TarArchive) else audio.mp3_samples
            samples[first - start : last - start] = decode(self._bytes, first, last)
        return samples

    def _bytes(self, start: int, end: int) -> bytes:
        return self.archive.read(self.place[0] + start, end - start)


def _wav_samples(read: audio.ReadBytes, start: int, end: int) -> Pcm:
    return np.frombuffer(read(HEADER_BYTES + 2 * start, HEADER_BYTES + 2 * end), "<i2")
