"""The whole flow under kills, a full disk, a read-only folder, a missing working copy and a damaged catalog.

Usage: python -m benchmarks.soak      Linux only: it mounts a small disk of its own, in a private namespace.
Every check of screening runs, so set CURATOR_VOICE_MODEL where the speaker model can't be downloaded.
"""

import io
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

import numpy as np

from benchmarks.harness import CURATOR, report, scratch
from benchmarks.screening import messy_corpus
from curator.audio import wav
from curator.audio.decode import decode_blocks
from curator.demo.standin import StandIn, Upload
from curator.rules.spans import RATE
from curator.screening.transcripts.models import MODEL_VARIABLE
from curator.tables import write_csv
from tests.standin import keep_languages, point_at
from tests.support import edit_settings

PRIVATE_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"]
LANGUAGES, PEOPLE, SECONDS, KILLS_A_STEP = ("fr", "ko"), 4, 35, 4
SEED, KINDS = 11, ("music", "voiced", "whisper")
BASELINE = ["--model", "cnn", "--features", "mfcc", "--seconds", "1", "--epochs", "2"]

Step = list[object]
Fault = Callable[[Path], AbstractContextManager[None]]


def openings(language: str) -> list[bytes]:
    """Return a WAV for each voice of the messy corpus: the end of its music, its voiced greeting and some whisper."""
    corpus, files = messy_corpus(SEED), []
    truth = json.loads((corpus / "truth.json").read_text("utf-8"))
    for name in {clip["voice"]: name for name, clip in truth.items() if clip["language"] == language}.values():
        sound, file = np.concatenate(list(decode_blocks(corpus / name))), io.BytesIO()
        spans = [(start, end) for start, end, kind in truth[name]["spans"] if kind in KINDS]
        opening = np.concatenate([sound[int(start * RATE) : int(end * RATE)] for start, end in spans])[8 * RATE :]
        wav.write_stream(file, [(opening[: SECONDS * RATE] * wav.FULL_SCALE).astype(np.int16)])
        files.append(file.getvalue())
    return files


class Soak:
    """One flow, run again for each fault. Each must end as the undisturbed run did."""

    def __init__(self, folder: Path, standin: StandIn) -> None:
        self.folder, self.standin, self.disk = folder, standin, folder / "disk"
        self.root = self.disk / "project"
        self.complaints: list[str] = []
        videos, sounds = [], {language: openings(language) for language in LANGUAGES}
        for language in LANGUAGES:
            for number, sound in enumerate(sounds[language][:PEOPLE]):
                videos.append(video := f"{language}{number:09}")
                standin.add(Upload(video, "ASMR", video, sound, SECONDS, language=language))
        (folder / "own.wav").write_bytes(sounds["ko"][PEOPLE])
        verdicts = [[name, "valid", "proposed"] for name in [*videos, "own.wav"]]
        write_csv(folder / "verdicts.csv", ["clip", "verdict", "keep"], verdicts)
        self.add: Step = ["add", folder / "own.wav", "--language", "ko", "--license", "CC0", "--person", "own"]
        self.imports: list[Step] = [["verdicts", "import", folder / "verdicts.csv", "--as", name] for name in "ab"]
        self.export: Step = ["export", "1", "--transcripts"]
        self.steps: list[Step] = [
            *(["search"], ["fetch"], self.add, ["screen"], ["people", "similar"]),
            *(["packet", "--for", "b", self.disk / "b.zip"], *self.imports, ["transcribe"]),
            *(self.export, ["verify", "1"], ["baseline", self.root / "releases" / "1", *BASELINE], ["backup"]),
        ]

    def start(self) -> None:
        for leftover in self.disk.iterdir():
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        self.standin.api.spent.clear()
        self.must(["init"])
        point_at(self.root, self.standin)
        edit_settings(self.root, "min_seconds = 120", "min_seconds = 5")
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
        audio = [(row["sha256"], row["split"]) for row in _rows(release / "manifest.jsonl")]
        texts = [(row["id"], row["start"], row["end"], row["text"]) for row in _rows(release / "utterances.jsonl")]
        if not any(text for *_, text in texts):
            self.complaints.append("The release has no transcript.")
        return self.verdicts(), audio, texts, scores, self.run(["verify", "1"]), self.run(["doctor"])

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
                    if any([self.run(each, "backups/") for each in (step, ["list"], ["doctor"], self.imports[0])]):  # noqa: C419
                        self.complaints.append("The damage went unnoticed.")
                shutil.copyfile(max((self.root / "backups").iterdir(), key=os.path.getmtime), catalog)
            self.must(step)
        return "damaged in four ways, then restored as the message says"


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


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
        figure = f"{done}; {len(soak.complaints)} unclear; {'the same' if same else 'OTHER'} results"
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
        os.environ |= {"YOUTUBE_API_KEY": standin.api.key, MODEL_VARIABLE: "base"}
        soak = Soak(folder, standin)
        soak.disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", soak.disk], check=True)
        try:
            return run_all(soak)
        finally:
            subprocess.run(["umount", soak.disk], check=True)


if __name__ == "__main__":
    main()
