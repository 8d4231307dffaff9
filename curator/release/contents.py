"""Write every file that follows from the manifest and the record, so that a withdrawal can write them again."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from curator.files import sha256_of
from curator.release import layout
from curator.release.documents import attribution, datasheet
from curator.release.formats import croissant, loaders
from curator.release.schema import Entry, Fingerprint, Record


def write_contents(
    release: Path,
    record: Record,
    entries: Sequence[Entry],
    fingerprints: Iterable[Fingerprint],
    trusted: Mapping[str, str],
) -> None:
    """Write all but the audio and the runner, and end with the checksums.

    `trusted` holds the hashes of the runner's files. Nothing else is hashed unless it was just written,
    so writing a release again can't make a changed or stray file pass.
    """
    layout.write_record(release, record)
    paths = {entry.path for entry in entries}
    layout.write_lines(release / layout.FINGERPRINTS, (row for row in fingerprints if row.path in paths))
    written = [
        *attribution.write_attribution(release, record, entries),
        *datasheet.write_datasheet(release, record, entries),
        *croissant.write_croissant(release, record, entries),
        *loaders.write_loader_files(release, record, entries),
    ]
    layout.write_lines(release / layout.MANIFEST, entries)
    written += [layout.RECORD, layout.FINGERPRINTS, layout.MANIFEST]
    wavs = {entry.path: entry.sha256 for entry in entries if record.audio}
    layout.write_checksums(release, {**trusted, **wavs, **{path: sha256_of(release / path) for path in written}})


def runner_hashes(checksums: Mapping[str, str]) -> dict[str, str]:
    return {path: sha256 for path, sha256 in checksums.items() if path.startswith(f"{layout.RUNNER}/")}
