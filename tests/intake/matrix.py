"""Containers and codecs that ffmpeg can write, each in the whole and the damaged shapes that recordings come in."""

import random
import subprocess

from tests.intake.recordings import encode

SECONDS = 12
WHOLE = ["whole", "offset", "late", "early", "gapped"]
DAMAGED = ["cut", "holed", "scrambled", "spliced"]

OPUS, AAC, MP3 = "libopus -compression_level 0", "aac -aac_coder fast", "libmp3lame -compression_level 9"
# Each format's name ends in its extension. It has an audio encoder, and a video encoder if it can hold a picture.
FORMATS = {
    "opus.webm": (OPUS, "libvpx"),
    "vorbis.webm": ("libvorbis", "libvpx"),
    "live-opus.webm": (f"{OPUS} -live 1", "libvpx"),
    "aac.mkv": (AAC, "mpeg4"),
    "flac.mkv": ("flac", "mpeg4"),
    "ac3.mkv": ("ac3", "mpeg4"),
    "pcm.mkv": ("pcm_s16le", "mpeg4"),
    "aac.mp4": (f"{AAC} -movflags +faststart", "mpeg4"),
    "index-last-aac.mp4": (AAC, "mpeg4"),
    "fragments-aac.mp4": (f"{AAC} -movflags empty_moov -frag_duration 1000000", "mpeg4"),
    "opus.mp4": (f"{OPUS} -movflags +faststart", "mpeg4"),
    "alac.m4a": ("alac -movflags +faststart", None),
    "pcm.mov": ("pcm_s16le -movflags +faststart", "mpeg4"),
    "aac.ts": (AAC, "mpeg2video"),
    "ac3.m2ts": ("ac3", "mpeg2video"),
    "mp2.mpg": ("mp2", "mpeg2video"),
    "mp3.avi": (MP3, "mpeg4"),
    "aac.flv": (AAC, "flv"),
    "wma.wmv": ("wmav2", "wmv2"),
    "opus.ogg": (OPUS, None),
    "vorbis.ogv": ("libvorbis", "libtheora"),
    "flac.oga": ("flac", None),
    "native.flac": ("flac", None),
    "native.wv": ("wavpack", None),
    "native.mp3": (MP3, None),
    "bare-vbr.mp3": (f"{MP3} -q:a 4 -write_xing 0", None),
    "adts.aac": (AAC, None),
    "native.ac3": ("ac3", None),
    "pcm.wav": ("pcm_s16le", None),
    "rf64.wav": ("pcm_s24le -rf64 always", None),
    "adpcm.wav": ("adpcm_ms", None),
    "pcm.w64": ("pcm_s16le", None),
    "pcm.aiff": ("pcm_s16be", None),
    "pcm.caf": ("pcm_s16le", None),
    "pcm.au": ("pcm_s16be", None),
}


def shapes_of(name):
    return [shape for shape in WHOLE + DAMAGED if FORMATS[name][1] or shape not in ("late", "early")]


def leaves_no_trace(name, shape):
    """Say whether the damaged file is, to any reader, a whole file of some other sound."""
    if shape in ("holed", "scrambled") and FORMATS[name][0].startswith("pcm_") and not name.endswith(".mkv"):
        return True  # any bytes are samples
    without_length = {"cut": ["bare-vbr.mp3"], "spliced": ["bare-vbr.mp3", "adts.aac", "native.ac3"]}
    return name in without_length.get(shape, ()) or (name, shape) == ("adpcm.wav", "holed")


def make(folder, name, shape):
    """Write the format in this shape. The picture outlasts `late` and `early` sound by 8 s."""
    path = folder / f"{shape}-{name}"
    if shape in DAMAGED:
        whole = folder / f"whole-{name}"
        path.write_bytes(_damaged((whole if whole.exists() else make(folder, name, "whole")).read_bytes(), shape))
        return path
    audio, video = FORMATS[name]
    sound = ["-f", "lavfi", "-i", f"anoisesrc=d={SECONDS}:r=48000:a=0.2:c=pink:seed=1"]
    picture = ["-f", "lavfi", "-i", f"color=s=32x32:r=25:d={SECONDS + 8}"]
    arguments = {
        "whole": sound,
        "offset": [*sound, "-output_ts_offset", 100],
        "late": [*picture, "-itsoffset", 8, *sound, "-c:v", video],
        "early": [*picture, *sound, "-c:v", video],
        "gapped": [*sound, "-af", "aselect='not(between(t,3,5)+between(t,8,10))'"],
    }
    return encode(*arguments[shape], "-c:a", *audio.split(), path)


def _damaged(data, shape):
    """Cut off the last three tenths, or put zeros, random bytes or nothing in place of a quarter from the middle."""
    if shape == "cut":
        return data[: len(data) * 7 // 10]
    start, size = len(data) // 3, len(data) // 4
    filling = {"holed": bytes(size), "scrambled": random.Random(0).randbytes(size), "spliced": b""}
    return data[:start] + filling[shape] + data[start + size :]


def ffmpegs_seconds(path):
    """How much sound plain ffmpeg gets from the file."""
    reading = ["-analyzeduration", "60M", "-i", path, "-map", "0:a:0"]
    command = ["ffmpeg", "-nostdin", "-v", "quiet", *reading, "-ac", "1", "-ar", "8000", "-f", "u8", "-"]
    return len(subprocess.run(command, capture_output=True).stdout) / 8000
