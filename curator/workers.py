"""Run a batch on every core, or on a Dask cluster, behind one Executor interface."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from multiprocessing.context import SpawnContext, SpawnProcess
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import TypeVar, cast

from curator.errors import CuratorError
from curator.reporting import SILENT, Reporter

Item = TypeVar("Item")
Result = TypeVar("Result")

SCHEDULER_TIMEOUT_SECONDS = 10
MAX_PROCESSES = 61  # Windows refuses a larger pool
MAX_AHEAD = 128  # enough that one slow item leaves no core idle


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pool(scheduler: str | None = None, reporter: Reporter = SILENT) -> AbstractContextManager[Executor]:
    """Give a process for each core, or the cluster whose scheduler is at this address."""
    return _cluster(scheduler, reporter) if scheduler else local_pool()


@contextmanager
def local_pool(processes: int | None = None, *, fork: bool = True) -> Iterator[Executor]:
    """Yield processes, none of which outlives an error, Ctrl-C or this one. A caller with threads must not `fork`."""
    forking = fork and multiprocessing.get_start_method() == "fork"
    context = multiprocessing.get_context() if forking else _FreshContext()
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(min(processes or core_count(), MAX_PROCESSES), context, _prepare_worker)
    try:
        yield executor
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def thread_pool(threads: int | None = None) -> Iterator[Executor]:
    """Yield threads, by default one a core. After an error or Ctrl-C, the work that has not begun is dropped."""
    executor = ThreadPoolExecutor(threads or core_count())
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def prefetched(items: Iterable[Item], count: int) -> Iterator[Item]:
    """Draw `count` items now, and one more for each that is taken. This bounds the work that a generator submits."""
    rest = iter(items)
    drawn = deque(islice(rest, count))

    def in_turn() -> Iterator[Item]:
        while drawn:
            drawn.extend(islice(rest, 1))
            yield drawn.popleft()

    return in_turn()


def in_order(executor: Executor, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `Executor.map`, which holds a future for every item from the start."""
    return (future.result() for future in prefetched((executor.submit(work, item) for item in items), MAX_AHEAD))


class _FreshProcess(SpawnProcess):
    def start(self) -> None:
        """Hide the main module, or each worker would run a user's script again unless it has a `__main__` guard."""
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main


class _FreshContext(SpawnContext):
    Process = _FreshProcess


def _prepare_worker() -> None:
    """Keep to one core: NumPy's own threads spin after each small product, and take time from the other workers."""
    from threadpoolctl import threadpool_limits

    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for a NumPy that is not loaded yet
    threadpool_limits(1, "blas")
    _follow_parent()


def _follow_parent() -> None:
    def exit_with_it() -> None:
        cast(BaseProcess, multiprocessing.parent_process()).join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_it, daemon=True).start()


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


@contextmanager
def _cluster(address: str, reporter: Reporter) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CuratorError("--scheduler needs Dask.", 'Run `pip install ".[cluster]"` in the checkout.') from None
    try:
        client = Client(address, timeout=SCHEDULER_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        hint = "Start one with `dask scheduler`, and pass the address that it prints."
        raise CuratorError(f"No Dask scheduler answers at {address}.", hint) from error
    with client:
        if not client.nthreads():
            reporter.note(f"The scheduler has no workers yet. Waiting for one: `dask worker {address}`.")
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker) as error:
            hint = "Check the scheduler and its workers, and run this again: finished work is kept."
            raise CuratorError(f"The cluster at {address} stopped, or its workers keep dying.", hint) from error
