"""Write a drafted release: build it beside its place, verify it, then rename it in."""

import base64
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version as installed_version
from pathlib import Path

import baseline
from curator import timestamps
from curator.audio.fingerprint import fingerprint_wav
from curator.catalog import releases
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.progress import track
from curator.project import ProjectFolder
from curator.release import contents, layout, ledger, pieces
from curator.release.documents.history import gather_history
from curator.release.schema import SPLITS, Entry, Fingerprint, Record
from curator.release.selection.draft import Draft
from curator.release.selection.plan import Placed
from curator.release.verify import verify_release
from curator.screening.stored import read_screening
from curator.workers import core_count


def refuse_version(project: ProjectFolder, version: str) -> None:
    if not ledger.VERSION.fullmatch(version):
        raise CuratorError(f"`{version}` can't name a release.", "Use letters, digits, dots and dashes, as in 1.0.")
    project.releases.mkdir(exist_ok=True)
    if any(folder.name.lower() == version.lower() for folder in project.releases.iterdir()):
        raise CuratorError(f"Release {version} already exists, and a release never changes.", "Choose a new version.")


def write_release(project: ProjectFolder, version: str, draft: Draft, audio: bool, formats: Sequence[str]) -> Path:
    staging = ledger.building(project, version)
    try:
        entries = _write_audio(project, draft, staging, audio)
        record = _record(project, version, draft, entries, audio, formats)
        _refuse_changed_version(project, record)
        contents.write_contents(staging, record, entries, _fingerprints(project, draft, entries), _copy_runner(staging))
        if faults := verify_release(staging).faults:
            hint = "Run this again. If two clips hold the very same sound, have an auditor exclude it from one."
            raise CuratorError("\n".join(["The new release failed its checks:", *faults]), hint)
        ledger.record_release(project, record, entries, draft.plan.settlements)
    except BaseException:
        if not ledger.is_recorded(project, staging):
            shutil.rmtree(staging, ignore_errors=True)
        raise
    # It was recorded first, so that no release is ever seen whose people could still move.
    return staging.rename(project.releases / version)


def _write_audio(project: ProjectFolder, draft: Draft, staging: Path, audio: bool) -> list[Entry]:
    for split in SPLITS:
        (staging / split).mkdir(parents=True)

    def write(placed: Placed) -> list[Entry]:
        clip, evidence = draft.snapshot.clips[placed.cut.id], draft.snapshot.evidence.get(placed.cut.id)
        with project.reading() as db:
            heard = read_screening(db, clip.id)
        assert heard  # the gate lets no unscreened clip through
        source, written = project.store.path(clip.id), []
        for span in placed.cut.kept:
            path = pieces.piece_path(placed, span)
            sha256 = pieces.write_piece(source, clip, span, staging / path, audio)
            written.append(pieces.describe(placed, span, sha256, clip, evidence, heard))
        return written

    placed = draft.plan.placed
    with ThreadPoolExecutor(core_count()) as threads:
        rows = [row for each in track(threads.map(write, placed), "Writing", len(placed)) for row in each]
    for split in () if audio else SPLITS:
        (staging / split).rmdir()
    return rows


def _fingerprints(project: ProjectFolder, draft: Draft, entries: Sequence[Entry]) -> Iterator[Fingerprint]:
    """Yield them one by one, since together they grow with the audio. A whole clip's is known from screening."""
    for entry in entries:
        is_whole = entry.span == (0, draft.snapshot.clips[entry.clip].samples)
        with project.reading() as db:
            known = releases.fingerprint_of(db, entry.clip) if is_whole else None
        packed = known or fingerprint_wav(project.store.path(entry.clip), *entry.span)
        yield Fingerprint(path=entry.path, base64=base64.b64encode(packed).decode())


def _copy_runner(staging: Path) -> dict[str, str]:
    """Copy the contents alone, since an installed package may be read-only, and return the hashes."""
    source, hashes = Path(baseline.__file__).parent, {}
    for name in layout.files_in(source):
        if not Path(name).name.startswith("."):
            copy = staging / layout.RUNNER / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, copy)
            hashes[f"{layout.RUNNER}/{name}"] = sha256_of(copy)
    return hashes


def _record(
    project: ProjectFolder, version: str, draft: Draft, entries: Sequence[Entry], audio: bool, formats: Sequence[str]
) -> Record:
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
        manifest_sha256=layout.manifest_hash(entries),
        history=gather_history(project, version, draft, entries),
    )


def _refuse_changed_version(project: ProjectFolder, record: Record) -> None:
    """A release that was moved away or deleted may be made again, but only as it was."""
    with project.reading() as db:
        earlier = releases.recorded_releases(db).get(record.version)
    if earlier and earlier.manifest_sha256 != record.manifest_sha256:
        message = f"Release {record.version} was exported on {earlier.created_at[:10]} with other contents."
        raise CuratorError(message, "Someone may hold that copy, so choose a new version.")
