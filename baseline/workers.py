"""Run batches of tasks on an Executor, with progress and time left on stderr."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path

from baseline.errors import BaselineError

HEAVY_PROCESSES = 2
MAX_PROCESSES = 61  # Windows refuses a larger pool
POLL_SECONDS = 0.5
LOG_EVERY_SECONDS = 30


@dataclass(frozen=True)
class Task:
    """Work that leaves its result in the cache. A long one adds a byte to `ticks` at each of its `steps`."""

    work: Callable[[], None]
    cost: float = 1.0
    ticks: Path | None = None
    steps: int = 1

    def perform(self) -> None:
        # Once glibc has seen a block this large freed, it reuses smaller ones instead of faulting in new pages.
        bytes(31 * 2**20)
        self.work()

    def cost_so_far(self) -> float:
        try:
            return self.cost * min(1, self.ticks.stat().st_size / self.steps) if self.ticks else 0
        except FileNotFoundError:
            return 0


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(processes: int | None = None) -> Iterator[Executor]:
    """Yield a process for each core. None outlives an error, Ctrl-C or the parent's death."""
    executor = ProcessPoolExecutor(min(processes or core_count(), MAX_PROCESSES), initializer=_follow_parent)
    try:
        yield executor
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def narrowed(executor: Executor) -> Iterator[Executor]:
    """Yield a pool for work whose every process holds an encoder or a share of the GPU. A cluster is left as it is."""
    if isinstance(executor, ProcessPoolExecutor):
        with local_pool(min(HEAVY_PROCESSES, core_count())) as narrow:
            yield narrow
    else:
        yield executor


def has_gpu(device: str, executor: Executor) -> bool:
    """Ask a worker, and only where there may be one: PyTorch is slow to import, and unsafe to fork from."""
    likely = device in ("cuda", "mps") or (device == "auto" and shutil.which("nvidia-smi") is not None)
    return likely and executor.submit(_is_gpu, device).result()


def lanes_each(processes: int) -> int:
    """Return the threads that each of so many processes needs, to keep every core busy."""
    return -(-core_count() // processes)


def _is_gpu(device: str) -> bool:
    from baseline.hardware import device_named

    return device_named(device).type != "cpu"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_tasks(executor: Executor, description: str, tasks: Sequence[Task]) -> None:
    """Run every task, the dearest first so that the cores finish together; then raise what went wrong."""
    if not tasks:
        return
    total = sum(task.cost for task in tasks) or 1
    faults: dict[str, BaselineError] = {}
    try:
        running = {executor.submit(task.perform): task for task in sorted(tasks, key=lambda task: -task.cost)}
        with _progress(description, len(tasks)) as show:
            while running:
                for future in wait(running, POLL_SECONDS).done:
                    del running[future]
                    try:
                        future.result()
                    except BaselineError as error:
                        faults[error.message] = error
                left = sum(task.cost - task.cost_so_far() for task in running.values())
                show(len(tasks) - len(running), 1 - left / total)
    except BrokenExecutor:
        hint = "Free some memory and run the same command again: finished work is kept."
        raise BaselineError("A worker process was killed.", hint) from None
    if faults:
        raise BaselineError("\n".join(faults), next(iter(faults.values())).hint)


@contextmanager
def _progress(description: str, count: int) -> Iterator[Callable[[int, float], None]]:
    """Yield a function of the tasks done and the share of the work done: a bar, or lines where stderr is a file."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    started = logged = time.monotonic()
    bar = Progress(BarColumn(), "{task.description}", console=Console(stderr=True), transient=True, auto_refresh=False)
    row = bar.add_task(description, total=1)

    def show(done: int, share: float) -> None:
        nonlocal logged
        now = time.monotonic()
        line = f"{description}: {done} of {count}"
        if 0 < share < 1:
            minutes, seconds = divmod(round((now - started) * (1 - share) / share), 60)
            line += f", {share:.0%}, about {minutes}:{seconds:02} left"
        if sys.stderr.isatty():
            bar.update(row, completed=share, description=line, refresh=True)
        elif done == count or now - logged > LOG_EVERY_SECONDS:
            logged = now
            say(line)

    if sys.stderr.isatty():
        with bar:
            yield show
    else:
        yield show


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(multiprocessing.parent_process(),), daemon=True).start()


def _exit_after(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)
