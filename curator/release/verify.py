"""Check a release against its own checksums, manifest and rules, and against the leaks found since its export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from curator.audio import wav
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.release import layout, leak_cache, scores
from curator.release.layout import CHECKSUMS, MANIFEST, RECORD, UTTERANCES
from curator.release.rows import WavSummary
from curator.release.schema import SPLITS, Record, UtteranceRow
from curator.reporting import SILENT, Reporter
from curator.rules.licenses import may_ship
from curator.rules.spans import RATE
from curator.text import counted
from curator.workers import in_order, thread_pool

WAV_HEADER_BYTES = 44
LONGEST_UTTERANCE = 30 * RATE


@dataclass
class Findings:
    record: Record
    wavs: list[WavSummary]
    faults: list[str] = field(default_factory=list)
    leaks: list[str] = field(default_factory=list)  # found since its export
    notices: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not (self.faults or self.leaks)


def verify(release: Path, folder: Path | None = None, audio: bool = True, reporter: Reporter = SILENT) -> Findings:
    """Check a release. It needs no project, but asks its own about leaks: in `folder`, or else nearby."""
    found = check_files(release, audio, reporter)
    found.leaks = scores.marked_leaks(release)
    if (known := _ask_projects(release, folder, found)) is not None:
        found.leaks = known
    outdated = scores.outdated_runs(release, found.record)
    for run in scores.runs_of(release) if found.leaks else outdated:
        cause = "it used audio that was later withdrawn" if run in outdated else "the release leaks"
        found.notices.append(f"{layout.SCORES}/{run.name} is tainted: {cause}.")
    return found


def renew_marks(release: Path, folder: Path | None = None) -> None:
    """Mark a release with the leaks that its project knows of now, even if its scores/ folder was deleted."""
    with suppress(CuratorError, OSError):  # whoever reads the release next says what is wrong with it
        found = Findings(layout.read_record(release), layout.read_wavs(release))
        if leaks := _ask_projects(release, folder, found):
            scores.write_marks(release, found.record, leaks)


def _ask_projects(release: Path, folder: Path | None, found: Findings) -> list[str] | None:
    answers = (_ask_project(root, found) for root in layout.projects_near(release, folder))
    return next((leaks for leaks in answers if leaks is not None), None)


def _ask_project(root: Path, found: Findings) -> list[str] | None:
    if (remembered := leak_cache.recall(root, found.record)) is not None:
        return remembered
    from curator.release.leaks import leaks_known_to

    try:
        return leaks_known_to(root, found.record, found.wavs)
    except (CuratorError, OSError) as error:
        found.notices.append(f"The project in {root} could not be asked about leaks: {error}")
        return None


def check_files(release: Path, audio: bool = True, reporter: Reporter = SILENT) -> Findings:
    """Check the folder by itself; without `audio`, all but its WAVs, which is enough to rebuild them."""
    record, entries = layout.read_record(release), layout.read_wavs(release)
    skipped = set() if audio else {entry.path for entry in entries}
    checksums = {path: sha256 for path, sha256 in layout.read_checksums(release).items() if path not in skipped}
    present = set(layout.files_in(release)) - skipped
    wavs = {entry.path: entry for entry in entries if record.audio and audio}
    found = Findings(record, entries)
    found.faults += [f"{path} is missing." for path in sorted((checksums.keys() | wavs.keys()) - present)]
    strays = {path for path in present if path not in checksums or (path.endswith(".wav") and path not in wavs)}
    found.faults += [f"{path} is not part of the release." for path in sorted(strays)]

    def fault_in(path: str) -> str | None:
        return _file_fault(release / path, path, checksums[path], wavs.get(path))

    found.faults += filter(None, map(fault_in, sorted(present - strays - wavs.keys())))
    paths = sorted((present - strays) & wavs.keys())
    with thread_pool() as threads:
        found.faults += filter(None, reporter.track(in_order(threads, fault_in, paths), "Verifying", len(paths)))
    recorded = {MANIFEST: record.manifest_sha256} | {name: table.sha256 for name, table in record.tables.items()}
    for name in (name for name, sha256 in recorded.items() if checksums.get(name) != sha256):
        found.faults.append(f"{name} is not the one that {RECORD} records.")
    if UTTERANCES in record.tables and not found.faults:
        found.faults += _utterance_faults(layout.Lines(release / UTTERANCES, UtteranceRow), entries)
    found.faults += [*_license_faults(entries, record), *_repeats(entries), *_crossings(entries)]
    gaps = [f"{language} has no audio in {split}." for language, split in _gaps(entries)]
    (found.notices if record.withdrawals or record.rebuilt else found.faults).extend(gaps)
    found.notices += _notices(record)
    return found


def _file_fault(file: Path, path: str, expected: str, entry: WavSummary | None) -> str | None:
    if not file.is_file():
        return f"{path} is not a plain file."
    try:
        if sha256_of(file) != expected:
            return f"{path} has changed: it does not match its hash in {CHECKSUMS}."
        if entry is None:
            return None
        if entry.sha256 != expected:
            return f"{path} has changed: it does not match its hash in {MANIFEST}."
        if (samples := wav.sample_count(file)) != entry.samples:
            return f"{path} has {samples:,} samples, but {MANIFEST} says {entry.samples:,}."
        if file.stat().st_size != WAV_HEADER_BYTES + 2 * samples:
            return f"{path} is cut short, or holds something besides its samples."
    except CuratorError as error:
        return error.message
    except OSError as error:
        return f"{path} can't be read ({error.strerror})."
    return None


def _utterance_faults(rows: Iterable[UtteranceRow], entries: Sequence[WavSummary]) -> Iterator[str]:
    wavs = {entry.path: entry for entry in entries}
    for row in rows:
        start, end = row.span
        if not (entry := wavs.get(row.path)) or not start < end <= min(entry.samples, start + LONGEST_UTTERANCE):
            yield f"Utterance {row.id} is not a stretch of at most 30 s within a WAV of the release."
        elif any(getattr(row, key) != getattr(entry, key) for key in ("split", "language", "person", "group")):
            yield f"Utterance {row.id} is not labelled as its WAV is."


def _license_faults(entries: Sequence[WavSummary], record: Record) -> Iterator[str]:
    for entry in entries:
        if not may_ship(entry.license, record.extra_licenses):
            yield f"{entry.path} is under `{entry.license}`, which may not ship."


def _repeats(entries: Sequence[WavSummary]) -> Iterator[str]:
    for first, second in pairwise(sorted(entries, key=lambda entry: (entry.clip, entry.start))):
        if first.clip == second.clip and first.span[1] > second.span[0]:
            yield f"{first.path} and {second.path} hold the same stretch of one clip."


def _crossings(entries: Sequence[WavSummary]) -> Iterator[str]:
    kinds: Mapping[str, str] = {
        "person": "The person",
        "group": "The group of linked people",
        "clip": "The clip",
        "video_id": "The video",
        "sha256": "The audio with the hash",
    }
    for key, kind in kinds.items():
        splits: dict[str | None, dict[str, str]] = defaultdict(dict)
        for entry in entries:
            splits[getattr(entry, key)].setdefault(entry.split, entry.path)
        for value, paths in splits.items():
            if value and len(paths) > 1:
                yield f"{kind} {value} is in more than one split: {', '.join(paths.values())}."
    for entry in entries:
        if not entry.path.startswith(f"{entry.split}/"):
            yield f"{entry.path} is not in the folder of its split, {entry.split}."


def _gaps(entries: Sequence[WavSummary]) -> list[tuple[str, str]]:
    filled = {(entry.language, entry.split) for entry in entries}
    return sorted({(language, split) for language, _ in filled for split in SPLITS} - filled)


def _notices(record: Record) -> Iterator[str]:
    if not record.audio:
        yield "This release has no audio: `curator rebuild` makes it from the sources."
    if pairs := record.history.alike_apart:
        yield f"It may leak: at its export, {counted(pairs, 'pair')} of people in different splits sounded alike."
    if rebuilt := record.rebuilt:
        yield (
            f"It was rebuilt from its sources on {rebuilt.date}, with {counted(rebuilt.equivalent, 'WAV')} "
            f"equivalent but not identical, and {len(rebuilt.lacking):,} lacking."
        )
    for each in record.withdrawals:
        yield (
            f"On {each.date} a withdrawal removed {counted(len(each.clips), 'clip')}; "
            f"the manifest's hash went from {each.manifest_before} to {each.manifest_after}."
        )
