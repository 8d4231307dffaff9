"""Find out what a recording holds before decoding it: which track to take, and how long it should be.

This goes through PyAV, since starting ffprobe costs a fifth as much as decoding a short clip.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from curator.audio.headers import check_header, check_layout
from curator.audio.tools import LOCAL_ONLY, address, unreadable
from curator.errors import CuratorError
from curator.rules.languages import same_language
from curator.text import clock

if TYPE_CHECKING:
    from av.audio.stream import AudioStream
    from av.container import InputContainer

MAX_HOURS = 24  # the longest sleep videos run for 12; a WAV in our format ends at 37

_PLAYLISTS = {"concat", "dash", "hls", "imf"}
_MICROSECONDS = 1e6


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
    with _opened(path) as (file, length_is_guessed):
        if file.format.name in _PLAYLISTS:
            raise CuratorError("It is a playlist, not a recording.", "Add the recordings that it lists.")
        tracks = file.streams.audio
        if not tracks:
            raise CuratorError("It has no audio track.", "Get a copy that includes the sound.")
        number = _choose(tracks, language) if number is None else number
        if number >= len(tracks):
            raise CuratorError(f"It has no audio track {number + 1}.", "Get the same file that was first added.")
        stream = tracks[number]
        if (codec := stream.codec_context) is None:
            raise unreadable("its audio codec is unknown")
        name, rate, channels = codec.codec.canonical_name, codec.sample_rate, codec.layout.nb_channels
        check_layout(rate, channels)
        seconds = wav_seconds or (None if length_is_guessed else _track_seconds(stream))
        file_seconds = None if length_is_guessed or file.duration is None else file.duration / _MICROSECONDS
        check_length(seconds or file_seconds or 0)
        return Track(number, _tag(stream, "language"), name, rate, channels, seconds, file_seconds)


def check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        message = f"It runs for at least {clock(seconds)}, and the limit is {MAX_HOURS} hours."
        raise CuratorError(message, "Cut it into parts, and add them under one --person.")


def timeline_seconds(path: Path, track: Track) -> float:
    """Work out a track's length from its packets' times, for a file that declares none for the track itself.

    Gaps count, and so does whatever all the streams together fall short of the file's declared length.
    """
    first, last, file_end = float("inf"), 0.0, 0.0
    with _opened(path) as (file, _):
        wanted = file.streams.audio[track.number].index
        for packet in file.demux():
            if packet.pts is not None and packet.time_base:
                start = float(packet.pts * packet.time_base)
                end = start + float((packet.duration or 0) * packet.time_base)
                file_end = max(file_end, end)
                if packet.stream_index == wanted:
                    first, last = min(first, start), max(last, end)
    return max(0, last - first) + max(0, (track.file_seconds or 0) - file_end)


@contextmanager
def _opened(path: Path) -> Iterator[tuple["InputContainer", bool]]:
    """Yield the file, and whether its length is only a guess, which FFmpeg tells in its log alone."""
    import av

    av.logging.set_level(av.logging.WARNING)
    av.logging.set_skip_repeated(False)  # or the next file's warning would be dropped
    try:
        with av.logging.Capture() as log, av.open(address(path), options=LOCAL_ONLY, metadata_errors="replace") as file:
            yield file, any("Estimating duration from bitrate" in message for _, _, message in log)
    except av.FFmpegError as error:
        raise unreadable(error.strerror or "") from None
    finally:
        av.logging.set_level(None)


def _choose(tracks: Sequence["AudioStream"], language: str | None) -> int:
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
        roles = {role.name for role in tracks[number].disposition}
        return roles.isdisjoint({"comment", "visual_impaired", "dub"}), "default" in roles

    return max(fitting, key=merit)


def _tag(stream: "AudioStream", name: str) -> str | None:
    """Matroska's tags come in any case, and may have a language appended, as in DURATION-eng."""
    values = (value for key, value in stream.metadata.items() if key.lower().partition("-")[0] == name)
    return next((value for value in values if value != "und"), None)


def _track_seconds(stream: "AudioStream") -> float | None:
    tick = float(stream.time_base or 0)
    if stream.duration is not None:
        return stream.duration * tick
    if stated := re.fullmatch(r"(\d{1,9}):(\d\d):(\d\d(?:\.\d+)?)", _tag(stream, "duration") or ""):
        end = int(stated[1]) * 3600 + int(stated[2]) * 60 + float(stated[3])
        return end - max(0, (stream.start_time or 0) * tick)
    return None
