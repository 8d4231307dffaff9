"""Run ffmpeg on one local file, safely."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from curator.errors import CuratorError

# A file that is really a playlist must not make ffmpeg open a connection.
LOCAL_ONLY = {"protocol_whitelist": "file"}
DAMAGE_HINT = "Get a whole copy of the recording, and check that it plays."
LOG_BYTES = 65_536


def address(path: Path) -> str:
    """Spell a path so that ffmpeg cannot take it for an option or a protocol."""
    return f"file:{path.absolute()}"


def require_ffmpeg() -> None:
    if not shutil.which("ffmpeg"):
        raise CuratorError("ffmpeg is not installed.", "Run `curator doctor` to see how to get it.")


def unreadable(cause: str) -> CuratorError:
    return CuratorError(f"It is damaged, or is not audio or video that ffmpeg can read ({cause}).", DAMAGE_HINT)


@contextmanager
def running(command: list[str]) -> Iterator[IO[bytes]]:
    """Yield ffmpeg's output, which must be read to its end; raise its own words if it fails."""
    require_ffmpeg()
    with tempfile.TemporaryFile() as log:  # a pipe would fill up, and stall it, on a badly damaged file
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log) as process:
            try:
                yield cast(IO[bytes], process.stdout)
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            log.seek(max(0, log.seek(0, 2) - LOG_BYTES))
            last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            last_words = re.sub(r"^(file:.*: |\[.*?\] )", "", last_line).rstrip(".")
            raise unreadable(last_words or f"exit status {process.returncode}")
