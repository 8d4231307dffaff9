"""The working copies: one 16 kHz mono WAV a clip, to whose hash the verdicts are bound."""

from dataclasses import dataclass
from pathlib import Path

from curator.errors import CuratorError
from curator.files import sha256_of
from curator.rules.records import Clip

RESTORE_HINT = "Restore it from a copy, or add or fetch the clip again."


@dataclass(frozen=True)
class AudioStore:
    folder: Path

    def path(self, clip_id: str) -> Path:
        """Say where a working copy belongs, without looking at it."""
        return self.folder / f"{clip_id}.wav"

    def verified(self, clip: Clip) -> Path:
        """Return the path of a working copy that still has the hash on record."""
        path = self.path(clip.id)
        try:
            found = sha256_of(path)
        except FileNotFoundError:
            raise CuratorError(f"{path} is missing.", RESTORE_HINT) from None
        except OSError as error:
            raise CuratorError(f"{path} can't be read ({error.strerror}).", RESTORE_HINT) from None
        if found != clip.sha256:
            raise CuratorError(f"{path} has changed since it was added.", RESTORE_HINT)
        return path

    def is_intact(self, clip: Clip) -> bool:
        try:
            return bool(self.verified(clip))
        except CuratorError:
            return False

    def install(self, clip_id: str, staged: Path) -> None:
        staged.replace(self.path(clip_id))

    def remove(self, clip_id: str) -> None:
        self.path(clip_id).unlink(missing_ok=True)
