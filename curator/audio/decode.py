"""Stream any recording as 16 kHz mono, and notice when part of it is missing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from curator.audio import wav
from curator.audio.damage import DecodeOutcome, find_damage
from curator.audio.downmix import Floats, downmix
from curator.audio.headers import check_layout, read_framing
from curator.audio.probe import AudioTrack, MediaContents, check_length, read_contents
from curator.audio.tools import DAMAGE_HINT, FfmpegRun, Options, running
from curator.audio.tracks import choose_track
from curator.errors import CuratorError
from curator.rules.spans import RATE

# Flat to 7 kHz and 70 dB down from 8.3 kHz, where the default lets much through. Unlike soxr, it is in every build.
RESAMPLER = f"aresample={RATE}:filter_size=48:cutoff=0.945:kaiser_beta=7"
BLOCK_SAMPLES = 8 * RATE
LOUDEST = 1e6  # times full scale; beyond this the bytes were never sound
PARTIAL_HINT = "Get a whole copy, or take what is there with `curator add --partial FILE`."

_BOTH_EARS = "aformat=channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC"  # mono at its own level in each
_LOOK_FURTHER = {"analyzeduration": 3_600 * 10**6, "probesize": 200 * 10**6}  # microseconds, and bytes in memory
_PLAIN_LAYOUTS = {"mono": 1, "stereo": 2, "1 channels": 1, "2 channels": 2}


def decode_blocks(path: Path) -> Iterator[Floats]:
    """Yield the recording as 16 kHz mono, which may exceed full scale. A damaged one raises at its end."""
    return Decoder(path).blocks()


class Decoder:
    """One track of one file. `track`, `channels` and `damage` are known once its blocks have been read.

    With `partial`, damage is only noted. With `as_declared`, the file's header is believed about where the sound ends
    and how many channels it has, as in the first version of the recipe.
    """

    track: AudioTrack
    channels: int

    def __init__(
        self,
        path: Path,
        language: str | None = None,
        number: int | None = None,
        *,
        partial: bool = False,
        as_declared: bool = False,
    ) -> None:
        self.path, self.language, self.number = path, language, number
        self.partial, self.as_declared = partial, as_declared
        self.damage: str | None = None
        self._framing = read_framing(path)
        self._overrun_from = None if as_declared else self._framing.overrun_from
        self._reading: Options = {}
        self._samples = 0

    def blocks(self) -> Iterator[Floats]:
        if self._overrun_from is None and (samples := _samples_if_ours(self.path)):
            check_length(samples / RATE)
            self.track, self.channels = AudioTrack(0, 0, None, "pcm_s16le", RATE, "mono"), 1
            yield from (block * np.float32(1 / wav.FULL_SCALE) for block in wav.read_blocks(self.path))
            return
        self.damage, seconds = None, 0.0
        for reading in self._readings():
            self._reading = reading
            for block in self._part_blocks():
                seconds += len(block) / RATE
                check_length(seconds)
                yield block

    def _readings(self) -> list[Options]:
        """Read the file in one go, unless it is a chain whose changes this ffmpeg does not follow."""
        parts, self._reading = self._framing.parts, {}
        if parts and not self.as_declared:
            with self._started(self.number or 0) as run:
                while run.output.read(BLOCK_SAMPLES):
                    pass
                run.finish()
            if len(run.channels_in) < len(parts):
                return [{"start": part.start, "end": part.stop} for part in parts]
        return [{}]

    def _part_blocks(self) -> Iterator[Floats]:
        self._samples = 0
        with ExitStack() as runs:
            run, contents = self._open(runs)
            self.channels = run.channels_out
            yield from downmix(self._resampled(run), self.channels)
            if self._turned_stereo(run):
                # ffmpeg keeps to the first layout, and its own mix to mono would cancel ears in opposite phase.
                runs.close()
                run, self.channels = runs.enter_context(self._started(self.track.number, _BOTH_EARS)), 2
                self._skip(run)
                yield from downmix(self._resampled(run), self.channels)
            seconds, succeeded = self._samples / RATE, run.finish()
        self.damage = self.damage or find_damage(
            DecodeOutcome(self.path, self._reading, self._framing, contents, self.track, run, seconds, succeeded)
        )
        if self.damage and not self.partial:
            raise CuratorError(self.damage, PARTIAL_HINT)

    def _open(self, runs: ExitStack) -> tuple[FfmpegRun, MediaContents]:
        """Start on the first track, which is nearly always right, and start again if the report says otherwise."""
        run = runs.enter_context(self._started(self.number or 0))
        contents = read_contents(run)
        started = self.number or 0, self._reading
        is_described = contents.tracks and all(track.sample_rate for track in contents.tracks)
        if not is_described and "probesize" not in self._reading:
            self._reading = {**self._reading, **_LOOK_FURTHER}  # the sound may start long after the picture
            runs.close()
            return self._open(runs)
        self.track = self._choose(contents)
        self.number = self.track.number
        if self._overrun_from is not None:
            self._reading = self._past_the_header(contents, run.channels_out)
        if (self.number, self._reading) != started:
            runs.close()
            run = runs.enter_context(self._started(self.number))
        # Up to two channels are brought to the usual layout. Fixing a higher number would remix unusual ones.
        usual = _PLAIN_LAYOUTS.get(self.track.layout)
        if usual != run.channels_out and 0 < (usual or run.channels_out) <= 2:
            runs.close()
            run = runs.enter_context(self._started(self.number, channels=usual or run.channels_out))
        if not run.output.peek(1):
            raise run.unreadable() if run.complaints else CuratorError("Its audio track is empty.", DAMAGE_HINT)
        check_layout(self.track.sample_rate or RATE, run.channels_out)
        return run, contents

    def _choose(self, contents: MediaContents) -> AudioTrack:
        if not contents.tracks:
            raise CuratorError("It has no audio track.", "Get a copy that includes the sound.")
        if self.number is None:
            return choose_track(contents.tracks, self.language, self._listen)
        if self.number >= len(contents.tracks):
            raise CuratorError(f"It has no audio track {self.number + 1}.", "Get the same file that was first added.")
        return contents.tracks[self.number]

    def _listen(self, track: AudioTrack) -> Iterator[Floats]:
        return Decoder(self.path, number=track.number, partial=True).blocks()

    def _past_the_header(self, contents: MediaContents, channels: int) -> Options:
        """A recorder that died has written more than its header says."""
        if contents.container == "wav":
            return {"ignore_length": 1}
        if not self.track.codec.startswith("pcm_"):
            return {}
        layout = {"ar": self.track.sample_rate, "ac": channels}
        return {"format": self.track.codec.removeprefix("pcm_"), "skip_initial_bytes": self._overrun_from, **layout}

    @contextmanager
    def _started(self, number: int, remix: str = "", channels: int | None = None) -> Iterator[FfmpegRun]:
        """Yield a run that has begun to write or has ended, and so has described its input."""
        # Floats keep what exceeds full scale. Large packets spare the pipe most of its system calls.
        filters = filter(None, [f"{RESAMPLER}:osf=flt", remix, "asetnsamples=n=2048:p=0"])
        writing = {"format": "f32le", "af": ",".join(filters)} | ({"ac": channels} if channels else {})
        with running(self.path, f"a:{number}", self._reading, writing) as run:
            if not run.output.peek(1):
                run.finish()
            run.follow()
            yield run

    def _turned_stereo(self, run: FfmpegRun) -> bool:
        return self.channels == 1 and max(run.channels_in) > 1 and not self.as_declared

    def _skip(self, run: FfmpegRun) -> None:
        for start in range(0, self._samples, BLOCK_SAMPLES):
            run.output.read(min(BLOCK_SAMPLES, self._samples - start) * 4 * self.channels)

    def _resampled(self, run: FfmpegRun) -> Iterator[Floats]:
        sample_bytes = 4 * self.channels
        while data := run.output.read(BLOCK_SAMPLES * sample_bytes):
            run.follow()
            if self._turned_stereo(run):
                return
            count = len(data) // sample_bytes
            block = np.frombuffer(data, "<f4", count * self.channels).reshape(count, self.channels)
            if not -LOUDEST < block.min(initial=0) <= block.max(initial=0) < LOUDEST:
                raise CuratorError("It is damaged: some samples are not numbers that sound can have.", DAMAGE_HINT)
            self._samples += count
            yield block


def _samples_if_ours(path: Path) -> int:
    """Return the length of a whole WAV that is already in the project's format, and 0 for anything else."""
    try:
        if path.suffix.lower() != ".wav":
            return 0
        samples = wav.sample_count(path)
        wav.read_span(path, max(0, samples - 1), samples)
    except (CuratorError, OSError, RuntimeError):  # `wave` raises the last for a chunk that overruns the file
        return 0
    return samples
