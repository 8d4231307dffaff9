"""Where features and trained models live: outside the release, and where a withdrawal can reach them."""

import hashlib
import json
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from baseline.files import renamed_when_done
from baseline.workers import say

WAV_LIST = "wavs.txt"


@dataclass(frozen=True)
class Cache:
    """`features/<WAV hash>/` holds what comes from one WAV, `releases/<manifest hash>/` what comes from many.

    curator's withdrawal goes by this layout, by `wavs.txt` and by the locks of `in_use`.
    """

    folder: Path

    @classmethod
    def beside(cls, release: Path) -> "Cache":
        """Return the project's cache for a release inside a project, else the user's."""
        project = release.resolve().parent.parent
        if (project / "curator.toml").is_file():
            return cls(project / "cache")
        return cls(user_cache_path("asmr-curator"))

    def of_wav(self, sha256: str) -> Path:
        return self.folder / "features" / sha256

    def of_release(self, manifest_sha256: str) -> Path:
        return self.folder / "releases" / manifest_sha256

    def register(self, manifest_sha256: str, wav_sha256s: Iterable[str]) -> None:
        """Record whose audio a release's models will learn from, before any is trained."""
        with writing(self.of_release(manifest_sha256) / WAV_LIST) as scratch:
            scratch.write_text("\n".join(wav_sha256s), "ascii")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Show that a run is going on: a withdrawal refuses to start beside one, and holds back those that follow."""
        from filelock import FileLock

        path = self.folder / f".run-{uuid.uuid4().hex}.lock"
        running = FileLock(path)
        # Where we may not write, neither could a withdrawal of ours.
        with suppress(OSError), FileLock(path.with_name(".start.lock")):
            running.acquire()
        try:
            yield
        finally:
            running.release()
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def in_turn(self, run: str) -> Iterator[None]:
        """Wait for any other process that is making this run. What it finishes is then in the cache."""
        from filelock import FileLock, Timeout

        turn = FileLock(self.folder / f".turn-{run}.lock")
        with suppress(OSError):
            try:
                turn.acquire(blocking=False)
            except Timeout:
                say("The same run is going on elsewhere. Waiting for it to finish.")
                turn.acquire()
        try:
            yield
        finally:
            turn.release()


def digest(*parts: object) -> str:
    """Return a short name for everything that a cached file depends on."""
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()[:10]


@cache
def source_digest(*paths: str | Path) -> str:
    """Name the code that computes something, so that no edit or upgrade is answered from a stale cache."""
    return digest([Path(path).read_text("utf-8") for path in paths])


def writing(destination: Path) -> AbstractContextManager[Path]:
    """Give a scratch path that becomes the destination if the block ends. Two workers may write the same file."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    scratch = destination.with_name(f".{uuid.uuid4().hex}{destination.suffix}")
    return renamed_when_done(scratch, destination)
