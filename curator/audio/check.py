"""Try ffmpeg on a recording that is known to be whole."""

import subprocess
import tempfile
from pathlib import Path

from curator.audio.convert import convert
from curator.errors import CuratorError
from curator.rules.spans import RATE


def check_ffmpeg() -> None:
    """Convert a second of Opus in WebM, as YouTube serves it, in the way that `add` and `fetch` do."""
    try:
        seconds = _convert_a_tone()
        if abs(seconds - 1) > 0.1:
            raise CuratorError(f"One second came out as {seconds:.1f}.")
    except CuratorError as error:
        cause = f"ffmpeg fails on a test recording. {error.message}"
        raise CuratorError(cause, "Install a full build of FFmpeg 4.4 or later.") from None


def _convert_a_tone() -> float:
    with tempfile.TemporaryDirectory() as folder:
        tone = Path(folder, "tone.webm")
        encoding = "-nostdin -v error -f lavfi -i sine=d=1:r=48000 -ac 2 -c:a opus -strict experimental"
        answer = subprocess.run(["ffmpeg", *encoding.split(), tone], capture_output=True, errors="replace")
        if answer.returncode:
            raise CuratorError(answer.stderr.strip()[:200])
        return convert(tone, Path(folder, "tone.wav")).samples / RATE
