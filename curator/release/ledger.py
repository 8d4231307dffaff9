"""Keep the catalog's list of releases and the releases/ folder in step, whatever was killed or restored."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from curator.catalog import Transaction, releases
from curator.catalog.releases import Labels, RecordedRelease, ReleasedClip
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release import layout
from curator.release.rows import WavSummary
from curator.release.schema import Record
from curator.reporting import SILENT, Reporter

LOCK = "export or withdrawal"


def staging_for(project: ProjectFolder, version: str) -> Path:
    return project.releases / f".{version}.part"


def as_recorded(record: Record) -> RecordedRelease:
    utterances = record.tables[layout.UTTERANCES].sha256 if layout.UTTERANCES in record.tables else None
    return RecordedRelease(record.version, record.created_at, record.manifest_sha256, utterances)


def record_release(db: Transaction, record: Record, entries: Sequence[WavSummary]) -> None:
    placed = []
    for clip, parts in layout.by_clip(entries).items():
        first, samples, hashes = parts[0], sum(part.samples for part in parts), [part.sha256 for part in parts]
        labels = Labels(first.language, first.person, first.license)
        placed.append((ReleasedClip(record.version, clip, first.split, samples, hashes), labels))
    releases.record_release(db, as_recorded(record), placed)


def is_recorded(project: ProjectFolder, staging: Path) -> bool:
    """Say whether the catalog holds this very build, which then lacks only its last step."""
    try:
        record = layout.read_record(staging)
        with project.reading() as db:
            recorded = releases.recorded_releases(db).get(record.version)
    except CuratorError:
        return False
    return recorded is not None and recorded.created_at == record.created_at


def recover(project: ProjectFolder, reporter: Reporter = SILENT) -> list[str]:
    """Finish or clear what an interrupted export left, and return the versions finished. Call it under the lock."""
    with project.reading() as db:
        recorded = releases.recorded_releases(db)
    finished = []
    for staging in sorted(project.releases.glob(".*.part")):
        version = staging.name[1:].removesuffix(".part")
        if is_recorded(project, staging) and not (project.releases / version).exists():
            staging.rename(project.releases / version)
            reporter.note(f"Put release {version} in its place, after an interruption at the last step.")
            finished.append(version)
        else:
            shutil.rmtree(staging)
    for folder in layout.releases_in(project.releases):
        # A catalog from an older backup lacks a release, and its clips and people may come back at any later time.
        try:
            record, entries = layout.read_record(folder), layout.read_wavs(folder)
        except CuratorError:
            if folder.name in recorded:
                continue
            raise
        with project.writing() as db:
            record_release(db, record, entries)
    return finished
