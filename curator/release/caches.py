"""Find and delete what the baselines computed from some WAVs.

The baseline package stands alone, so all that this shares with it is the layout that `baseline/cache.py` describes.
"""

import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from curator.errors import CuratorError
from curator.project import ProjectFolder

WAV_LIST = "wavs.txt"


def derived_from(project: ProjectFolder, wav_sha256s: Collection[str]) -> list[Path]:
    """List the folders that hold features of these WAVs, or models and predictions of a release with one."""
    found = []
    for cache in _caches(project):
        found += [folder for folder in cache.glob("features/*") if folder.name in wav_sha256s]
        for wav_list in cache.glob(f"releases/*/{WAV_LIST}"):
            if any(sha256 in wav_sha256s for sha256 in wav_list.read_text("ascii").split()):
                found.append(wav_list.parent)
    return sorted(found)


def delete(folder: Path) -> None:
    # The list of WAVs goes last, so that an interrupted deletion is found again.
    for path in folder.iterdir():
        if path.name != WAV_LIST and not path.is_dir():
            path.unlink()
    shutil.rmtree(folder)


@contextmanager
def no_baseline_running(project: ProjectFolder) -> Iterator[None]:
    """Refuse while a baseline runs, since it would write the features and models again. New runs wait."""
    with ExitStack() as held:
        for cache in _caches(project):
            held.enter_context(FileLock(cache / ".start.lock"))
            for run in cache.glob(".run-*.lock"):
                try:
                    with FileLock(run, blocking=False):
                        pass
                except Timeout:
                    hint = "Stop it or wait for it to end, and run this again. Nothing was deleted."
                    raise CuratorError("A baseline is running, and may be learning from this audio.", hint) from None
                run.unlink(missing_ok=True)
        yield


def _caches(project: ProjectFolder) -> list[Path]:
    """The user's own cache serves the releases that were moved out of the project."""
    users = user_cache_path("asmr-curator")
    return [project.cache, *[users] * (users.is_dir() and users.resolve() != project.cache.resolve())]
