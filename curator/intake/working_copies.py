"""Check and put in place the one WAV that a project keeps for each clip."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row

from curator.audio.convert import Converted
from curator.catalog import clips
from curator.files import sha256_of
from curator.progress import say
from curator.project import ProjectFolder


def is_intact(project: ProjectFolder, clip: Row[Any]) -> bool:
    path = project.store.path(clip.id)
    return path.is_file() and sha256_of(path) == clip.sha256


def install(
    project: ProjectFolder, db: Connection, clip_id: str, staged: Path, audio: Converted, **origin: object
) -> None:
    """Call this last in its transaction: a kill then leaves at worst a file that the rerun writes again."""
    clip = clips.get_clip(db, clip_id)
    columns = {"samples": audio.samples, "sha256": audio.sha256, "recipe": audio.recipe | origin}
    clips.update_clip(db, clip_id, **columns, failure=None, cleaned=False)
    staged.replace(project.store.path(clip_id))
    if clip.sha256 not in (None, audio.sha256):
        say(f"{clip.name}: its audio is not what it was, so any verdicts on it must be given again.")
