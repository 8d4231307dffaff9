"""Where features and trained models live: outside the release, and where a withdrawal can reach them."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from baseline.files import renamed_when_done

WAV_LIST = "wavs.txt"


@dataclass(frozen=True)
class Cache:
    """`features/<WAV hash>/` holds what comes from one WAV, `releases/<manifest hash>/` what comes from many."""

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

    def derived_from(self, wav_sha256s: Iterable[str]) -> list[Path]:
        """List the folders that hold features of these WAVs, or models and predictions of a release with one."""
        wanted = set(wav_sha256s)
        features = [folder for folder in self.folder.glob("features/*") if folder.name in wanted]
        lists = self.folder.glob(f"releases/*/{WAV_LIST}")
        return sorted(features + [path.parent for path in lists if wanted & set(path.read_text("ascii").split())])

    def forget(self, wav_sha256s: Iterable[str]) -> list[Path]:
        """Delete what `derived_from` lists, and return it."""
        folders = self.derived_from(wav_sha256s)
        for folder in folders:
            # The list of WAVs goes last, so that an interrupted deletion is found again.
            for path in sorted(folder.iterdir(), key=lambda path: path.name == WAV_LIST):
                path.unlink()
            shutil.rmtree(folder)
        return folders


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
