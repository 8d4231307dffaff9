"""Write a drafted release into a folder: its WAVs, the runner, and all that describes them."""

import base64
import shutil
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from importlib.metadata import version as installed_version
from pathlib import Path

from curator import timestamps
from curator.audio.fingerprint import fingerprint_wav
from curator.catalog import releases
from curator.catalog.transcripts import transcripts_of
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.project import ProjectFolder
from curator.release import layout, pieces
from curator.release.contents import write_contents
from curator.release.documents.history import gather_history
from curator.release.rows import Contents, WavSummary
from curator.release.schema import (
    SPLITS,
    Entry,
    FingerprintRow,
    Publication,
    Record,
    TableVersion,
    UtteranceRow,
)
from curator.release.selection.draft import Draft, screening_of
from curator.release.selection.plan import Placed
from curator.release.utterances import rows_for
from curator.reporting import Reporter
from curator.screening.utterances import utterances
from curator.workers import in_order, thread_pool

# Found by its place, not imported: a user's own baseline.py may hide the package.
RUNNER_SOURCE = Path(__file__).resolve().parents[1].with_name(layout.RUNNER)


@dataclass(frozen=True)
class ExportOptions:
    version: str
    audio: bool
    formats: Sequence[str]
    transcripts: bool


def write_release(
    project: ProjectFolder, draft: Draft, options: ExportOptions, folder: Path, reporter: Reporter
) -> Contents:
    def write_clip(placed: Placed) -> tuple[list[Entry], list[UtteranceRow]]:
        screening = screening_of(project, placed.clip)
        hashes = pieces.write_pieces(project.store.path(placed.clip.id), placed, folder, options.audio)
        entries = pieces.describe(placed, hashes, draft.evidence.get(placed.clip.id), screening)
        with project.reading() as db:
            stored = transcripts_of(db, placed.clip)
        return entries, list(rows_for(entries, utterances(screening, placed.kept), stored))

    if options.transcripts:
        _transcribe(project, draft, reporter)
    for split in SPLITS:
        (folder / split).mkdir(parents=True)
    with thread_pool() as threads:
        placed = draft.plan.placed
        _write_rows(folder, reporter.track(in_order(threads, write_clip, placed), "Writing", len(placed)))
        for split in () if options.audio else SPLITS:
            (folder / split).rmdir()
        entries, wavs = layout.Lines(folder / layout.MANIFEST, Entry), layout.read_wavs(folder)
        record = _record(project, draft, options, wavs, sha256_of(entries.path))
        contents = Contents(record, entries, layout.Lines(folder / layout.UTTERANCES, UtteranceRow), draft.purity)
        return write_contents(folder, contents, _fingerprints(project, draft, wavs, threads), _copy_runner(folder))


def _write_rows(folder: Path, clips: Iterable[tuple[list[Entry], list[UtteranceRow]]]) -> None:
    """Put each clip's rows on disk as they come, since together they grow with the audio."""
    with (folder / layout.MANIFEST).open("wb") as manifest, (folder / layout.UTTERANCES).open("wb") as listed:
        for entries, rows in clips:
            manifest.writelines(layout.as_lines(entries))
            listed.writelines(layout.as_lines(rows))


def _transcribe(project: ProjectFolder, draft: Draft, reporter: Reporter) -> None:
    """Transcribe just what ships. A release never changes, so a failure here stops it."""
    from curator.screening.transcripts.stage import transcribe

    spans = {each.clip.id: utterances(screening_of(project, each.clip), each.kept) for each in draft.plan.placed}
    if failures := transcribe(project, spans, reporter=reporter).failures:
        message = f"{failures[0].name} could not be transcribed, so nothing was released: {failures[0].cause}"
        raise CuratorError(message, "Mend that, or export without --transcripts.")


def _fingerprints(
    project: ProjectFolder, draft: Draft, entries: Sequence[WavSummary], threads: Executor
) -> Iterator[FingerprintRow]:
    """Yield them one by one, since together they grow with the audio. A whole clip's is known from screening."""

    def fingerprint(entry: WavSummary) -> FingerprintRow:
        packed = None
        if entry.span == (0, draft.corpus.clips[entry.clip].samples):
            with project.reading() as db:
                packed = releases.fingerprint_of(db, entry.clip)
        packed = packed or fingerprint_wav(project.store.path(entry.clip), *entry.span)
        return FingerprintRow(path=entry.path, base64=base64.b64encode(packed).decode())

    yield from in_order(threads, fingerprint, entries)


def _copy_runner(folder: Path) -> dict[str, str]:
    """Copy the contents alone, since an installed package may be read-only, and return the hashes."""
    hashes = {}
    for name in layout.files_in(RUNNER_SOURCE):
        if not Path(name).name.startswith("."):
            copy = folder / layout.RUNNER / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(RUNNER_SOURCE / name, copy)
            hashes[f"{layout.RUNNER}/{name}"] = sha256_of(copy)
    return hashes


def _record(
    project: ProjectFolder, draft: Draft, options: ExportOptions, wavs: Sequence[WavSummary], manifest_sha256: str
) -> Record:
    settings = project.settings.release
    shares = {split: getattr(settings.shares, split) for split in SPLITS}
    return Record(
        version=options.version,
        name=settings.name,
        created_at=timestamps.now(),
        made_by=f"asmr-curator {installed_version('asmr-curator')}",
        project=project.id,
        audio=options.audio,
        formats=list(options.formats),
        shares={split: round(100 * share / sum(shares.values()), 2) for split, share in shares.items()},
        seed=settings.seed,
        max_minutes_a_person=settings.max_minutes_a_person,
        extra_licenses=list(settings.extra_licenses),
        manifest_sha256=manifest_sha256,
        history=gather_history(project, options.version, draft, wavs),
        publication=Publication.model_validate(settings.model_dump()),
        tables=dict.fromkeys([layout.UTTERANCES, layout.PURITY], TableVersion(sha256=layout.lines_hash([]))),
    )
