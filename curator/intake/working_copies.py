"""Put in place the one WAV that a project keeps for each clip."""

from pathlib import Path

from curator.audio.convert import Converted
from curator.catalog import Transaction, clips
from curator.project import ProjectFolder
from curator.reporting import Reporter


def install(
    project: ProjectFolder,
    db: Transaction,
    clip_id: str,
    staged: Path,
    audio: Converted,
    reporter: Reporter,
    **origin: object,
) -> None:
    """Call this last in its transaction: a kill then leaves at worst a file that the rerun writes again."""
    clip = clips.get_clip(db, clip_id)
    columns = {"samples": audio.samples, "sha256": audio.sha256, "recipe": audio.recipe | origin}
    clips.update_clip(db, clip_id, **columns, failure=None, cleaned=False)
    project.store.install(clip_id, staged)
    if clip.sha256 not in (None, audio.sha256):
        reporter.note(f"{clip.name}: its audio is not what it was, so any verdicts on it must be given again.")
