"""Feed the sound device, and know exactly which samples it has been given."""

import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from typing import Protocol

from curator.audio.excerpts import Piece, Recording, pieces
from curator.errors import CuratorError
from curator.rules.spans import RATE, Span

PERIOD_MS = 30
PERIODS = 3
VOLUME_RANGE_DB = 24

Feed = Generator[bytes, int, None]


class Device(Protocol):
    running: bool
    backend: str

    def start(self, feed: Feed, /) -> None: ...

    def close(self) -> None: ...


def open_device() -> Device:
    import miniaudio

    # Left to choose, miniaudio falls back on a backend that swallows the sound, which would count as heard.
    backends = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]
    try:
        return miniaudio.PlaybackDevice(
            nchannels=1,
            sample_rate=RATE,
            buffersize_msec=PERIOD_MS,
            callback_periods=PERIODS,
            backends=backends,
            app_name="asmr-curator",
        )
    except miniaudio.MiniaudioError:
        raise CuratorError("There is no sound device.", _remedy()) from None


def _remedy() -> str:
    if "SSH_CONNECTION" in os.environ:
        return "SSH carries no sound: write a packet with `curator packet`, and review it on your own computer."
    if sys.platform == "linux":
        return "Connect headphones, and check that PipeWire or PulseAudio runs (`pactl info`)."
    return "Connect headphones, and choose them in the system's sound settings."


def check_sound() -> str:
    """Return the name of the system that plays sound here, or say how to get one."""
    with native_messages_hidden():
        device = open_device()
        device.close()
    return device.backend


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    """Discard what C libraries write to stderr, where ALSA's complaints would garble the screen. Python's goes on."""
    original = sys.__stderr__
    sys.stderr.flush()
    with open(os.dup(2), "w", encoding="utf-8", errors="replace") as terminal, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
        sys.__stderr__ = terminal  # type: ignore[misc]  # Textual paints on this one
        try:
            with redirect_stderr(terminal if sys.stderr is original else sys.stderr):
                yield
        finally:
            sys.__stderr__ = original  # type: ignore[misc]
            os.dup2(terminal.fileno(), 2)


class Run:
    """One unbroken playing of some stretches. Only the device's thread moves it on."""

    def __init__(self, recording: Recording, stretches: Sequence[Span], extra_db: float) -> None:
        self.place = (0, stretches[0][0])  # the stretch, and the next sample in it
        self.ended = False
        self.fault: CuratorError | None = None
        self._stretches = stretches
        self._pieces = pieces(recording, stretches, extra_db)
        self._piece: Piece | None = None
        self._sent_bytes = 0

    @property
    def heard(self) -> list[Span]:
        stretch, position = self.place
        return [*self._stretches[:stretch], (self._stretches[stretch][0], position)]

    def take(self, wanted_bytes: int) -> bytes:
        sound = b""
        while len(sound) < wanted_bytes and (piece := self._unfinished_piece()):
            part = piece.sound[self._sent_bytes : self._sent_bytes + wanted_bytes - len(sound)]
            sound += part
            self._sent_bytes += len(part)
            self.place = (piece.stretch, min(piece.start + self._sent_bytes // 2, piece.end))
        return sound

    def _unfinished_piece(self) -> Piece | None:
        if self._piece is None or self._sent_bytes == len(self._piece.sound):
            self._sent_bytes = 0
            try:
                self._piece = next(self._pieces, None)
            except CuratorError as error:
                self._piece, self.fault = None, error
            self.ended = self._piece is None
        return self._piece


class Player:
    """Keeps the device open and fed, with silence between runs, so that a new run sounds at once."""

    def __init__(self, opener: Callable[[], Device] = open_device) -> None:
        self.run: Run | None = None
        self.volume_db = 0  # for the runs that begin from now on
        self._opener = opener
        self._device: Device | None = None
        self._refusal: CuratorError | None = None

    @property
    def fault(self) -> CuratorError | None:
        if self._device and not self._device.running:
            return CuratorError("The sound device has stopped.", "Connect it again.")
        return self._refusal

    def change_volume(self, step_db: int) -> None:
        self.volume_db = min(max(self.volume_db + step_db, -VOLUME_RANGE_DB), VOLUME_RANGE_DB)

    def connect(self) -> None:
        import miniaudio

        self.close()
        feed = self._feed()
        next(feed)
        try:
            self._device, self._refusal = self._opener(), None
            self._device.start(feed)
        except CuratorError as error:
            self._refusal = error
        except miniaudio.MiniaudioError:
            self.close()
            self._refusal = CuratorError("The sound device will not start.", _remedy())

    def close(self) -> None:
        if self._device:
            self._device.close()
            self._device = None

    def _feed(self) -> Feed:
        frames = yield b""
        while True:
            run = self.run
            frames = yield (run.take(2 * frames) if run else b"").ljust(2 * frames, b"\0")
