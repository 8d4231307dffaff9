"""Make a release's audio again from its sources, as a release of its own that holds only what matched."""

import base64
import binascii
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from curator import timestamps
from curator.audio import fingerprint, matching, wav
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.release import layout, scores
from curator.release.contents import reduced_to, runner_hashes, write_contents
from curator.release.pieces import copy_span
from curator.release.schema import SPLITS, Entry, FingerprintRow, Rebuilding, Record
from curator.release.sources import Sources, convert_as_recorded, sources_for
from curator.release.verify import check_files, verify
from curator.reporting import SILENT, Reporter
from curator.rules.spans import RATE
from curator.workers import thread_pool
from curator.youtube.errors import Blocked, Gone

WORK = ".work"
SHORTEST_TELLING_SECONDS = 4  # a shorter fingerprint may have too little in it to differ


class Comparison(StrEnum):
    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"  # the same sound, from another decoder or another encoding
    DIFFERENT = "different"
    VANISHED = "vanished"
    FAILED = "failed"  # unknown: a later run may get it


@dataclass(frozen=True)
class Rebuilt:
    entry: Entry  # with the hash and the length of the new WAV
    match: Comparison
    cause: str = ""

    @property
    def usable(self) -> bool:
        return self.match in (Comparison.IDENTICAL, Comparison.EQUIVALENT)


def rebuild(
    release: Path,
    out: Path,
    *,
    places: Sequence[Path] = (),
    cookies: Path | None = None,
    folder: Path | None = None,
    reporter: Reporter = SILENT,
) -> list[Rebuilt]:
    """Compare every WAV, and write `out` unless none matched. Run again, it keeps what did.

    Sources are sought in `places`, among the files of the project in `folder` or nearby, and then on the web.
    """
    found = verify(release, folder, audio=False)
    if found.faults:
        raise CuratorError("\n".join([f"{release} is damaged:", *found.faults]), layout.RESTORE)
    fingerprints = [*layout.Lines(release / layout.FINGERPRINTS, FingerprintRow)]
    out, sources = out.resolve(), sources_for(release, folder, places, cookies)
    staging = _staging(release, out, found.record)
    clips = list(layout.by_clip(layout.read_manifest(release)).values())
    with sources:
        made = _Maker(staging, sources, {row.path: row.base64 for row in fingerprints}).make(clips)
        results = [result for each in reporter.track(made, "Rebuilding", len(clips)) for result in each]
    order = {entry.path: place for place, entry in enumerate(found.wavs)}
    results.sort(key=lambda result: order[result.entry.path])
    if any(result.usable for result in results):
        _finish(release, staging, results, fingerprints)
        scores.write_marks(staging, found.record, found.leaks)
        staging.rename(out)
    else:
        shutil.rmtree(staging)
    return results


def _staging(release: Path, out: Path, record: Record) -> Path:
    """Return the folder to work in, with whatever an earlier run on the same release has made."""
    staging = out.with_name(f".{out.name}.rebuilding")
    if out.is_relative_to(release.resolve()):
        raise CuratorError(f"{out} is inside the release, which never changes.", "Name a folder beside it.")
    if out.is_dir() and not any(out.iterdir()):
        out.rmdir()
    if out.exists():
        rebuilt = (out / layout.RECORD).is_file() and layout.read_record(out).rebuilt
        if not (rebuilt and rebuilt.lacking and rebuilt.manifest_before == record.manifest_sha256):
            raise CuratorError(f"{out} is there already.", "Name a new folder.")
        if faults := check_files(out).faults:
            raise CuratorError(f"{out} has changed since it was rebuilt: {faults[0]}", "Name a new folder.")
        out.rename(staging)
    for folder in (*SPLITS, WORK):
        (staging / folder).mkdir(parents=True, exist_ok=True)
    return staging


@dataclass(frozen=True)
class _Maker:
    staging: Path
    sources: Sources
    fingerprints: Mapping[str, str]

    def make(self, clips: Sequence[list[Entry]]) -> Iterator[list[Rebuilt]]:
        """Convert the user's files on every core, then download the rest one by one."""
        local, remote = [], []
        for parts in clips:
            kept = [self._compare(part) for part in parts if (self.staging / part.path).is_file()]
            if self.sources.is_withdrawn(parts[0]):
                yield [Rebuilt(part, Comparison.VANISHED, "Its speaker has withdrawn.") for part in parts]
            elif len(kept) == len(parts) and all(result.usable for result in kept):
                yield kept
            elif file := self.sources.local(parts[0]):
                local.append((parts, file))
            else:
                remote.append(parts)
        with thread_pool() as threads:
            yield from threads.map(lambda job: self._make_clip(*job), local)
        yield from (self._make_clip(parts, None) for parts in remote)

    def _make_clip(self, parts: list[Entry], file: Path | None) -> list[Rebuilt]:
        whole = self.staging / WORK / f"{parts[0].clip}.wav"
        try:
            if file:
                convert_as_recorded(file, whole, parts[0])
            else:
                self.sources.download(parts[0], whole)
            for part in parts:
                piece = whole.with_suffix(".piece")
                copy_span(whole, part.span, piece)
                piece.replace(self.staging / part.path)
        except Blocked:
            raise
        except CuratorError as error:
            match = Comparison.VANISHED if isinstance(error, Gone) else Comparison.FAILED
            return [Rebuilt(part, match, error.message) for part in parts]
        finally:
            whole.unlink(missing_ok=True)
        results = [self._compare(part) for part in parts]
        different = next((result for result in results if result.match is Comparison.DIFFERENT), None)
        for place, (part, result) in enumerate(zip(parts, results, strict=True)):
            if different and result.match is Comparison.EQUIVALENT and part.seconds < SHORTEST_TELLING_SECONDS:
                results[place] = Rebuilt(part, different.match, different.cause)
        return results

    def _compare(self, entry: Entry) -> Rebuilt:
        path = self.staging / entry.path
        if (sha256 := sha256_of(path)) == entry.sha256:
            return Rebuilt(entry, Comparison.IDENTICAL)
        try:
            original = base64.b64decode(self.fingerprints.get(entry.path, ""))
        except binascii.Error:
            raise CuratorError(f"{layout.FINGERPRINTS} is damaged.", layout.RESTORE) from None
        seconds = wav.sample_count(path) / RATE
        if not seconds or not matching.equivalent(original, fingerprint.fingerprint_wav(path)):
            return Rebuilt(entry, Comparison.DIFFERENT, "Its source no longer has the sound that the auditors heard.")
        whisper = [(start, min(end, seconds)) for start, end in entry.whisper if start < seconds]
        changed = {"sha256": sha256, "seconds": seconds, "whisper": whisper}
        return Rebuilt(entry.model_copy(update=changed), Comparison.EQUIVALENT)


def _finish(release: Path, staging: Path, results: Sequence[Rebuilt], fingerprints: Sequence[FingerprintRow]) -> None:
    original = layout.read_contents(release)
    entries = [result.entry for result in results if result.usable]
    shutil.rmtree(staging / WORK)
    for path in set(layout.files_in(staging)) - {entry.path for entry in entries}:
        (staging / path).unlink()
    runner = runner_hashes(release)
    for path in runner:
        (staging / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(release / path, staging / path)
    contents = reduced_to(original, entries)
    contents.record.audio = True
    contents.record.rebuilt = Rebuilding(
        date=timestamps.now()[:10],
        manifest_before=original.record.manifest_sha256,
        equivalent=sum(result.match is Comparison.EQUIVALENT for result in results),
        lacking=[result.entry.path for result in results if not result.usable],
    )
    write_contents(staging, contents, fingerprints, runner)
