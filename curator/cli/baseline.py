"""`curator baseline`, `predict` and `score`: the stand-alone baseline package, behind curator's decoder and tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from baseline.command import HELP, parameters, run_and_print
from baseline.errors import BaselineError
from curator.errors import CuratorError
from curator.progress import next_step

if TYPE_CHECKING:
    from baseline.run import Finished


@contextmanager
def _as_curator_errors() -> Iterator[None]:
    try:
        yield
    except BaselineError as error:
        raise CuratorError(error.message, error.hint) from None


def _run(release: Path, scheduler: str | None = None, **options: Any) -> "Finished":
    from curator.workers import pool

    with _as_curator_errors(), pool(scheduler) as executor:
        return run_and_print(release, executor, **options)


def run_baseline(release: Path, **options: Any) -> Path:
    """Score a release and print the table, as `curator baseline` does. Return the report's folder."""
    return _run(release, **options).folder


@click.command("baseline", help=HELP)
@parameters
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which must share your file system.")
def baseline(release: Path, **options: Any) -> None:
    finished = _run(release, **options)
    next_step(f"open {finished.folder / 'report.html'}")
