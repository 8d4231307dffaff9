"""Bar and delete what was found. Each step can be done twice, and the catalog, which finds it all, goes last."""

from collections.abc import Iterator
from pathlib import Path

from curator.audio.fingerprint import fingerprint_wav
from curator.catalog import migrate, releases, tombstones, withdrawal
from curator.catalog.clips import read_clips
from curator.catalog.engine import Catalog
from curator.catalog.withdrawal import Erasure
from curator.errors import CuratorError
from curator.intake.workspace import sweep
from curator.project import ProjectFolder
from curator.release import caches
from curator.release.removal import remove_clips
from curator.reporting import Failure, Reporter
from curator.rules import names
from curator.rules.records import Clip
from curator.withdrawal.records import Preview

LEFT = "It may still name them: delete it if you can do without it."


def erase(project: ProjectFolder, found: Preview, reporter: Reporter) -> list[Failure]:
    """Return what could not be cleaned. Any other failure stops it, to be run again."""
    catalog, disk = found.catalog, found.disk
    erasure = Erasure(
        people=catalog.person_ids,
        names=catalog.names | catalog.credits,
        channels=catalog.channels,
        clips=catalog.clip_ids,
        spared=catalog.spared,
        tombstones=_tombstones(project, found),
    )
    with project.writing() as db:
        withdrawal.add_tombstones(db, erasure)  # from here on, nothing of theirs comes in or is exported
    with project.reading() as db:
        tombstones.write_copy(db, project.withdrawn)
        barred = tombstones.all_digests(db)
        came_in_since = {clip.id for clip in read_clips(db) if clip.person_id in erasure.people}
    for clip_id in catalog.clip_ids | disk.released_clips | (came_in_since - catalog.spared):
        project.store.remove(clip_id)
    for folder in disk.cached:
        caches.delete(folder)
    failures = [Failure(str(path), why) for path, why in disk.kept_archives.items()]
    for path in [*disk.archives, *disk.files, *project.backups.glob(".*.part")]:
        path.unlink(missing_ok=True)
    for release, clips in reporter.track(disk.releases.items(), "Rewriting releases", len(disk.releases)):
        try:
            remove_clips(release, clips)
        except CuratorError as error:
            failures.append(Failure(str(release), f"{error.message} {LEFT}"))
    sweep(project)
    for backup in filter(Path.exists, disk.backups):
        try:
            _erase_from_backup(Catalog(backup), erasure, barred)
        except CuratorError as error:
            failures.append(Failure(str(backup), f"{error.message} {LEFT}"))
    _erase_from(project.catalog, erasure)
    return failures


def _tombstones(project: ProjectFolder, found: Preview) -> dict[str, bytes | None]:
    """Only their own clips leave a fingerprint: that of a compilation would bar everyone else in it."""
    own = (clip for clip in found.catalog.clips if clip.person_id in found.catalog.person_ids)
    return dict.fromkeys(_keys(found)) | {clip.sha256: _fingerprint(project, clip) for clip in own if clip.sha256}


def _keys(found: Preview) -> Iterator[str]:
    catalog = found.catalog
    yield from catalog.person_ids | found.disk.released_clips
    yield from map(names.name_key, catalog.names)
    yield from map(names.channel_key, catalog.channels)
    yield from (names.file_name_key(path.name) for path in catalog.originals)
    for clip in catalog.clips:
        yield from filter(None, [clip.id, clip.key, clip.sha256])
        if video_id := names.video_id_in(clip.url or ""):
            yield names.video_key(video_id)


def _fingerprint(project: ProjectFolder, clip: Clip) -> bytes | None:
    with project.reading() as db:
        packed = releases.fingerprint_of(db, clip.id)
    try:
        return packed or fingerprint_wav(project.store.path(clip.id))
    except CuratorError:
        return None


def _erase_from_backup(backup: Catalog, erasure: Erasure, barred: frozenset[str]) -> None:
    with backup.reading() as db:
        revision = withdrawal.catalog_format(db)
    if revision is None:  # some other program's database
        return
    if revision > migrate.HEAD:
        raise CuratorError("A newer asmr-curator wrote this backup.")
    if revision < migrate.HEAD:
        migrate.upgrade(backup)
    with backup.reading() as db:
        erasure = withdrawal.widened(db, erasure, barred)
    _erase_from(backup, erasure)


def _erase_from(catalog: Catalog, erasure: Erasure) -> None:
    with catalog.writing() as db:
        withdrawal.erase(db, erasure)
    catalog.vacuum()  # a page in use can hold stale bytes too
