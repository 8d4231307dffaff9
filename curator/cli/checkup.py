"""The checks that `doctor` makes. Each returns what it found, or raises an error with the remedy."""

import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path

from curator.audio import wav
from curator.audio.convert import convert
from curator.catalog.clips import clips_with_audio
from curator.catalog.engine import damaged
from curator.catalog.integrity import is_intact
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.text import counted
from curator.youtube.checks import check_key
from curator.youtube.key import KEY_VARIABLE

YT_DLP_FRESH_DAYS = 90  # yt-dlp itself warns from this age
LOW_DISK_BYTES = 2 * 10**9  # about 17 hours of working copies


def _installed(program: str) -> str:
    if path := shutil.which(program):
        return path
    managers = {"darwin": "brew install", "win32": "winget install"}
    line = f"{managers.get(sys.platform, 'sudo apt-get install')} {program}"
    raise CuratorError(f"{program} is not installed.", f"Run `{line}`, or its like on your system.")


def ffmpeg() -> str:
    answer = subprocess.run([_installed("ffmpeg"), "-version"], capture_output=True, errors="replace")
    if answer.returncode:
        raise CuratorError(f"ffmpeg does not start: {answer.stderr.strip()[:200]}", "Install ffmpeg again.")
    found = answer.stdout.partition(" Copyright")[0].removeprefix("ffmpeg ")
    try:
        _convert_a_tone()
    except CuratorError as error:
        cause = f"ffmpeg {found} fails on a test recording. {error.message}"
        raise CuratorError(cause, "Install a full build of FFmpeg 4.4 or later.") from None
    return f"{found}; it decodes a test recording"


def _convert_a_tone() -> None:
    """Convert a second of Opus in WebM, as YouTube serves it, in the way that `add` and `fetch` do."""
    with tempfile.TemporaryDirectory() as folder:
        tone = Path(folder, "tone.webm")
        encoding = "-nostdin -v error -f lavfi -i sine=d=1:r=48000 -ac 2 -c:a opus -strict experimental"
        answer = subprocess.run(["ffmpeg", *encoding.split(), tone], capture_output=True, errors="replace")
        if answer.returncode:
            raise CuratorError(answer.stderr.strip()[:200])
        seconds = convert(tone, Path(folder, "tone.wav")).samples / RATE
    if abs(seconds - 1) > 0.1:
        raise CuratorError(f"One second came out as {seconds:.1f}.")


def espeak() -> str:
    return f"{_installed('espeak-ng')}, which only the demo needs"


def sound() -> str:
    from curator.audio.playback import check_sound

    return check_sound()


def yt_dlp() -> str:
    installed = version("yt-dlp")
    age = (datetime.now(UTC).date() - date(*map(int, installed.split(".")[:3]))).days
    if age > YT_DLP_FRESH_DAYS:
        hint = f'Run `{sys.executable} -m pip install --upgrade "yt-dlp[default,deno]"`.'
        raise CuratorError(f"It is {age} days old, and YouTube changes often.", hint)
    return f"version {installed}"


def catalog(project: ProjectFolder) -> str:
    with project.reading() as db:
        if not is_intact(db):
            raise damaged(project.catalog.path)
    return "intact"


def working_copies(project: ProjectFolder) -> str:
    with project.reading() as db:
        kept = [clip for clip in clips_with_audio(db) if not clip.cleaned]
    lost = [clip.id for clip in kept if not _is_whole(project.store.path(clip.id), clip.samples)]
    if lost:
        cause = f"Missing or cut short: {', '.join(lost[:5])}{f' and {len(lost) - 5} more' if lost[5:] else ''}."
        raise CuratorError(cause, "`curator fetch` restores downloads; add your own files again. No verdict is lost.")
    return f"{counted(len(kept), 'clip')}, all there"


def _is_whole(path: Path, samples: int) -> bool:
    try:
        return len(wav.read_span(path, samples - 1, samples + 1)) == 1
    except CuratorError:
        return False


def writable(project: ProjectFolder) -> str:
    for folder in filter(Path.is_dir, (project.root, project.audio, project.releases)):
        try:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"x")
        except OSError as error:
            hint = "Check its permissions and its free space."
            raise CuratorError(f"{folder} can't be written to ({error.strerror}).", hint) from None
    return str(project.root)


def disk(project: ProjectFolder) -> str:
    free = shutil.disk_usage(project.root).free
    found = f"{free / 1e9:,.1f} GB free"
    if free < LOW_DISK_BYTES:
        raise CuratorError(f"Only {found}; an hour of audio takes 0.12 GB.", "`curator clean` frees rejected clips.")
    return found


def youtube(project: ProjectFolder) -> str:
    if endpoint := project.settings.youtube.endpoint:
        cause = f"A stand-in at {endpoint} takes its place, as in the demo."
        raise CuratorError(cause, "For real videos, make a new project, or remove `endpoint` from curator.toml.")
    return "no stand-in is set"


def api_key(project: ProjectFolder) -> str:
    if check_key(project):
        return "accepted"
    hint = f"Make a key for the YouTube Data API v3 in the Google Cloud console, and put it in {KEY_VARIABLE}."
    raise CuratorError("There is none, so `search` ignores cities and is slower.", hint)
