"""Screen clips at low priority while the caller does something else, such as a review or a fetch.

The work runs in a program of its own, which takes clips on stdin and answers on stdout. A fork would be unsafe beside
the caller's threads, and a thread would hold up its screen.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Self

from curator.project import ProjectFolder
from curator.reporting import SILENT, Failure, Reporter
from curator.screening.checks import Models
from curator.screening.stage import due_analyses, runnable, screen_each


class BackgroundScreening:
    """A context manager. Leaving it stops the work at once, and a later run resumes there."""

    def __init__(self, project: ProjectFolder, reporter: Reporter = SILENT) -> None:
        self.failures: dict[str, Failure] = {}  # by clip id
        self._project, self._models = project, Models(reporter)
        self._waiting: set[str] = set()
        self._stopped = False
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._waiting.clear()  # what is left is put off, and has not failed
        if self._process:
            self._process.kill()
            with suppress(BrokenPipeError), self._process:
                self._listener.join()

    @property
    def waiting(self) -> frozenset[str]:
        """The clips that were added and are neither done nor failed."""
        with self._lock:
            return frozenset(self._waiting)

    def add(self, clip_ids: Iterable[str]) -> None:
        """Queue those that need it, in this order. The first call may download models, and tells the reporter."""
        order = list(clip_ids)
        due = runnable(self._project, order, self._models).keys() - self.waiting
        if not due:
            return
        process = self._process = self._process or self._start()
        assert process.stdin
        with self._lock:
            self._waiting |= due
            if self._stopped:
                self._give_up()
        with suppress(BrokenPipeError):
            pickle.dump(([clip_id for clip_id in order if clip_id in due], self._models.found), process.stdin)
            process.stdin.flush()

    def _start(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self._project.root],
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),  # Windows has no `nice`
        )
        self._listener = threading.Thread(target=self._listen, args=[process.stdout], daemon=True)
        self._listener.start()
        return process

    def _listen(self, answers: IO[bytes]) -> None:
        for clip_id, failure in _messages(answers):
            with self._lock:
                self._waiting.discard(clip_id)
                if failure:
                    self.failures[clip_id] = failure
        with self._lock:
            self._stopped = True
            self._give_up()

    def _give_up(self) -> None:
        cause = "Screening stopped early. `curator screen` tries again, and shows why."
        self.failures |= {clip_id: Failure(clip_id, cause) for clip_id in self._waiting}
        self._waiting.clear()


def _messages(stream: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


def _serve(project: ProjectFolder, requests: IO[bytes], answers: IO[bytes]) -> None:
    from curator.screening.pool import worker_count
    from curator.workers import local_pool

    queue: SimpleQueue[tuple[list[str], dict[str, Any]]] = SimpleQueue()

    def take_requests() -> None:
        for request in _messages(requests):
            queue.put(request)
        os._exit(0)  # the caller is gone

    def answer(clip_id: str, failure: Failure | None = None) -> None:
        pickle.dump((clip_id, failure), answers)
        answers.flush()

    threading.Thread(target=take_requests, daemon=True).start()
    size = 4 * worker_count()  # between batches, see what another run has done meanwhile
    with local_pool(worker_count(), fork=False) as executor:
        while True:
            clip_ids, models = queue.get()
            for batch in (clip_ids[at : at + size] for at in range(0, len(clip_ids), size)):
                with project.reading() as db:
                    due = due_analyses(db, batch, models)
                in_order = {clip_id: due[clip_id] for clip_id in batch if clip_id in due}
                for clip, error in screen_each(project, executor, in_order, models, low_priority=True):
                    answer(clip.id, Failure(clip.name, str(error)) if error else None)
                for clip_id in batch:
                    answer(clip_id)


if __name__ == "__main__":
    with open(os.dup(0), "rb") as _requests, open(os.dup(1), "wb") as _answers:  # noqa: PTH123
        os.dup2(2, 1)  # a library that prints must not garble the answers
        _serve(ProjectFolder(Path(sys.argv[1])), _requests, _answers)
