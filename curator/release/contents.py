"""Write every file that follows from a release's contents, so that a withdrawal or a rebuild can write them again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from curator.files import sha256_of
from curator.release import layout
from curator.release.documents import attribution, card, citation, datasheet
from curator.release.formats import croissant, huggingface, optional
from curator.release.rows import Contents
from curator.release.schema import Entry, FingerprintRow, Stored, TableVersion


def write_contents(
    release: Path, contents: Contents, fingerprints: Iterable[FingerprintRow], runner: Mapping[str, str]
) -> Contents:
    """Write all but the audio and the runner, end with the checksums, and return the contents with their hashes.

    `runner` holds the hashes of the runner's files. Nothing else is hashed unless it was just written,
    so writing a release again can't make a changed or stray file pass.
    """
    tables: dict[str, Iterable[Stored]] = {layout.UTTERANCES: contents.utterances, layout.PURITY: contents.purity}
    versions = {
        name: TableVersion(sha256=layout.lines_hash(tables[name])) for name in tables if name in contents.record.tables
    }
    contents = replace(contents, record=contents.record.model_copy(update={"tables": versions}))
    layout.write_record(release, contents.record)
    paths = {wav.path for wav in contents.wavs}
    layout.write_lines(release / layout.FINGERPRINTS, (row for row in fingerprints if row.path in paths))
    for name in versions:
        layout.write_lines(release / name, tables[name])
    written = [layout.RECORD, layout.FINGERPRINTS, layout.MANIFEST, *versions]
    for write in (attribution.write, datasheet.write, card.write, citation.write, croissant.write, huggingface.write):
        written += write(release, contents)
    layout.write_lines(release / layout.MANIFEST, contents.entries)
    written += optional.write(release, contents)
    wavs = {wav.path: wav.sha256 for wav in contents.wavs if contents.record.audio}
    layout.write_checksums(release, {**runner, **wavs, **{path: sha256_of(release / path) for path in written}})
    return contents


def reduced_to(contents: Contents, entries: Sequence[Entry]) -> Contents:
    """Keep what belongs to these WAVs. A rebuilt one can be a little shorter than its original."""
    lengths, clips = {entry.path: entry.seconds for entry in entries}, {entry.clip for entry in entries}
    utterances = [
        row.model_copy(update={"end": min(row.end, lengths[row.path])})
        for row in contents.utterances
        if row.start < lengths.get(row.path, 0)
    ]
    record = contents.record.model_copy(update={"manifest_sha256": layout.lines_hash(entries)}, deep=True)
    return Contents(record, entries, utterances, [row for row in contents.purity if row.clip in clips])


def runner_hashes(release: Path) -> dict[str, str]:
    checksums = layout.read_checksums(release)
    return {path: sha256 for path, sha256 in checksums.items() if path.startswith(f"{layout.RUNNER}/")}
