"""Let a held clip into releases again."""

from collections.abc import Iterable

from curator.catalog.clips import find_clip
from curator.catalog.evidence import lift_hold
from curator.errors import CuratorError
from curator.project import ProjectFolder


def admit_clips(project: ProjectFolder, clips: Iterable[str], reason: str) -> None:
    if not reason.strip():
        raise CuratorError("The reason is empty.", "Say why the clip may still ship.")
    with project.changing() as db:
        for clip in clips:
            lift_hold(db, find_clip(db, clip), reason.strip())
