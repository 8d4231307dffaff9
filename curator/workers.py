"""Run a batch on every core, or on a Dask cluster, behind one Executor interface."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from typing import TypeVar

from curator.errors import CuratorError

Item = TypeVar("Item")
Result = TypeVar("Result")

SCHEDULER_TIMEOUT_SECONDS = 10


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def pool(scheduler: str | None = None) -> Iterator[Executor]:
    """Yield a process for each core, or the cluster whose scheduler is at this address."""
    if scheduler:
        with _cluster(scheduler) as cluster:
            yield cluster
        return
    executor = ProcessPoolExecutor(core_count(), initializer=_follow_parent)
    try:
        yield executor
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def each_finished(
    executor: Executor, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[tuple[Item, Result | CuratorError]]:
    """Start all the work, then yield each item as it ends, with its result or its expected error."""
    running = {executor.submit(work, item): item for item in items}

    def outcomes() -> Iterator[tuple[Item, Result | CuratorError]]:
        for future in as_completed(running):
            item = running.pop(future)
            try:
                yield item, future.result()
            except CuratorError as error:
                yield item, error

    return outcomes()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(multiprocessing.parent_process(),), daemon=True).start()


def _exit_after(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise CuratorError("--scheduler needs Dask.", 'Run `pip install ".[cluster]"` in the checkout.') from None
    try:
        client = Client(address, timeout=SCHEDULER_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        hint = "Start one with `dask scheduler`, and pass the address that it prints."
        raise CuratorError(f"No Dask scheduler answers at {address}.", hint) from error
    with client:
        yield client.get_executor(pure=False)
