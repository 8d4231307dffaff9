"""Run a batch on every core, or on a Dask cluster, behind one Executor interface."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, as_completed
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from baseline.workers import core_count, local_pool
from curator.errors import CuratorError
from curator.progress import say

__all__ = ["core_count", "each_finished", "pool"]

Item = TypeVar("Item")
Result = TypeVar("Result")

SCHEDULER_TIMEOUT_SECONDS = 10


def pool(scheduler: str | None = None) -> AbstractContextManager[Executor]:
    """Give a process for each core, or the cluster whose scheduler is at this address."""
    return _cluster(scheduler) if scheduler else local_pool()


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
def _cluster(address: str) -> Iterator[Executor]:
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
            say(f"The scheduler has no workers yet. Waiting for one: `dask worker {address}`.")
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker) as error:
            hint = "Check the scheduler and its workers, and run this again: finished work is kept."
            raise CuratorError(f"The cluster at {address} stopped, or its workers keep dying.", hint) from error
