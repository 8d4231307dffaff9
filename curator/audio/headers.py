"""Compare a file with what its own bytes say about their number, where FFmpeg is silent or too forgiving."""

import mmap
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from curator.audio.tools import DAMAGE_HINT
from curator.errors import CuratorError

MAX_CHANNELS = 32
SAMPLE_RATES = range(4_000, 768_001)
STRAY_BYTES = 8_000  # a second of telephone sound: anything shorter after the last chunk is not worth a thought

_PLACEHOLDER = 0x7F00_0000  # a recorder that cannot go back to its header writes about 2 or 4 GB there
_CHUNK_NAME = re.compile(rb"[A-Za-z_][\w ]{3}")
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
_ID3 = re.compile(rb"ID3[\x02-\x04]\0.([\0-\x7f]{4})", re.DOTALL)
_OGG_PAGE = b"OggS\0"
_OGG_FIRST_PAGE = re.compile(rb"OggS\0\x02\0{8}.{12}\x01(.)", re.DOTALL)  # holds one packet, which names the codec
_OGG_KIND = re.compile(rb"OpusHead..|\x01vorbis.{9}|.*", re.DOTALL)  # that packet as far as its channels and rate
_TRANSPORT_PACKETS = (0, 188), (4, 192)  # the place of the sync byte and the size, without and with a time code
_SCAN_BYTES = 1 << 22
_OGG_HEADER_BYTES, _OGG_PAGE_BYTES = 27, 65_307


@dataclass(frozen=True)
class Framing:
    share_present: float | None = None  # of the bytes that the header promises, where it promises any
    is_torn: bool = False  # it stops inside a page, packet or fragment, and promises no total
    is_fragmented: bool = False  # an MP4 that has no index of the whole
    overrun_from: int | None = None  # where the sound starts, if it runs on past the end that the header gives
    parts: tuple[range, ...] = ()  # the bytes of a chained Ogg file, divided where its kind of sound changes


@dataclass(frozen=True)
class _Chunks:
    """How a container is divided into named chunks, and which one holds the sound."""

    signature: bytes  # a pattern for the start of the file
    first: int
    header: str  # a name and a size, for `struct`
    sound: bytes
    alignment: int = 1
    size_counts_header: bool = False
    preamble: int | None = None  # bytes before the first sample; None where the chunk is not bare sound


_CHUNKED = [
    _Chunks(rb"(RIFF|RF64|BW64)....WAVE", 12, "<4sI", b"data", 2, preamble=0),
    _Chunks(rb"FORM....AIF[FC]", 12, ">4sI", b"SSND", 2, preamble=8),
    _Chunks(rb"caff", 8, ">4sQ", b"data", preamble=4),
    _Chunks(rb"riff\x2e\x91", 40, "<4s12xQ", b"data", 8, size_counts_header=True, preamble=0),  # Wave64
    _Chunks(rb"RIFF....AVI ", 0, "<4sI", b"RIFF", 2),
    _Chunks(rb"\x30\x26\xb2\x75", 0, "<4s12xQ", b"\x36\x26\xb2\x75", size_counts_header=True),  # ASF
]


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap]:
    try:
        if not path.is_file():
            cause = "It is not an ordinary file." if path.exists() else "There is no such file."
            raise CuratorError(cause, "Check its name.")
        if not path.stat().st_size:
            raise CuratorError("It is empty (0 bytes).", DAMAGE_HINT)
        with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield data
    except struct.error:
        raise CuratorError("It ends inside its header.", DAMAGE_HINT) from None
    except OSError as error:
        raise CuratorError(f"It cannot be read ({error.strerror}).", "Check the file's permissions.") from None


def read_framing(path: Path) -> Framing:
    """Refuse what cannot be a recording, and say how the rest ends."""
    with _mapped(path) as data:
        start = data[:400]
        for chunks in _CHUNKED:
            if re.match(chunks.signature, start, re.DOTALL):
                return _of_chunks(data, chunks)
        if start.startswith(b".snd"):
            first, size = struct.unpack_from(">II", data, 4)
            return _of_sound(data, first, size, first)
        if start.startswith(_OGG_PAGE):
            return Framing(is_torn=_ends_inside_a_page(data), parts=_chained_parts(path))
        if start[4:8] == b"ftyp":
            return _of_boxes(data)
        for first, size in _TRANSPORT_PACKETS:
            if start[first::size] == b"GGG":
                return Framing(is_torn=len(data) % size > 0)
    return Framing()


def check_layout(rate: int, channels: int) -> None:
    if rate not in SAMPLE_RATES:
        limits = f"{SAMPLE_RATES[0]:,} to {SAMPLE_RATES[-1]:,}"
        raise CuratorError(f"Its header claims a sample rate of {rate:,} Hz, outside {limits}.", DAMAGE_HINT)
    if not 1 <= channels <= MAX_CHANNELS:
        raise CuratorError(f"Its header claims {channels:,} channels, outside 1 to {MAX_CHANNELS}.", DAMAGE_HINT)


def tag_bytes(path: Path) -> int:
    """Count the bytes of a bare stream that are ID3v2 or APE tags. Joined MP3s have them in the middle too."""
    with _mapped(path) as data:
        sizes = _ID3.findall(data)
        total = sum(byte << shift for size in sizes for byte, shift in zip(size, (21, 14, 7, 0), strict=True))
        footer = data.rfind(b"APETAGEX", max(0, len(data) - 160), len(data) - 8)
        return total + (struct.unpack_from("<I", data, footer + 12)[0] if footer >= 0 else 0)


def loses_sync(path: Path) -> bool:
    """Say whether a transport stream has bytes that are no packets, which FFmpeg may skip without a word."""
    with path.open("rb") as stream:
        start = stream.read(400)
        for first, size in _TRANSPORT_PACKETS:
            if start[first::size] == b"GGG":
                stream.seek(0)
                return any(block[first::size].strip(b"G") for block in iter(partial(stream.read, size * 4_096), b""))
    return False


def _of_chunks(data: mmap.mmap, chunks: _Chunks) -> Framing:
    header, at, long_size = struct.Struct(chunks.header), chunks.first, None
    while at + header.size <= len(data):
        name, size = header.unpack_from(data, at)
        at += header.size
        size = max(0, size - header.size * chunks.size_counts_header)
        if name == b"fmt ":
            channels, rate = struct.unpack_from("<HI", data, at + 2)
            check_layout(rate, channels)
        elif name == b"ds64":
            (long_size,) = struct.unpack_from("<Q", data, at + 8)
        elif name == chunks.sound:
            first_sample = None if chunks.preamble is None else at + chunks.preamble
            return _of_sound(data, at, long_size or size, first_sample, header)
        elif not any(name):
            break
        at += size + -size % chunks.alignment
    return Framing()


def _of_sound(
    data: mmap.mmap, start: int, size: int, first_sample: int | None, header: struct.Struct | None = None
) -> Framing:
    end = start + size
    if end > len(data):
        is_placeholder = _PLACEHOLDER <= size < 2**32 or size >= 2**62
        return Framing(1 if is_placeholder else max(1, len(data) - start) / max(1, size))
    if len(data) - end <= STRAY_BYTES or data[end : end + 8].startswith(_TAGS):
        return Framing(1)
    if header:
        following = (header.unpack_from(data, at) for at in (end, end + size % 2, end + -size % 8))
        if any(_CHUNK_NAME.match(name) and length <= len(data) - end for name, length in following):
            return Framing(1)
    is_padding = not re.compile(rb"[^\0]").search(data, end)
    return Framing(1, overrun_from=None if is_padding else first_sample)


def _of_boxes(data: mmap.mmap) -> Framing:
    """FFmpeg reads a fragmented MP4 up to its first broken box, and takes that for the end."""
    at, is_fragmented = 0, False
    while at + 16 <= len(data):
        size, name, long_size = struct.unpack_from(">I4sQ", data, at)
        size = {0: len(data) - at, 1: long_size}.get(size, size)
        if size < 8 or not _CHUNK_NAME.match(name):
            break
        is_fragmented |= name == b"moof"
        at += size
    return Framing(is_torn=is_fragmented and not 0 <= len(data) - at <= STRAY_BYTES, is_fragmented=is_fragmented)


def _ends_inside_a_page(data: mmap.mmap) -> bool:
    """An Ogg file declares no length, but each of its pages does (RFC 3533, section 6)."""
    tail = data[-_OGG_PAGE_BYTES:]
    if _OGG_PAGE not in tail:
        return False
    page = tail[tail.rindex(_OGG_PAGE) :]
    segments = page[_OGG_HEADER_BYTES - 1] if len(page) >= _OGG_HEADER_BYTES else 0
    table_end = _OGG_HEADER_BYTES + segments
    return len(page) < table_end + sum(page[_OGG_HEADER_BYTES:table_end])


def _chained_parts(path: Path) -> tuple[range, ...]:
    """FFmpeg stops, or keeps the old layout, where a chain goes on with another codec, rate or number of channels."""
    links: list[tuple[object, int]] = []  # each one's kind, and its first byte
    size, page_end = path.stat().st_size, None
    with path.open("rb") as stream:
        for offset in range(0, size, _SCAN_BYTES):
            stream.seek(offset)
            data = stream.read(_SCAN_BYTES + 512)
            for page in _OGG_FIRST_PAGE.finditer(data, 0, _SCAN_BYTES + _OGG_HEADER_BYTES):
                packet = data[page.end() : page.end() + ord(page[1])]
                if offset + page.start() != page_end:
                    links.append((_OGG_KIND.findall(packet)[0], offset + page.start()))
                else:  # a link of several streams, such as a video, is like no other
                    links[-1] = (page_end, links[-1][1])
                page_end = offset + page.end() + len(packet)
    starts = [next(group)[1] for _, group in groupby(links, key=lambda link: link[0])]
    return tuple(range(start, end) for start, end in pairwise([*starts, size])) if len(starts) > 1 else ()
