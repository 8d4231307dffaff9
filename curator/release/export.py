"""Make a release: gate, plan, build beside its place, verify, then rename in."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version as installed_version
from pathlib import Path

from sqlalchemy import func, select

import baseline
from curator import timestamps
from curator.catalog import people, releases
from curator.catalog.schema.corpus import clips
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.progress import Failures, track
from curator.project import Project
from curator.release import documents, gate, layout, ledger, pieces
from curator.release.corpus import Snapshot, take_snapshot
from curator.release.layout import SPLITS, Entry, Record
from curator.release.plan import Placed, Plan, make_plan
from curator.release.trimming import Reason
from curator.release.verify import verify_release
from curator.screening.measurements import Measurements
from curator.workers import core_count


@dataclass(frozen=True)
class Draft:
    """A release as it will be, before anything is written."""

    snapshot: Snapshot
    plan: Plan
    failures: Failures


def refuse_version(project: Project, version: str) -> None:
    if not ledger.VERSION.fullmatch(version):
        raise CuratorError(f"`{version}` can't name a release.", "Use letters, digits, dots and dashes, as in 1.0.")
    project.releases.mkdir(exist_ok=True)
    if any(folder.name.lower() == version.lower() for folder in project.releases.iterdir()):
        raise CuratorError(f"Release {version} exists, and a release never changes.", "Choose a new version.")


def draft_release(project: Project, without: Collection[str], settle: Mapping[str, str]) -> Draft:
    """Bring the accepted clips' screening and evidence up to date, and decide what ships."""
    failures = Failures()
    with project.reading() as db:
        snapshot = take_snapshot(db)
        sides = {people.find_person(db, person): side for person, side in settle.items()}
        if not snapshot.corpus.cuts:
            states = db.execute(select(clips.c.state, func.count()).group_by(clips.c.state))
            raise gate.nothing_accepted(dict(states.tuples().all()))
    gate.apply_gate(snapshot, project.settings, without)
    passed = [cut for cut in snapshot.corpus.cuts if cut.kept]
    damaged = gate.damaged_working_copies(project, [snapshot.clips[cut.id] for cut in passed], failures)
    for cut in passed:
        if cut.id in damaged:
            cut.keep([], Reason.DAMAGED, damaged[cut.id])
    ledger.mark_leaks(project)
    return Draft(snapshot, make_plan(snapshot.corpus, project.settings.release, sides), failures)


def write_release(project: Project, version: str, draft: Draft, audio: bool, formats: Sequence[str]) -> Path:
    staging = ledger.building(project, version)
    try:
        entries = _write_audio(project, draft, staging, audio)
        layout.write_text(staging / layout.MANIFEST, layout.as_lines(entries))
        record = _record(project, version, sha256_of(staging / layout.MANIFEST), audio, formats)
        _refuse_changed_version(project, record)
        skipped = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(Path(baseline.__file__).parent, staging / "baseline", ignore=skipped, copy_function=_copy)
        documents.write_documents(staging, record, entries)
        known = {entry.path: entry.sha256 for entry in entries if audio}
        others = [path for path in layout.files_in(staging) if path not in known]
        layout.write_checksums(staging, known | layout.hashes_of(staging, others))
        if faults := verify_release(staging).faults:
            raise CuratorError("\n".join(["The new release failed its checks:", *faults]), "Run this again.")
    except BaseException:
        shutil.rmtree(staging, ignore_errors=True)
        raise
    return ledger.publish(project, record, entries, draft.plan.settlements)


def _write_audio(project: Project, draft: Draft, staging: Path, audio: bool) -> list[Entry]:
    for split in SPLITS:
        (staging / split).mkdir(parents=True)

    def write(placed: Placed) -> list[Entry]:
        clip, evidence = draft.snapshot.clips[placed.cut.id], draft.snapshot.evidence.get(placed.cut.id)
        heard = Measurements(seconds=clip.seconds, whisper_seconds=0)
        entries = []
        for span in placed.cut.kept:
            destination = staging / pieces.piece_path(placed, span)
            sha256 = pieces.write_piece(project.audio_path(clip.id), clip, span, destination, audio)
            entries.append(pieces.describe(placed, span, sha256, clip, evidence, heard))
        return entries

    placed = draft.plan.placed
    with ThreadPoolExecutor(core_count()) as threads:
        entries = [entry for each in track(threads.map(write, placed), "Writing", len(placed)) for entry in each]
    for split in () if audio else SPLITS:
        (staging / split).rmdir()
    return entries


def _copy(source: str, destination: str) -> None:
    """Copy the contents alone: an installed package may be read-only."""
    Path(destination).write_bytes(Path(source).read_bytes())


def _record(project: Project, version: str, manifest_sha256: str, audio: bool, formats: Sequence[str]) -> Record:
    settings = project.settings.release
    shares = {split: getattr(settings.shares, split) for split in SPLITS}
    return Record(
        version=version,
        name=settings.name,
        created_at=timestamps.now(),
        made_by=f"asmr-curator {installed_version('asmr-curator')}",
        project=project.id,
        audio=audio,
        formats=sorted(set(formats)),
        shares={split: round(100 * share / sum(shares.values()), 2) for split, share in shares.items()},
        seed=settings.seed,
        max_minutes_a_person=settings.max_minutes_a_person,
        extra_licenses=list(settings.extra_licenses),
        manifest_sha256=manifest_sha256,
    )


def _refuse_changed_version(project: Project, record: Record) -> None:
    """A release that was moved away or deleted may be made again, but only as it was."""
    with project.reading() as db:
        earlier = releases.recorded_releases(db).get(record.version)
    if earlier and earlier.manifest_sha256 != record.manifest_sha256:
        message = f"Release {record.version} was exported on {earlier.created_at[:10]} with other contents."
        raise CuratorError(message, "Someone may hold that copy, so choose a new version.")
