"""Read what a recording holds from the report of the ffmpeg that decodes it.

Starting ffprobe as well would cost a fifth as much as decoding a short clip.
"""

import re
from dataclasses import dataclass

from curator.audio.tools import FfmpegRun
from curator.errors import CuratorError
from curator.text import clock

MAX_HOURS = 24  # the longest sleep videos run for 12; a WAV in our format ends at 37

_PLAYLISTS = {"concat", "dash", "hls", "imf"}
_INPUT = re.compile(r"Input #0, ([^, ]+)")
_DURATION = re.compile(r"  Duration: (\d+):(\d\d):([\d.]+)(?:, start: (-?[\d.]+))?")
_STREAM = re.compile(r" {2,4}Stream #0:(\d+)(?:\[\w+\])?(?:\((.*?)\))?: (Audio|Video): (\w+)(.*)")
_SOUND = re.compile(r", (\d+) Hz, ([^,]+)")


@dataclass(frozen=True)
class AudioTrack:
    number: int  # among the audio tracks, from 0
    stream: int  # among all the file's streams
    language: str | None
    codec: str
    sample_rate: int  # 0 where the track starts beyond what ffmpeg looked at
    layout: str  # such as mono, stereo or 5.1(side)
    is_default: bool = True
    is_extra: bool = False  # a commentary, an audio description or a dub


@dataclass(frozen=True)
class MediaContents:
    container: str
    tracks: tuple[AudioTrack, ...]
    picture_codecs: frozenset[str] = frozenset()
    # Some containers give a length here, and some the time at which their clock stops. It is never a guess.
    seconds: float | None = None


def read_contents(run: FfmpegRun) -> MediaContents:
    """Describe the input of a run that has begun to write, or has ended."""
    container = _INPUT.match(run.description[0]) if run.description else None
    if container is None:
        raise run.unreadable()
    if container[1] in _PLAYLISTS:
        raise CuratorError("It is a playlist, not a recording.", "Add the recordings that it lists.")
    seconds = None
    if not run.length_is_guessed and (duration := next(filter(None, map(_DURATION.match, run.description)), None)):
        seconds = int(duration[1]) * 3600 + int(duration[2]) * 60 + float(duration[3])
        check_length(seconds - max(0, float(duration[4] or 0)))
    # A stream that belongs to several programs is listed under each.
    streams = sorted({int(match[1]): match for match in map(_STREAM.match, run.description) if match}.items())
    sounds = [match for _, match in streams if match[3] == "Audio"]
    pictures = frozenset(match[4] for _, match in streams if match[3] == "Video")
    return MediaContents(container[1], tuple(map(_track, range(len(sounds)), sounds)), pictures, seconds)


def _track(number: int, line: re.Match[str]) -> AudioTrack:
    stream, language, _, codec, rest = line.groups()
    sound = _SOUND.search(rest)
    rate, layout = (int(sound[1]), sound[2]) if sound else (0, "")
    is_extra = bool(re.search(r"\((comment|visual impaired|dub)\)", rest))
    return AudioTrack(
        number, int(stream), None if language == "und" else language, codec, rate, layout, "(default)" in rest, is_extra
    )


def check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        message = f"It runs for at least {clock(seconds)}, and the limit is {MAX_HOURS} hours."
        raise CuratorError(message, "Cut it into parts, and add them under one --person.")
