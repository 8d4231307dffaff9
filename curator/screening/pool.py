"""The workers that run analyses."""

import os
from concurrent.futures import Executor
from contextlib import AbstractContextManager

from curator.reporting import Reporter
from curator.workers import core_count, local_pool, pool

MAX_WORKERS = 8  # each holds its own copy of the models
NICENESS = 15


def worker_count() -> int:
    return min(core_count(), MAX_WORKERS)


def analysis_pool(jobs: int, scheduler: str | None, reporter: Reporter) -> AbstractContextManager[Executor]:
    return pool(scheduler, reporter) if scheduler else local_pool(min(jobs, worker_count()))


def give_way() -> None:
    """Lower this worker's priority. Its parent keeps its own, since others wait while it writes the catalog."""
    if hasattr(os, "nice"):
        os.nice(max(0, NICENESS - os.nice(0)))
