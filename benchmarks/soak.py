"""The whole flow under kills, a full disk, a read-only folder, a missing working copy and a damaged catalog.

Usage: python -m benchmarks.soak      Linux only: it mounts a small disk of its own, in a private namespace.
"""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from benchmarks.harness import CURATOR, report, scratch
from curator.demo.standin import StandIn, Upload
from curator.tables import write_csv
from tests.standin import keep_languages, point_at, wav_bytes
from tests.support import edit_settings

PRIVATE_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"]
LANGUAGES, PEOPLE, SECONDS, KILLS_A_STEP = ("en", "fr"), 4, 20, 4
BASELINE = ["--model", "cnn", "--features", "mfcc", "--seconds", "1", "--epochs", "2"]

Step = list[object]
Fault = Callable[[Path], AbstractContextManager[None]]


class Soak:
    """One flow, run again for each fault. Each must end as the undisturbed run did."""

    def __init__(self, folder: Path, standin: StandIn) -> None:
        self.folder, self.standin, self.disk = folder, standin, folder / "disk"
        self.root = self.disk / "project"
        self.complaints: list[str] = []
        videos = [f"{language}{number:09}" for language in LANGUAGES for number in range(PEOPLE)]
        for video in videos:
            standin.add(Upload(video, "ASMR", video, wav_bytes(SECONDS, video), SECONDS, language=video[:2]))
        (folder / "own.wav").write_bytes(wav_bytes(SECONDS, "own"))
        write_csv(folder / "verdicts.csv", ["clip", "verdict"], [[name, "valid"] for name in [*videos, "own.wav"]])
        self.add: Step = ["add", folder / "own.wav", "--language", "en", "--license", "CC0", "--person", "own"]
        self.export: Step = ["export", "1"]
        self.steps: list[Step] = [
            *(["search"], ["fetch"], self.add, ["screen"]),
            ["packet", "--for", "b", self.disk / "b.packet"],
            *(["verdicts", "import", folder / "verdicts.csv", "--as", auditor] for auditor in "ab"),
            *(self.export, ["verify", "1"], ["baseline", self.root / "releases" / "1", *BASELINE], ["backup"]),
        ]

    def start(self) -> None:
        for leftover in self.disk.iterdir():
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        self.standin.api.spent.clear()
        self.must(["init"])
        point_at(self.root, self.standin)
        edit_settings(self.root, "min_seconds = 120", "min_seconds = 10")
        keep_languages(self.root, "".join(f'[languages.{code}]\nkeywords = ["ASMR"]\n' for code in LANGUAGES))

    def command(self, step: Step) -> list[str]:
        return [*CURATOR, "-C", str(self.root), *map(str, step)]

    def run(self, step: Step, *expected: str) -> bool:
        """Return whether it passed. A failure must name one of the expected causes, without a traceback."""
        ended = subprocess.run(self.command(step), capture_output=True, text=True, timeout=300)
        said = (ended.stdout + ended.stderr).lower()
        if "traceback" in said or (ended.returncode and not any(cause in said for cause in expected)):
            self.complaints.append(f"`{step[0]}` said: {ended.stderr[-600:]}")
        return not ended.returncode

    def must(self, step: Step) -> None:
        """A step that got to its end before the fault struck may say that its file is already there."""
        self.run(step, *(["already"] if step[0] in ("export", "packet") else []))

    def verdicts(self) -> list[tuple]:
        with closing(sqlite3.connect(self.root / "catalog.db")) as db:
            return db.execute("SELECT clip_id, auditor, decision FROM verdicts ORDER BY 1, 2").fetchall()

    def ending(self) -> object:
        release = self.root / "releases" / "1"
        scores = [cell["uar"] for path in release.glob("scores/*/scores.json") for cell in _cells(path)]
        manifests = [path.read_text("utf-8") for path in release.glob("manifest.jsonl")]
        audio = [[(row["sha256"], row["split"]) for row in map(json.loads, text.splitlines())] for text in manifests]
        return self.verdicts(), audio, scores, self.run(["verify", "1"]), self.run(["doctor"])

    def undisturbed(self) -> list[float]:
        seconds = []
        for step in self.steps:
            started = time.perf_counter()
            self.must(step)
            seconds.append(time.perf_counter() - started)
        return seconds

    def killed(self, seconds: list[float]) -> str:
        chance, kills = random.Random(0), 0
        for step, usual in zip(self.steps, seconds, strict=True):
            for _ in range(KILLS_A_STEP):
                quiet = subprocess.DEVNULL
                with subprocess.Popen(self.command(step), stdout=quiet, stderr=quiet) as process:
                    time.sleep(chance.uniform(0.3, 1) * usual)
                    process.kill()
                kills += process.returncode < 0
            self.must(step)
        return f"{kills} kills"

    def under(self, faults: list[Fault], *causes: str) -> str:
        refusals = 0
        for step in self.steps:
            for fault in faults:
                with fault(self.disk):
                    if passed := self.run(step, *causes, "already"):
                        break
                refusals += 1
            if not passed:
                self.must(step)
        return f"{refusals} refusals"

    def missing_working_copies(self) -> str:
        for step in self.steps:
            if step is self.export:
                for path in (self.root / "audio").glob("*.wav"):
                    path.unlink()
                if self.run(step, "is missing") or self.run(["doctor"], "missing"):
                    self.complaints.append("The missing audio went unnoticed.")
                self.must(["fetch"])
                self.must(self.add)
            self.must(step)
        return "all deleted, then fetched and added again"

    def damaged_catalog(self) -> str:
        catalog = self.root / "catalog.db"
        for step in self.steps:
            if step is self.export:
                whole = catalog.read_bytes()
                for damaged in (whole[: len(whole) // 2], whole[:8192] + bytes(len(whole) - 8192), b"x" + whole, b""):
                    catalog.write_bytes(damaged)
                    if any([self.run(each, "backups/") for each in (step, ["list"], ["doctor"], self.steps[5])]):  # noqa: C419
                        self.complaints.append("The damage went unnoticed.")
                shutil.copyfile(max((self.root / "backups").iterdir(), key=os.path.getmtime), catalog)
            self.must(step)
        return "damaged in four ways, then restored as the message says"


def _cells(scores: Path) -> list[dict]:
    return json.loads(scores.read_text("utf-8"))["cells"]


def full_but_for(free_bytes: int) -> Fault:
    @contextmanager
    def full(disk: Path) -> Iterator[None]:
        with (disk / "ballast").open("wb") as ballast, suppress(OSError):
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(disk).free - free_bytes)
        yield
        (disk / "ballast").unlink()

    return full


@contextmanager
def read_only(disk: Path) -> Iterator[None]:
    subprocess.run(["mount", "-o", "remount,bind,ro", disk], check=True)
    yield
    subprocess.run(["mount", "-o", "remount,bind,rw", disk], check=True)


def run_all(soak: Soak) -> None:
    soak.start()
    seconds, expected = soak.undisturbed(), soak.ending()
    if soak.complaints:
        raise SystemExit("\n".join(soak.complaints))
    trials = {
        "kill -9": lambda: soak.killed(seconds),
        "full disk": lambda: soak.under([*map(full_but_for, (0, 100_000, 1_000_000))], "space", "disk is full"),
        "read-only folder": lambda: soak.under([read_only], "read-only", "may write"),
        "missing working copies": soak.missing_working_copies,
        "damaged catalog": soak.damaged_catalog,
    }
    for name, trial in trials.items():
        soak.complaints.clear()
        soak.start()
        done, same = trial(), soak.ending() == expected
        figure = f"{done}; {len(soak.complaints)} unclear; {'the same' if same else 'OTHER'} verdicts, audio and score"
        report(f"Soak: {name}", figure, "clear messages, nothing lost", same and not soak.complaints)
        print(*soak.complaints, sep="\n", end="", file=sys.stderr)


def main() -> None:
    if sys.argv[1:] != ["inside"]:
        if not shutil.which("unshare") or subprocess.run([*PRIVATE_MOUNTS, "true"]).returncode:
            return print("Skipped: the soak run needs Linux's user namespaces.")
        raise SystemExit(
            subprocess.run([*PRIVATE_MOUNTS, sys.executable, "-m", "benchmarks.soak", "inside"]).returncode
        )
    with scratch() as folder, StandIn() as standin:
        os.environ["YOUTUBE_API_KEY"] = standin.api.key
        soak = Soak(folder, standin)
        soak.disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", soak.disk], check=True)
        try:
            return run_all(soak)
        finally:
            subprocess.run(["umount", soak.disk], check=True)


if __name__ == "__main__":
    main()
