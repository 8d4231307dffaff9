"""What every benchmark shares: run a command, measure it, and print one line of the table."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

CURATOR = [sys.executable, "-m", "curator"]
SHARED = Path(__file__).resolve().parents[2] / "shared"
PEERS = SHARED / "tools"


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of all its processes together
    out: str


def measure(*command: object, cwd: Path | None = None, status: int = 0) -> Measured:
    """Run a command as a user would, start-up included."""
    before, started = os.times(), time.perf_counter()
    arguments = [str(part) for part in command]
    with psutil.Popen(arguments, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        peaks: list[int] = [0]
        ended = threading.Event()
        threading.Thread(target=_watch_memory, args=(process, peaks, ended), daemon=True).start()
        out, err = process.communicate()
        seconds, after = time.perf_counter() - started, os.times()
        ended.set()
    if process.returncode != status:
        raise SystemExit(f"{' '.join(arguments)[:200]} ended with status {process.returncode}:\n{err[-2000:]}")
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return Measured(seconds, cpu_seconds, max(peaks) / 1e6, out)


def _watch_memory(process: psutil.Process, peaks: list[int], ended: threading.Event) -> None:
    """Sample ever less often, so that watching costs a long run next to nothing."""
    while not ended.wait(min(0.05 + 0.01 * len(peaks), 0.5)):
        with suppress(psutil.Error):
            sizes = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            peaks.append(sum(getattr(size, "pss", size.rss) for size in sizes))


def report(name: str, figure: str, target: str = "", met: bool | None = None) -> None:
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"| {name} | {figure} | {target} | {verdict} |", flush=True)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="curator-bench-") as folder:
        yield Path(folder)


def practice_corpus(seed: int = 0) -> Path:
    """Return the simulated-whisper corpus, built once for each seed. End the benchmark where it can't be built."""
    if not PEERS.is_dir():
        print(f"Skipped: this needs the recordings and the peers in {SHARED}.")
        raise SystemExit(0)
    folder = Path(tempfile.gettempdir()) / f"curator-practice-{seed}"
    if not (folder / "b.csv").exists():
        measure(sys.executable, PEERS / "practice_corpus.py", folder, "--seed", seed)
    return folder
