"""Run the whole flow as a user would type it, against the stand-in."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from curator import settings, workers
from curator.demo import cast
from curator.demo.standin import StandIn, Upload
from curator.demo.synthesis import recording
from curator.errors import CuratorError
from curator.project import CATALOG_NAME, ProjectFolder
from curator.reporting import Reporter
from curator.screening.checks import SKIP_VARIABLE
from curator.tables import write_csv
from curator.youtube.key import KEY_VARIABLE

NOTICE = "The demo's audio is synthetic and its verdicts are scripted, so its scores say nothing about real whisper."
NOTICE_FILE = "DEMO.txt"
PACKET = f"{cast.FRIEND}.zip"
VERSION = "demo"
SHORT_BASELINE = ["--model", "cnn", "--features", "mfcc", "--seconds", "2", "--epochs", "4"]


def run_tour(folder: Path, reporter: Reporter) -> None:
    """Build the demo project in the folder, or finish the one that is there."""
    for program in ("ffmpeg", "espeak-ng"):
        if not shutil.which(program):
            raise CuratorError(f"The demo needs {program}, which is not installed.", "`curator doctor` says how.")
    _claim(folder)
    reporter.note(NOTICE)
    defaults = settings.load_settings(settings.TEMPLATE)
    parts = cast.parts(defaults)
    with workers.pool() as pool:
        recipes = [part.recipe for part in parts]
        sounds = reporter.track(pool.map(recording, recipes), "Generating voices", len(parts))
        uploads = [cast.upload(defaults, part.recipe, sound) for sound, part in zip(sounds, parts, strict=True)]

    with StandIn([*uploads, *cast.unusable_uploads(uploads[0])]) as standin:
        _write_settings(folder, standin.endpoint)
        # Those two checks would download models, to hear one synthetic voice say words at random.
        environment = os.environ | {KEY_VARIABLE: standin.api.key, SKIP_VARIABLE: "language,voice"}

        def step(*arguments: str | Path) -> None:
            _run(["-C", str(folder), *map(str, arguments)], environment, reporter)

        step("search")
        step("fetch")
        step("screen")
        for seat, auditor in enumerate(cast.AUDITORS):
            step("verdicts", "import", _write_verdicts(folder, seat, parts, uploads), "--as", auditor, "--scripted")
        step("agreement")
        release = folder / "releases" / VERSION
        if not release.exists():
            step("export", VERSION)
        step("verify", release)
        step("baseline", release, *SHORT_BASELINE)
        for name in (cast.USER, cast.FRIEND):
            step("auditors", "add", name)
        if not (folder / PACKET).exists():
            step("packet", "--for", cast.FRIEND, folder / PACKET)
        step("status")


def _claim(folder: Path) -> None:
    """Synthetic clips must never land in a real project."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / NOTICE_FILE).exists():
        raise CuratorError(f"{folder} is not empty.", "Name a new folder: `curator demo DIR`.")
    (folder / NOTICE_FILE).write_text(NOTICE + "\n", "utf-8")
    if not (folder / CATALOG_NAME).exists():
        ProjectFolder.create(folder)


def _write_settings(folder: Path, endpoint: str) -> None:
    path = folder / settings.FILE_NAME
    text = path.read_text("utf-8")
    name = "Demo corpus (synthetic audio, scripted verdicts)"
    for setting, value in {"endpoint": f'"{endpoint}"', "pause_seconds": 0, "name": f'"{name}"'}.items():
        text = re.sub(rf"(?m)^(# )?{setting} = .*$", f"{setting} = {value}", text)
    path.write_text(text, "utf-8")


def _write_verdicts(folder: Path, seat: int, parts: list[cast.Part], uploads: list[Upload]) -> Path:
    path = folder / f"{cast.AUDITORS[seat]}.csv"
    judged = [(upload.id, part.answers[seat]) for part, upload in zip(parts, uploads, strict=True) if part.answers]
    write_csv(path, ["clip", "verdict", "reason", "keep"], [[video, *answer, "proposed"] for video, answer in judged])
    return path


def _run(arguments: list[str], environment: dict[str, str], reporter: Reporter) -> None:
    command = shlex.join(["curator", *arguments])
    reporter.note(f"\n$ {command}")
    if subprocess.run([sys.executable, "-m", "curator", *arguments], env=environment).returncode:
        raise CuratorError(f"The demo stopped at `{command}`.", "Mend the fault above, and run the demo again.")
