"""Keep the catalog's list of releases and the releases/ folder in step, whatever was killed or restored."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from curator.catalog import releases
from curator.errors import CuratorError
from curator.progress import say
from curator.project import ProjectFolder
from curator.release import layout, scores
from curator.release.schema import Entry, Record
from curator.release.selection.snapshot import take_snapshot
from curator.release.splits.groups import distinct

LOCK = "export or withdrawal"
VERSION = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._+-]{0,62}[A-Za-z0-9])?")


def building(project: ProjectFolder, version: str) -> Path:
    return project.releases / f".{version}.part"


def local_releases(project: ProjectFolder) -> Iterator[Path]:
    return (record.parent for record in sorted(project.releases.glob(f"[!.]*/{layout.RECORD}")))


def record_release(
    project: ProjectFolder, record: Record, entries: Sequence[Entry], settlements: Mapping[str, str]
) -> None:
    placed = [
        {
            "clip_id": clip,
            "split": parts[0].split,
            "samples": sum(part.samples for part in parts),
            "wav_sha256s": [part.sha256 for part in parts],
        }
        for clip, parts in layout.by_clip(entries).items()
    ]
    with project.writing() as db:
        releases.record_release(db, record.version, record.created_at, record.manifest_sha256, placed)
        releases.tie_people(db, {entry.person: entry.split for entry in entries})
        releases.record_settlements(db, settlements)


def is_recorded(project: ProjectFolder, staging: Path) -> bool:
    """Say whether the catalog holds this very build, which then lacks only its last step."""
    try:
        record = layout.read_record(staging)
        with project.reading() as db:
            recorded = releases.recorded_releases(db).get(record.version)
    except CuratorError:
        return False
    return recorded is not None and recorded.created_at == record.created_at


def recover(project: ProjectFolder) -> list[str]:
    """Finish or clear what an interrupted export left, and return the versions finished. Call it under the lock."""
    with project.reading() as db:
        recorded = releases.recorded_releases(db)
    finished = []
    for staging in sorted(project.releases.glob(".*.part")):
        version = staging.name[1:].removesuffix(".part")
        if is_recorded(project, staging) and not (project.releases / version).exists():
            staging.rename(project.releases / version)
            say(f"Finished release {version}, whose export was interrupted at its last step.")
            finished.append(version)
        else:
            shutil.rmtree(staging)
    for folder in local_releases(project):
        # A catalog from an older backup lacks a release, and its clips and people may come back at any later time.
        try:
            record_release(project, layout.read_record(folder), layout.read_manifest(folder), {})
        except CuratorError:
            if folder.name not in recorded:
                raise
    return finished


def mark_leaks(project: ProjectFolder) -> None:
    """Mark the scores of each local release that holds one voice in two splits, and clear marks that no longer hold."""
    with project.reading() as db:
        groups = take_snapshot(db).corpus.groups()
        released = releases.released_clips(db)
    suspects = [group for group in distinct(groups) if len(group.released_in) > 1]
    for folder in local_releases(project):
        leaks = []
        for group in suspects:
            members = {member.id for member in group.members}
            sides = {row.split for row in released if row.version == folder.name and row.person_id in members}
            if len(sides) > 1:
                leaks.append(f"{' and '.join(sorted(members))} are linked, in {' and '.join(sorted(sides))}")
        scores.mark_leak(folder, "; ".join(leaks) + ". Score a later release." if leaks else None)
