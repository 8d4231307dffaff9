"""Run the whole flow as a user would type it, against the stand-in."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from curator import settings, workers
from curator.checkup import require_program
from curator.demo import script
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
PACKET = f"{script.FRIEND}.zip"
VERSION = "demo"
SHORT_BASELINE = ["--model", "cnn", "--features", "mfcc", "--seconds", "2", "--epochs", "4"]


def run_tour(folder: Path, reporter: Reporter) -> None:
    """Build the demo project in the folder, or finish the one that is there."""
    for program in ("ffmpeg", "espeak-ng"):
        require_program(program)
    _prepare_folder(folder)
    reporter.note(NOTICE)
    defaults = settings.load_settings(settings.TEMPLATE)
    clips = script.demo_clips(defaults)
    with workers.pool() as pool:
        specs = [clip.spec for clip in clips]
        sounds = reporter.track(pool.map(recording, specs), "Generating voices", len(clips))
        uploads = [script.upload(defaults, clip.spec, sound) for sound, clip in zip(sounds, clips, strict=True)]

    with StandIn([*uploads, *script.unusable_uploads(uploads[0])]) as standin:
        _write_settings(folder, standin.endpoint)
        # Those two checks would download models, to hear one synthetic voice say words at random.
        environment = os.environ | {KEY_VARIABLE: standin.api.key, SKIP_VARIABLE: "language,voice"}

        def step(*arguments: str | Path) -> None:
            _run(["-C", str(folder), *map(str, arguments)], environment, reporter)

        step("search")
        step("fetch")
        step("screen")
        for auditor in script.AUDITORS:
            step("verdicts", "import", _write_verdicts(folder, auditor, clips, uploads), "--as", auditor, "--scripted")
        step("agreement")
        release = folder / "releases" / VERSION
        if not release.exists():
            step("export", VERSION)
        step("verify", release)
        step("baseline", release, *SHORT_BASELINE)
        for name in (script.USER, script.FRIEND):
            step("auditors", "add", name)
        if not (folder / PACKET).exists():
            step("packet", "--for", script.FRIEND, folder / PACKET)
        step("status")


def _prepare_folder(folder: Path) -> None:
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


def _write_verdicts(folder: Path, auditor: str, clips: list[script.DemoClip], uploads: list[Upload]) -> Path:
    path, index = folder / f"{auditor}.csv", script.AUDITORS.index(auditor)
    judged = [(upload.id, clip.verdicts[index]) for clip, upload in zip(clips, uploads, strict=True) if clip.verdicts]
    rows = [[video, *verdict, "proposed"] for video, verdict in judged]
    write_csv(path, ["clip", "verdict", "reason", "keep"], rows)
    return path


def _run(arguments: list[str], environment: dict[str, str], reporter: Reporter) -> None:
    command = shlex.join(["curator", *arguments])
    reporter.note(f"\n$ {command}")
    if subprocess.run([sys.executable, "-m", "curator", *arguments], env=environment).returncode:
        raise CuratorError(f"The demo stopped at `{command}`.", "Mend the fault above, and run the demo again.")
