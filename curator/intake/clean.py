"""Free the disk space of rejected clips that can be downloaded again."""

from dataclasses import dataclass

from curator.catalog import clips, intake
from curator.intake.workspace import sweep
from curator.project import ProjectFolder
from curator.rules.consensus import State


@dataclass(frozen=True)
class Freeable:
    clip_id: str
    name: str
    size: int  # in bytes


def freeable(project: ProjectFolder) -> list[Freeable]:
    with project.reading() as db:
        rejected = [clip for clip in intake.with_audio(db) if clip.state == State.REJECTED]
    paths = [(clip, project.store.path(clip.id)) for clip in rejected if intake.can_be_fetched_again(clip)]
    return [Freeable(clip.id, clip.name, path.stat().st_size) for clip, path in paths if path.exists()]


def free(project: ProjectFolder) -> list[Freeable]:
    """Delete the working copies and return them. The clips keep their verdicts, measurements and hash."""
    sweep(project)
    with project.writing() as db:  # locked first, so that no clip is reopened between the look and the mark
        freed = freeable(project)
        for each in freed:
            clips.update_clip(db, each.clip_id, cleaned=True)
    for each in freed:
        project.store.path(each.clip_id).unlink(missing_ok=True)
    return freed
