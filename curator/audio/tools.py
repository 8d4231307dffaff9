"""Run ffmpeg and ffprobe on one local file, safely."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from curator.errors import CuratorError

# A file that is really a playlist must not make ffmpeg open a connection.
LOCAL_ONLY = {"protocol_whitelist": "file"}
DAMAGE_HINT = "Get a whole copy of the recording, and check that it plays."
LOG_BYTES = 65_536


@dataclass
class Run:
    output: IO[bytes]
    log: str = ""  # the end of what the tool said, once it has finished


def address(path: Path) -> str:
    """Spell a path so that ffmpeg cannot take it for an option or a protocol."""
    return f"file:{path.absolute()}"


def require_tools() -> None:
    for tool in "ffmpeg", "ffprobe":
        if not shutil.which(tool):
            raise CuratorError(f"{tool} is not installed.", "Run `curator doctor` to see how to get it.")


@contextmanager
def running(command: list[str]) -> Iterator[Run]:
    """Yield the running tool, whose output must be read to its end; raise its own words if it fails."""
    require_tools()
    with tempfile.TemporaryFile() as log:  # a pipe would fill up, and stall the tool, on a badly damaged file
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log) as process:
            run = Run(cast(IO[bytes], process.stdout))
            try:
                yield run
            except BaseException:
                process.kill()
                raise
        log.seek(max(0, log.seek(0, 2) - LOG_BYTES))
        run.log = log.read().decode(errors="replace")
    if process.returncode:
        last_words = re.sub(r"^(file:.*: |\[.*?\] )", "", run.log.strip().rpartition("\n")[2]).rstrip(".")
        cause = last_words or f"exit status {process.returncode}"
        raise CuratorError(f"It is damaged, or is not audio or video that ffmpeg can read ({cause}).", DAMAGE_HINT)
