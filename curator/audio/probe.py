"""Find out what a recording holds before decoding it: which track to take, and how long it should be."""

import json
import os
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from curator.audio.tools import DAMAGE_HINT, LOCAL_ONLY, address, running
from curator.errors import CuratorError
from curator.rules.languages import same_language
from curator.text import clock

MAX_HOURS = 24  # the longest sleep videos run for 12; a WAV in our format ends at 37
MAX_CHANNELS = 32
SAMPLE_RATES = range(4_000, 768_001)

_PLAYLISTS = {"concat", "dash", "hls", "imf"}
_STREAMED_WAV_BYTES = 0x7FFF_0000  # a recorder that cannot go back to its header writes about 2 or 4 GB there
_WAV_CHUNKS_READ = 64
_OGG_PAGE = b"OggS\0"
_OGG_HEADER_BYTES, _OGG_PAGE_BYTES = 27, 65_307

Stream = dict[str, Any]


@dataclass(frozen=True)
class Track:
    number: int  # among the audio tracks, from 0
    language: str | None
    codec: str
    sample_rate: int
    channels: int
    seconds: float | None  # the length that the file declares for this track
    file_seconds: float | None  # ... and for all its streams together; neither is ever a guess


def probe(path: Path, language: str | None = None, number: int | None = None) -> Track:
    """Choose the track with this number, else the one in this language, else the default one."""
    wav_seconds = check_header(path)
    with running(_ffprobe(path, "-show_streams", "-show_format", "-of", "json")) as run:
        answer = run.output.read()
    report = json.loads(answer.decode(errors="replace"))
    if report["format"]["format_name"] in _PLAYLISTS:
        raise CuratorError("It is a playlist, not a recording.", "Add the recordings that it lists.")
    tracks = [stream for stream in report["streams"] if stream.get("codec_type") == "audio"]
    if not tracks:
        raise CuratorError("It has no audio track.", "Get a copy that includes the sound.")
    number = _choose(tracks, language) if number is None else number
    if number >= len(tracks):
        raise CuratorError(f"It has no audio track {number + 1}.", "Get the same file that was first added.")
    stream = tracks[number]
    rate, channels = int(stream.get("sample_rate", 0)), stream.get("channels", 0)
    _check_layout(rate, channels)
    guessed = "Estimating duration from bitrate" in run.log
    seconds = wav_seconds or (None if guessed else _track_seconds(stream))
    file_seconds = None if guessed or "duration" not in report["format"] else float(report["format"]["duration"])
    check_length(seconds or file_seconds or 0)
    return Track(number, _tag(stream, "language"), stream.get("codec_name", ""), rate, channels, seconds, file_seconds)


def check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        message = f"It runs for at least {clock(seconds)}, and the limit is {MAX_HOURS} hours."
        raise CuratorError(message, "Cut it into parts, and add them under one --person.")


def timeline_seconds(path: Path, track: Track) -> float:
    """Work out a track's length from its packets' times, for a file that declares none for the track itself.

    Gaps count, and so does whatever all the streams together fall short of the file's declared length.
    """
    first, last, file_end = float("inf"), 0.0, 0.0
    with running(_ffprobe(path, "-show_entries", "stream=index,codec_type", "-of", "csv=p=0")) as run:
        indices = re.findall(rb"^(\d+),audio", run.output.read(), re.MULTILINE)
    with running(
        _ffprobe(path, "-show_entries", "packet=stream_index,pts_time,duration_time", "-of", "csv=p=0")
    ) as run:
        for line in run.output:
            if packet := re.match(rb"(\d+),(-?[\d.]+),([\d.]*)", line):
                start, end = float(packet[2]), float(packet[2]) + float(packet[3] or 0)
                file_end = max(file_end, end)
                if packet[1] == indices[track.number]:
                    first, last = min(first, start), max(last, end)
    return max(0, last - first) + max(0, (track.file_seconds or 0) - file_end)


def _ffprobe(path: Path, *options: str) -> list[str]:
    guards = [part for option, value in LOCAL_ONLY.items() for part in (f"-{option}", value)]
    return ["ffprobe", "-v", "warning", *guards, *options, address(path)]


def check_header(path: Path) -> float | None:
    """Refuse what cannot be a recording, and return a WAV's declared length, which ffprobe drops if it is cut."""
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
                    _check_layout(rate, channels)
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


def _check_layout(rate: int, channels: int) -> None:
    if rate not in SAMPLE_RATES:
        limits = f"{SAMPLE_RATES[0]:,} to {SAMPLE_RATES[-1]:,}"
        raise CuratorError(f"Its header claims a sample rate of {rate:,} Hz, outside {limits}.", DAMAGE_HINT)
    if not 1 <= channels <= MAX_CHANNELS:
        raise CuratorError(f"Its header claims {channels:,} channels, outside 1 to {MAX_CHANNELS}.", DAMAGE_HINT)


def _choose(tracks: list[Stream], language: str | None) -> int:
    fitting = list(range(len(tracks)))
    if language and len(tracks) > 1:
        fitting = [number for number in fitting if same_language(_tag(tracks[number], "language"), language)]
    if not fitting:
        listed = ", ".join(f"{number}: {_tag(track, 'language') or 'untagged'}" for number, track in enumerate(tracks))
        raise CuratorError(
            f"None of its {len(tracks)} audio tracks is tagged {language} ({listed}).",
            "Check the language, or copy track N out with `ffmpeg -i FILE -map 0:a:N -c copy track.mka` and add that.",
        )

    def merit(number: int) -> tuple[bool, bool]:
        roles = tracks[number].get("disposition", {})
        return not (roles.get("comment") or roles.get("visual_impaired") or roles.get("dub")), bool(
            roles.get("default")
        )

    return max(fitting, key=merit)


def _tag(stream: Stream, name: str) -> str | None:
    """Matroska's tags come in any case, and may have a language appended, as in DURATION-eng."""
    values = (value for key, value in stream.get("tags", {}).items() if key.lower().partition("-")[0] == name)
    return next((value for value in values if value != "und"), None)


def _track_seconds(stream: Stream) -> float | None:
    if "duration" in stream:
        return float(stream["duration"])
    if stated := re.fullmatch(r"(\d{1,9}):(\d\d):(\d\d(?:\.\d+)?)", _tag(stream, "duration") or ""):
        end = int(stated[1]) * 3600 + int(stated[2]) * 60 + float(stated[3])
        return end - max(0, float(stream.get("start_time", 0)))
    return None
