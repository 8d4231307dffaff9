"""Time each command, the API and the packet's page on 3, 10 and 100 hours of untidy clips.

Usage: python -m benchmarks.commands [HOURS]...      100 hours take about half an hour on two cores, and 35 GB of disk.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import large_project
from benchmarks.harness import CURATOR, Measured, measure, report, scratch
from benchmarks.many_hours import write_clips
from benchmarks.packet import time_page
from curator.tables import write_csv

SEED = 11  # guided no choice
HOURS = (3, 10, 100)
STREAMING = ("add", "screen", "export", "verify")
LINEAR, FLAT = 1.15, 1.25  # the most that time an hour, and memory, may grow from 10 hours to 100
WITHOUT = "es"  # this seed has too few Spanish speakers for three splits
PACKET_CLIPS = 10

API_CALLS = {
    "Project.clips, .people and .agreement": "project.clips(), project.people(), project.agreement()",
    "Project.screening of every clip": "[project.screening(clip.id).keep for clip in project.clips()]",
    "Project.export": f"project.export('api', without=[{WITHOUT!r}], audio=False)",
    "Utterance.audio of a whole release": "sum(len(it.audio()) for it in curator.Release('releases/1').utterances())",
}


class Timings:
    def __init__(self, root: Path) -> None:
        self.root, self.runs = root, dict[str, Measured]()

    def command(self, name: str, *arguments: object) -> Measured:
        return self._keep(name, measure(*CURATOR, "-C", self.root, *name.split(), *arguments))

    def call(self, name: str, code: str) -> None:
        script = f"import curator; project = curator.Project('.'); {code}"
        self._keep(name, measure(sys.executable, "-c", script, cwd=self.root))

    def _keep(self, name: str, run: Measured) -> Measured:
        print(f"{name}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, {run.megabytes:.0f} MB", file=sys.stderr)
        self.runs[name] = run
        return run


def collect(timed: Timings, folder: Path) -> None:
    timed.command("init")
    settings = timed.root / "curator.toml"  # the clips hold under two minutes of whisper
    settings.write_text(settings.read_text("utf-8").replace("min_seconds = 120", "min_seconds = 10"), "utf-8")
    timed.command("add", folder / "clips.csv")
    timed.command("screen")


def judge(timed: Timings, folder: Path) -> None:
    timed.command("inspect", folder / "0.wav")
    timed.command(f"packet --limit {PACKET_CLIPS}", "--for", "b", folder / "b.zip")
    timed.command("cuts export", "0.wav", folder / "0.TextGrid")
    for auditor in "ab":
        timed.command("verdicts import", folder / "verdicts.csv", "--as", auditor)
    for name in ("status", "list", "people list", "people similar", "query speakers", "agreement"):
        timed.command(name)
    timed.command("adjudicate --list", "--as", "a")
    for name in ("search --dry-run", "clean", "backup", "doctor"):
        timed.command(name)


def publish(timed: Timings) -> None:
    timed.command("export --dry-run", "1", "--without", WITHOUT)
    timed.command("export", "1", "--without", WITHOUT)
    timed.command("verify", "1")
    timed.command("export --no-audio", "2", "--without", WITHOUT)
    for name, code in API_CALLS.items():
        timed.call(name, code)


def run_models(timed: Timings, folder: Path) -> None:
    """These cost a fixed time for each second of audio, and hours on the larger projects."""
    release = timed.root / "releases" / "1"
    timed.command("transcribe --model base")
    timed.command("rebuild", timed.root / "releases" / "2", folder / "rebuilt")
    timed.command("baseline --model cnn --features mfcc --seconds 2 --epochs 1", release)
    timed.command("predict", release, folder / "0.wav")
    rows = [json.loads(line) for line in (release / "manifest.jsonl").read_text("utf-8").splitlines()]
    guesses = [[row["path"], row["language"]] for row in rows if row["split"] == "test"]
    write_csv(folder / "guesses.csv", ["path", "prediction"], guesses)
    timed.command("score", release, folder / "guesses.csv")


def every_command(folder: Path, hours: int) -> dict[str, Measured]:
    write_clips(folder, hours, SEED)
    timed = Timings(folder / "project")
    collect(timed, folder)
    judge(timed, folder)
    time_page(folder / "b.zip")
    publish(timed)
    if hours == min(HOURS):
        run_models(timed, folder)
    timed.command("withdraw --yes", json.loads(timed.command("list --json").out.splitlines()[0])["person"])
    return timed.runs


def quick_commands() -> None:
    with scratch() as folder:
        root = large_project.build(folder).root
        for command, target in {"--help": 0.2, "status": 0.6, "list": 0.6, "list --json": 0.6}.items():
            seconds = float(np.median([measure(*CURATOR, "-C", root, *command.split()).seconds for _ in range(5)]))
            name = f"`{command}`, 100,000 sources and 30,000 clips"
            report(name, f"{seconds:.2f} s", f"under {target} s", seconds < target)


def main() -> None:
    quick_commands()
    runs: dict[str, dict[int, Measured]] = defaultdict(dict)
    for hours in map(int, sys.argv[1:] or HOURS):
        with scratch() as folder:
            for name, run in every_command(folder, hours).items():
                runs[name][hours] = run
    for name, by_hours in runs.items():
        figures = [f"{hours} h: {run.seconds:.1f} s, {run.megabytes:.0f} MB" for hours, run in by_hours.items()]
        if name in STREAMING and {10, 100} <= set(by_hours):
            small, large = by_hours[10], by_hours[100]
            met = large.seconds <= LINEAR * 10 * small.seconds and large.megabytes <= FLAT * small.megabytes
            report(f"`{name}`", "; ".join(figures), "linear time, flat memory", met)
        else:
            report(f"`{name}`", "; ".join(figures))


if __name__ == "__main__":
    main()
