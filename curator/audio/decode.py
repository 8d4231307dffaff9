"""Stream any recording as 16 kHz mono, and notice when part of it is missing."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from curator.audio import wav
from curator.audio.downmix import Floats, downmix
from curator.audio.probe import Track, check_length, probe, timeline_seconds
from curator.audio.tools import DAMAGE_HINT, LOCAL_ONLY, address, running
from curator.errors import CuratorError
from curator.rules.spans import RATE

# Flat to 7 kHz and 70 dB down from 8.3 kHz, where the default lets much through. Unlike soxr, it is in every build.
RESAMPLER = f"aresample={RATE}:filter_size=48:cutoff=0.945:kaiser_beta=7"
MISSING_SECONDS = 1.0  # codecs pad and containers round, but never by this much
BLOCK_SAMPLES = 8 * RATE
LOUDEST = 1e6  # times full scale; beyond this the bytes were never sound


def decode_blocks(path: Path, language: str | None = None) -> Iterator[Floats]:
    """Yield the recording as 16 kHz mono, which may exceed full scale. A damaged one raises at its end."""
    return decode_track(path, choose_track(path, language))


def choose_track(path: Path, language: str | None = None, number: int | None = None) -> Track:
    samples = _samples_if_ours(path)
    if not samples:
        return probe(path, language, number)
    check_length(samples / RATE)
    return Track(0, None, "pcm_s16le", RATE, 1, samples / RATE, None)


def decode_track(path: Path, track: Track) -> Iterator[Floats]:
    if _samples_if_ours(path):
        return (block * np.float32(1 / wav.FULL_SCALE) for block in wav.read_blocks(path))
    return downmix(_resampled(path, track), track.channels)


def _samples_if_ours(path: Path) -> int:
    """Return the length of a whole WAV that is already in the project's format, and 0 for anything else."""
    try:
        if path.suffix.lower() != ".wav" or not path.is_file():
            return 0
        samples = wav.sample_count(path)
        wav.read_span(path, max(0, samples - 1), samples)
    except (CuratorError, OSError, RuntimeError):  # `wave` raises the last for a chunk that overruns the file
        return 0
    return samples


def _resampled(path: Path, track: Track) -> Iterator[Floats]:
    import ffmpeg

    # Floats keep what exceeds full scale. Large packets spare the pipe most of its system calls.
    filters = f"{RESAMPLER}:osf=flt,asetnsamples=n=2048:p=0"
    source = ffmpeg.input(address(path), threads=1, **LOCAL_ONLY)[f"a:{track.number}"]
    # A stream can change its channels midway. Fixing a number above two would make ffmpeg remix unusual layouts.
    fixed = {"ac": track.channels} if track.channels <= 2 else {}
    output = source.output("pipe:", format="f32le", af=filters, flush_packets=0, **fixed)
    sample_bytes, samples = 4 * track.channels, 0
    with running(output.global_args("-nostdin", "-v", "error", "-filter_threads", "1").compile()) as pipe:
        while data := pipe.read(BLOCK_SAMPLES * sample_bytes):
            count = len(data) // sample_bytes
            block = np.frombuffer(data, "<f4", count * track.channels).reshape(count, track.channels)
            if not -LOUDEST < block.min(initial=0) <= block.max(initial=0) < LOUDEST:
                raise CuratorError("It is damaged: some samples are not numbers that sound can have.", DAMAGE_HINT)
            samples += count
            check_length(samples / RATE)
            yield block
    _check_whole(path, track, samples / RATE)


def _check_whole(path: Path, track: Track, decoded: float) -> None:
    """ffmpeg reports success for a file that is cut short or has a hole, so the lengths are compared."""
    declared = track.seconds
    if declared is None:
        agrees = track.file_seconds is not None and track.file_seconds - decoded <= MISSING_SECONDS
        declared = decoded if agrees else timeline_seconds(path, track)
    if declared - decoded > MISSING_SECONDS:
        message = f"It is cut short or damaged: {decoded:.1f} s could be decoded of the {declared:.1f} s it declares."
        raise CuratorError(message, DAMAGE_HINT)
    if not decoded:
        raise CuratorError("Its audio track is empty.", DAMAGE_HINT)
