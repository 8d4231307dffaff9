"""Free the disk space of rejected clips that can be downloaded again."""

from dataclasses import dataclass

from curator.catalog import Transaction, clips
from curator.intake.workspace import sweep
from curator.project import ProjectFolder
from curator.rules.consensus import State
from curator.rules.records import Clip


@dataclass(frozen=True)
class Cleaned:
    sizes: list[tuple[Clip, int]]  # each clip with the bytes of its working copy

    @property
    def total_bytes(self) -> int:
        return sum(size for _, size in self.sizes)


def clean(project: ProjectFolder, *, dry_run: bool = False) -> Cleaned:
    """Delete the working copies, or only list them. The clips keep their verdicts, measurements and hash."""
    if dry_run:
        with project.reading() as db:
            return _freeable(project, db)
    sweep(project)
    with project.writing() as db:  # locked first, so that no clip is reopened between the look and the mark
        cleaned = _freeable(project, db)
        for clip, _ in cleaned.sizes:
            clips.update_clip(db, clip.id, cleaned=True)
    for clip, _ in cleaned.sizes:
        project.store.remove(clip.id)
    return cleaned


def _freeable(project: ProjectFolder, db: Transaction) -> Cleaned:
    rejected = [clip for clip in clips.clips_with_audio(db) if clip.state == State.REJECTED and clip.can_be_fetched]
    paths = [(clip, project.store.path(clip.id)) for clip in sorted(rejected, key=lambda clip: clip.source_id)]
    return Cleaned([(clip, path.stat().st_size) for clip, path in paths if path.exists()])
