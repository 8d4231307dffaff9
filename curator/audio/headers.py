"""Refuse a file by its own bytes, where FFmpeg would be slow, obscure or too forgiving."""

import os
import struct
from pathlib import Path
from typing import BinaryIO

from curator.audio.tools import DAMAGE_HINT
from curator.errors import CuratorError

MAX_CHANNELS = 32
SAMPLE_RATES = range(4_000, 768_001)

_STREAMED_WAV_BYTES = 0x7FFF_0000  # a recorder that cannot go back to its header writes about 2 or 4 GB there
_WAV_CHUNKS_READ = 64
_OGG_PAGE = b"OggS\0"
_OGG_HEADER_BYTES, _OGG_PAGE_BYTES = 27, 65_307


def check_header(path: Path) -> float | None:
    """Refuse what cannot be a recording, and return a WAV's declared length, which FFmpeg drops if it is cut."""
    try:
        if not path.is_file():
            cause = "It is not an ordinary file." if path.exists() else "There is no such file."
            raise CuratorError(cause, "Check its name.")
        with path.open("rb") as stream:
            start = stream.read(12)
            if not start:
                raise CuratorError("It is empty (0 bytes).", DAMAGE_HINT)
            if start.startswith(_OGG_PAGE) and _ends_inside_a_page(stream):
                raise CuratorError("It is cut short: it ends in the middle of an Ogg page.", DAMAGE_HINT)
            if (start[:4], start[8:]) != (b"RIFF", b"WAVE"):
                return None
            bytes_a_second = 0
            for _ in range(_WAV_CHUNKS_READ):
                name, size = struct.unpack("<4sI", stream.read(8))
                following = stream.tell() + size + size % 2
                if name == b"fmt ":
                    _, channels, rate, bytes_a_second = struct.unpack("<HHII", stream.read(12))
                    check_layout(rate, channels)
                elif name == b"data":
                    is_cut = following > path.stat().st_size and size < _STREAMED_WAV_BYTES
                    return size / bytes_a_second if is_cut and bytes_a_second else None
                stream.seek(following)
    except struct.error:
        raise CuratorError("It ends inside its header.", DAMAGE_HINT) from None
    except OSError as error:
        raise CuratorError(f"It cannot be read ({error.strerror}).", "Check the file's permissions.") from None
    return None


def _ends_inside_a_page(ogg: BinaryIO) -> bool:
    """An Ogg file declares no length, but each of its pages does (RFC 3533, section 6)."""
    ogg.seek(max(0, ogg.seek(0, os.SEEK_END) - _OGG_PAGE_BYTES))
    tail = ogg.read()
    if _OGG_PAGE not in tail:
        return False
    page = tail[tail.rindex(_OGG_PAGE) :]
    segments = page[_OGG_HEADER_BYTES - 1] if len(page) >= _OGG_HEADER_BYTES else 0
    table_end = _OGG_HEADER_BYTES + segments
    return len(page) < table_end + sum(page[_OGG_HEADER_BYTES:table_end])


def check_layout(rate: int, channels: int) -> None:
    if rate not in SAMPLE_RATES:
        limits = f"{SAMPLE_RATES[0]:,} to {SAMPLE_RATES[-1]:,}"
        raise CuratorError(f"Its header claims a sample rate of {rate:,} Hz, outside {limits}.", DAMAGE_HINT)
    if not 1 <= channels <= MAX_CHANNELS:
        raise CuratorError(f"Its header claims {channels:,} channels, outside 1 to {MAX_CHANNELS}.", DAMAGE_HINT)
