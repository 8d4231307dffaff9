"""Delete every trace of one person. Each step can be done twice, and the catalog, which finds them, goes last."""

from pathlib import Path

from curator.audio.fingerprint import fingerprint_wav
from curator.catalog import migrate, people, releases, tombstones, withdrawal
from curator.catalog.engine import Catalog
from curator.catalog.withdrawal import Erasure
from curator.errors import CuratorError
from curator.intake.workspace import sweep
from curator.progress import Failures, track
from curator.project import ProjectFolder
from curator.release.removal import remove_clips
from curator.withdrawal.find import Traces, tombstone_keys

LEFT = "It may still name them: delete it if you can do without it."


def already_withdrawn(project: ProjectFolder, typed: str) -> bool:
    """Recognise a finished withdrawal, and redo its last step in case that was cut short."""
    with project.reading() as db:
        if not tombstones.is_withdrawn(db, *tombstones.person_keys(typed)):
            return False
        try:
            people.find_person(db, typed)
            return False  # it was interrupted earlier than that
        except CuratorError:
            pass
    project.catalog.vacuum()
    return True


def withdraw_person(project: ProjectFolder, traces: Traces) -> Failures:
    """Return the releases and backups too damaged to clean. Any other failure stops it, to be run again."""
    erasure, failures = _erasure(project, traces), Failures()
    with project.writing() as db:
        withdrawal.bury_all(db, erasure)  # from here on, nothing of theirs comes in or is exported
    with project.reading() as db:
        tombstones.write_copy(db, project.withdrawn)
        # Besides those found: any that came in since, and any that only a release knows, as after a restore.
        late = {clip.id for clip in withdrawal.all_clips(db) if clip.person_id in erasure.people} - traces.spared
    for clip_id in traces.clip_ids | late | traces.only_released:
        project.store.path(clip_id).unlink(missing_ok=True)
    for cache in traces.caches:
        cache.forget(traces.wav_sha256s)
    for release in track(traces.releases, "Rewriting releases", len(traces.releases)):
        try:
            remove_clips(release, traces.clips_in(release))
        except CuratorError as error:
            failures.add(str(release), f"{error.message} {LEFT}")
    for path in traces.files:
        path.unlink(missing_ok=True)
    sweep(project)
    for unfinished in project.backups.glob(".*.part"):
        unfinished.unlink()
    for backup in filter(Path.exists, traces.backups):
        try:
            _erase_from_backup(Catalog(backup), erasure)
        except CuratorError as error:
            failures.add(str(backup), f"{error.message} {LEFT}")
    _erase(project.catalog, erasure)
    return failures


def _erasure(project: ProjectFolder, traces: Traces) -> Erasure:
    buried: dict[str, bytes | None] = dict.fromkeys(tombstone_keys(traces))
    for clip in traces.clips:
        if clip.sha256:
            with project.reading() as db:
                packed = releases.fingerprint_of(db, clip.id)
            buried[clip.sha256] = packed or _fingerprint_if_readable(project.store.path(clip.id))
    return Erasure({row.id for row in traces.people}, traces.channels, traces.clip_ids, traces.spared, buried)


def _fingerprint_if_readable(path: Path) -> bytes | None:
    try:
        return fingerprint_wav(path)
    except CuratorError:
        return None


def _erase_from_backup(backup: Catalog, erasure: Erasure) -> None:
    with backup.reading() as db:
        revision = withdrawal.catalog_format(db)
    if revision is None:  # some other program's database
        return
    if revision > migrate.HEAD:
        raise CuratorError("A newer asmr-curator wrote this backup.")
    if revision < migrate.HEAD:
        migrate.upgrade(backup)
    _erase(backup, erasure)


def _erase(catalog: Catalog, erasure: Erasure) -> None:
    with catalog.writing() as db:
        withdrawal.erase(db, erasure)
    catalog.vacuum()  # a page in use can hold stale bytes too
