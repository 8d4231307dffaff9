"""Run ffmpeg on one local file, safely, and follow what it reports."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from curator.errors import CuratorError

DAMAGE_HINT = "Get a whole copy of the recording, and check that it plays."

Options = Mapping[str, object]

# These wordings are the same from FFmpeg 4.4 to 9.
_LINE = re.compile(r"(?:\[(?P<part>[^\]]*?) @ \w+\] )*\[(?P<level>[a-z]+)\] (?P<text>.*)")
_RESAMPLING = re.compile(r"ch:(\d+) chl:.* -> ch:(\d+) ")
_DAMAGE_WARNING = re.compile(r"corrupt|mismatch")
_FAILED_PACKET = re.compile(r"Error while decoding stream|Error submitting packet to decoder|Decoding error")
_TORN_END = re.compile(r"File ended prematurely|partial file|incomplete frame")
# Said of whole files: by the output's muxer, at the end of an Opus stream, and on measuring a chained Ogg file.
_HARMLESS = re.compile(r"non monotonically increasing dts|Error parsing Opus packet header|create or replace stream")
_STOPPED_BY_SIGNAL = 255
_INPUT = "INPUT"  # stands for the address in ffmpeg-python, which fails on a name that is not UTF-8


class Stopped(CuratorError):
    """Something ended ffmpeg from outside, which says nothing about the file."""


class FfmpegRun:
    """A running ffmpeg: its output, and a digest of its log as far as `follow` has read it."""

    def __init__(self, process: subprocess.Popen[bytes], log: IO[bytes], address: str) -> None:
        self.output = cast(BufferedReader, process.stdout)
        self.description: list[str] = []  # of the input, as `ffmpeg -i` prints it
        self.length_is_guessed = False
        self.channels_in: list[int] = []  # each time that the stream's parameters change
        self.channels_out = 0
        self.complaints: Counter[str] = Counter()  # by the demuxer or decoder that made them
        self.failed_packets = 0
        self.short_packets = 0
        self.ends_torn = False
        self.last_words = ""
        self._process, self._log, self._address = process, log, os.fsencode(address)
        self._unread = b""
        self._describing = False

    def follow(self) -> None:
        """Read on in the log. What ffmpeg says about some output is there before that output is."""
        while data := self._log.read(1 << 20):
            # A file's name may hold anything, so it is taken out before lines are told apart.
            *lines, self._unread = (self._unread + data).replace(self._address, b"").split(b"\n")
            for line in lines:
                if match := _LINE.match(line.decode(errors="replace").rstrip()):
                    self._digest(match["part"] or "", match["level"], match["text"])

    def finish(self) -> bool:
        """Wait for the end of a run whose output has been read, and say whether it succeeded."""
        status = self._process.wait()
        self.follow()
        if status < 0 or status == _STOPPED_BY_SIGNAL:
            raise Stopped(f"ffmpeg was stopped while it read the file (status {status}).", "Run this again.")
        return status == 0

    def unreadable(self) -> CuratorError:
        cause = self.last_words or "it gives no cause"
        return CuratorError(f"It is damaged, or is not audio or video that ffmpeg can read ({cause}).", DAMAGE_HINT)

    def _digest(self, part: str, level: str, text: str) -> None:
        if level == "info":
            if text.startswith(("Input #", "Output #", "Stream mapping")):
                self._describing = text.startswith("Input #")
            if self._describing and not part:
                self.description.append(text)
        elif level == "verbose":
            if part.startswith("Parsed_aresample") and (counts := _RESAMPLING.match(text)):
                self.channels_in.append(int(counts[1]))
                self.channels_out = int(counts[2])
        elif text.startswith("Estimating duration from bitrate"):
            self.length_is_guessed = True
        elif (level != "warning" or _DAMAGE_WARNING.search(text)) and not _HARMLESS.search(text):
            self.complaints[part] += 1
            self.failed_packets += bool(_FAILED_PACKET.match(text))
            self.short_packets += text.startswith("Packet corrupt")
            self.ends_torn |= bool(_TORN_END.search(text))
            if not text.startswith("Conversion failed"):
                self.last_words = text.strip(": .")[:200]


def require_ffmpeg() -> None:
    if not shutil.which("ffmpeg"):
        raise CuratorError("ffmpeg is not installed.", "Run `curator doctor` to see how to get it.")


@contextmanager
def running(path: Path, streams: str, reading: Options, writing: Options) -> Iterator[FfmpegRun]:
    """Start ffmpeg on these streams of the file, with these input and output options. Leaving the block ends it."""
    import ffmpeg

    require_ffmpeg()
    address = f"file:{path.absolute()}"  # so that it can't be taken for an option or a protocol
    if "end" in reading:  # only a range of its bytes
        address = f"subfile:{address}"
    # A file that is really a playlist must not make ffmpeg open a connection.
    source = ffmpeg.input(_INPUT, threads=1, protocol_whitelist="file,subfile", **reading)
    output = (source[streams] if streams else source).output("pipe:", flush_packets=0, **writing)
    # A phone's AMR is mostly packets that the decoder declines, so no share of them may end the run.
    general = "-nostdin -hide_banner -nostats -v repeat+level+verbose -filter_threads 1 -max_error_rate 1"
    command = [address if word == _INPUT else word for word in output.global_args(*general.split()).compile()]
    environment = os.environ | {"AV_LOG_FORCE_NOCOLOR": "1"}
    with tempfile.TemporaryDirectory() as folder:  # a pipe would fill up, and stall it, on a badly damaged file
        log = Path(folder, "log")
        with (
            log.open("wb") as written,
            log.open("rb") as read,
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=written, env=environment
            ) as process,
        ):
            try:
                yield FfmpegRun(process, read, address)
            finally:
                process.kill()
