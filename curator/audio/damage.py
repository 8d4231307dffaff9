"""Tell a recording that has lost sound from one that never had it.

ffmpeg reports success for a file that is cut or holed, so lengths are compared. But whole files decode to less than
they declare too: their clock starts late, the picture outlasts the sound, or nothing was sent during a pause. So a
shortfall counts only where the container itself is cut, or where a gap comes with a sign of broken data.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from curator.audio.headers import Framing, loses_sync, tag_bytes
from curator.audio.probe import AudioTrack, MediaContents
from curator.audio.tools import FfmpegRun, Options, running

MISSING_SECONDS = 1.0  # codecs pad and containers round, but never by this much

_BARE_STREAMS = {"mp3", "aac", "ac3", "eac3"}  # frames with no times: a hole leaves no gap, only unused bytes
_LARGEST_FRAME = 4_096  # bytes; in a bare stream a larger packet is a frame with rubbish attached
_WITHOUT_PAUSES = {"flac", "avi"}  # their clocks count what was written, so any gap is a loss
_MEASURED_FROM_THE_END = {"mpegts", "mpeg", "ogg"}  # their length shrinks with the file, so it declares nothing


@dataclass(frozen=True)
class DecodeOutcome:
    """What one run made of a file."""

    path: Path
    reading: Options
    framing: Framing
    contents: MediaContents
    track: AudioTrack
    run: FfmpegRun
    seconds: float
    succeeded: bool


@dataclass
class _Packets:
    """The track's packets, in seconds on the file's own clock."""

    first: float = float("inf")
    last: float = 0.0
    file_end: float = 0.0  # of all streams together
    blank: float = 0.0  # in packets that are nothing but zeros
    durations: Counter[float] = field(default_factory=Counter)
    frame_bytes: int = 0


def find_damage(decoded: DecodeOutcome) -> str | None:
    """Return what is wrong with the file, or None if no more than a second of its sound is known to be lost."""
    run, seconds, declared = decoded.run, decoded.seconds, decoded.contents.seconds
    complained = _complained(decoded)
    missing = seconds / (decoded.framing.share_present or 1) - seconds
    is_torn = decoded.framing.is_torn or not decoded.succeeded
    if complained or (declared or 0) - seconds > MISSING_SECONDS:
        packets = _list_packets(decoded)
        missing = max(missing, _lost_at_the_end(decoded, packets) + _lost_inside(decoded, packets))
        if not _declares_its_end(decoded, packets):
            # A transport stream calls a packet corrupt at every join of two segments as well.
            is_torn |= run.ends_torn or (run.short_packets > 0 and decoded.contents.container != "mpegts")
    if missing > MISSING_SECONDS:
        lengths = f"{seconds:.1f} s could be decoded of the {seconds + missing:.1f} s it declares"
        return f"It is cut short or damaged: {lengths}."
    if is_torn:
        return f"It is cut short or damaged: it breaks off after {seconds:.1f} s, with no telling how much is lost."
    return None


def _has_comfort_noise(track: AudioTrack) -> bool:
    """Phones send a pause as frames that FFmpeg's AMR decoders decline one by one."""
    return track.codec.startswith("amr")


def _complained(decoded: DecodeOutcome) -> bool:
    run = decoded.run
    if _has_comfort_noise(decoded.track):
        return run.ends_torn or run.short_packets > 0
    return bool(run.complaints.keys() - decoded.contents.picture_codecs)


def _declares_its_end(decoded: DecodeOutcome, packets: _Packets) -> bool:
    if decoded.framing.share_present:
        return True
    declared, container = decoded.contents.seconds or 0, decoded.contents.container
    return container not in _MEASURED_FROM_THE_END and declared > max(0, packets.file_end - MISSING_SECONDS)


def _lost_at_the_end(decoded: DecodeOutcome, packets: _Packets) -> float:
    container, framing = decoded.contents.container, decoded.framing
    # These never lose their end without a sign, and may declare a parent's length or count what a decoder skips.
    is_indexed = container == "mov" and not framing.is_fragmented
    shows_a_cut = is_indexed or framing.share_present or container in {"flac", *_MEASURED_FROM_THE_END}
    if shows_a_cut and not _complained(decoded):
        return 0
    return max(0, (decoded.contents.seconds or 0) - max(packets.file_end, decoded.seconds))


def _lost_inside(decoded: DecodeOutcome, packets: _Packets) -> float:
    container, complained = decoded.contents.container, _complained(decoded)
    if _has_comfort_noise(decoded.track) or not packets.durations:
        return 0
    losses = [0.0 if "pcm" in decoded.track.codec else packets.blank]
    if complained or container in _WITHOUT_PAUSES or loses_sync(decoded.path):
        losses.append(packets.last - packets.first - decoded.seconds)
        losses.append(decoded.run.failed_packets * packets.durations.most_common(1)[0][0])
    if complained and container in _BARE_STREAMS and decoded.contents.seconds is None and packets.frame_bytes:
        unused = decoded.path.stat().st_size - tag_bytes(decoded.path) - packets.frame_bytes
        losses.append(decoded.seconds * unused / packets.frame_bytes)
    return max(losses)


def _list_packets(decoded: DecodeOutcome) -> _Packets:
    """Read the file again without decoding it, for each packet's stream, time, length, size and checksum."""
    by_index = {"fflags": "+sortdts"} if decoded.contents.container == "avi" else {}
    listing = {"format": "framecrc", "c": "copy", "copyts": None, "copyinkf": None}
    for streams, wanted in (None, decoded.track.stream), (f"a:{decoded.track.number}", 0):
        packets, ticks = _Packets(), {}
        writing = listing if streams else listing | {"map": 0, "copy_unknown": None}
        with running(decoded.path, streams or "", {**decoded.reading, **by_index}, writing) as run:
            for line in run.output:
                if line.startswith(b"#tb "):
                    stream, numerator, denominator = map(int, line[4:].replace(b":", b"/").split(b"/"))
                    ticks[stream] = numerator / denominator
                elif not line.startswith(b"#"):
                    _count(packets, line, ticks, wanted)
            run.finish()
        if packets.durations:  # else a stream that can't be copied has stopped ffmpeg, so the track is listed alone
            break
    return packets


def _count(packets: _Packets, line: bytes, ticks: dict[int, float], wanted: int) -> None:
    fields = line.split(b",", 6)
    stream, _, time, duration, size = map(int, fields[:5])
    start, length = time * ticks[stream], duration * ticks[stream]
    packets.file_end = max(packets.file_end, start + length)
    if stream == wanted:
        packets.first, packets.last = min(packets.first, max(0, start)), max(packets.last, start + length)
        packets.durations[length] += 1
        packets.blank += length * (size > 8 and int(fields[5], 16) == 0)  # an Opus pause is a byte or two
        packets.frame_bytes += size * (size <= _LARGEST_FRAME)
