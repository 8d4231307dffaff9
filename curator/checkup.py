"""The checks that `doctor` makes. Each returns what it found, or raises an error with the remedy."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from curator.audio import wav
from curator.audio.check import check_ffmpeg
from curator.catalog.clips import clips_with_audio
from curator.catalog.engine import damaged
from curator.catalog.integrity import is_intact
from curator.catalog.releases import recorded_releases
from curator.errors import CuratorError
from curator.project import NoProject, ProjectFolder, find_root
from curator.reporting import SILENT, Reporter
from curator.text import counted, first_few
from curator.youtube.checks import check_key
from curator.youtube.failures import UPGRADE
from curator.youtube.key import KEY_VARIABLE

YT_DLP_FRESH_DAYS = 90  # yt-dlp itself warns from this age
LOW_DISK_BYTES = 2 * 10**9  # about 17 hours of working copies


class Mark(StrEnum):
    OK = "ok"
    NOTE = "note"  # it limits one feature
    FAULT = "FAULT"  # it stops the work


class CheckResult(NamedTuple):
    mark: Mark
    name: str
    text: str
    remedy: str = ""


def examine(folder: Path | None, reporter: Reporter = SILENT) -> Iterator[CheckResult]:
    """Check the set-up, then the named or nearest project. Only one that can't be opened gives a `project` row."""
    yield _check("ffmpeg", ffmpeg)
    yield _check("espeak-ng", espeak, Mark.NOTE)
    yield _check("sound", sound, Mark.NOTE)
    yield _check("yt-dlp", yt_dlp, Mark.NOTE)
    yield _check("voices", voice_model, Mark.NOTE)
    yield _check("languages", language_models, Mark.NOTE)
    try:
        project = ProjectFolder(find_root(folder), reporter)
    except CuratorError as error:
        is_outside = isinstance(error, NoProject) and not folder
        yield CheckResult(Mark.NOTE if is_outside else Mark.FAULT, "project", error.message, error.hint)
        return
    yield CheckResult(Mark.OK, "settings", counted(len(project.settings.languages), "language"))
    yield _check("catalog", lambda: catalog(project))
    yield _check("audio", lambda: working_copies(project))
    yield _check("releases", lambda: releases(project), Mark.NOTE)
    yield _check("folder", lambda: writable(project))
    yield _check("disk", lambda: disk(project), Mark.NOTE)
    yield _check("YouTube", lambda: youtube(project), Mark.NOTE)
    yield _check("API key", lambda: api_key(project), Mark.NOTE)


def _check(name: str, check: Callable[[], str], mark_if_bad: Mark = Mark.FAULT) -> CheckResult:
    try:
        return CheckResult(Mark.OK, name, check())
    except CuratorError as error:
        return CheckResult(mark_if_bad, name, error.message, error.hint)


def require_program(program: str) -> str:
    """Return its path, or say how to install it."""
    if path := shutil.which(program):
        return path
    managers = {"darwin": "brew install", "win32": "winget install"}
    line = f"{managers.get(sys.platform, 'sudo apt-get install')} {program}"
    raise CuratorError(f"{program} is not installed.", f"Run `{line}`, or its like on your system.")


def ffmpeg() -> str:
    answer = subprocess.run([require_program("ffmpeg"), "-version"], capture_output=True, errors="replace")
    if answer.returncode:
        raise CuratorError(f"ffmpeg does not start: {answer.stderr.strip()[:200]}", "Install ffmpeg again.")
    check_ffmpeg()
    return f"{answer.stdout.partition(' Copyright')[0].removeprefix('ffmpeg ')}; it decodes a test recording"


def espeak() -> str:
    return f"{require_program('espeak-ng')}, which only the demo needs"


def sound() -> str:
    from curator.audio.playback import check_sound

    return check_sound()


def yt_dlp() -> str:
    installed = version("yt-dlp")
    age = (datetime.now(UTC).date() - date(*map(int, installed.split(".")[:3]))).days
    if age > YT_DLP_FRESH_DAYS:
        raise CuratorError(f"It is {age} days old, and YouTube changes often.", UPGRADE)
    return f"version {installed}"


def voice_model() -> str:
    from curator.models.hub import cached_model
    from curator.screening.analyses import voice

    _refuse_if_turned_off("voice")
    if not (os.environ.get(voice.MODEL_VARIABLE) or cached_model(voice.PUBLISHED)):
        raise _not_at_hand("CAM++", "tell voices apart", voice.MODEL_VARIABLE)
    return f"CAM++ is at hand, in {voice.find_model(SILENT).parent}"


def language_models() -> str:
    from curator.models.whisper_files import BASE, SHORT_NAMES, TINY, prepared_whisper
    from curator.screening.analyses import language

    _refuse_if_turned_off("language")
    chosen = language.larger_model()
    sources = [TINY, BASE] if SHORT_NAMES.get(chosen, chosen) == BASE else [chosen]
    if missing := [source for source in sources if not prepared_whisper(source)]:
        raise _not_at_hand(" and ".join(missing), "hear another language", language.MODEL_VARIABLE)
    return f"at hand: {' and '.join(sources)}"


def _refuse_if_turned_off(check: str) -> None:
    from curator.screening.checks import SKIP_VARIABLE, turned_off

    if turned_off(check):
        raise CuratorError(f"{SKIP_VARIABLE} turns the {check} check off.", "Unset it to use the check.")


def _not_at_hand(model: str, purpose: str, variable: str) -> CuratorError:
    hint = f"Run `curator screen` once while online, or set {variable} to a copy."
    return CuratorError(f"Not at hand yet: {model}, without which screening can't {purpose}.", hint)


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
        cause = f"Missing or cut short: {first_few(lost)}."
        raise CuratorError(cause, "`curator fetch` restores downloads; add your own files again. No verdict is lost.")
    return f"{counted(len(kept), 'clip')}, all there"


def _is_whole(path: Path, samples: int) -> bool:
    try:
        return len(wav.read_span(path, samples - 1, samples + 1)) == 1
    except CuratorError:
        return False


def releases(project: ProjectFolder) -> str:
    with project.reading() as db:
        if not (versions := recorded_releases(db)):
            return "none yet"
        from curator.release.leaks import find_leaks

        leaks = [f"Release {version}: {leak}" for version, found in find_leaks(db).items() for leak in found]
    if leaks:
        raise CuratorError(
            "\n".join(leaks), "Scores on these splits may be too high. Export a new version, and share that."
        )
    return f"{counted(len(versions), 'release')}, with no known leak"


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
