"""The utterances as audio of their own, since `datasets` and the Hub can't read a part of a file.

They go in zip files with audiofolder's layout. Loose WAVs would be taken for rows of the whole WAVs' table.
"""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from curator.audio import wav
from curator.files import replacing
from curator.release.formats.optional import FOLDERS
from curator.release.rows import Contents
from curator.release.schema import SPLITS, UtteranceRow

PER_ARCHIVE = 1000  # `datasets` reads a zip file's whole index again for each row
LABELS = ("id", "language", "person", "group", "text", "model")


def patterns(contents: Contents) -> dict[str, str]:
    """Return each split's files, for the dataset card."""
    wanted = "datasets" in contents.record.formats and contents.record.audio
    filled = {row.split for row in contents.utterances} if wanted else ()
    return {split: _path(split, "*") for split in SPLITS if split in filled}


def write(release: Path, contents: Contents) -> list[str]:
    licenses = {entry.path: entry.license for entry in contents.wavs}
    written = []
    for split in patterns(contents):
        utterances = contents.utterances_in(split)
        for number, first in enumerate(range(0, len(utterances), PER_ARCHIVE)):
            written.append(_path(split, f"{number:04}"))
            _write_archive(release, release / written[-1], utterances[first : first + PER_ARCHIVE], licenses)
    return written


def _path(split: str, number: str) -> str:
    return f"{FOLDERS['datasets']}/{split}-{number}.zip"


def _write_archive(release: Path, path: Path, utterances: Sequence[UtteranceRow], licenses: Mapping[str, str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as scratch, ZipFile(scratch, "w") as archive:
        archive.writestr(ZipInfo("metadata.parquet"), _metadata(utterances, licenses))  # a bare ZipInfo has no date
        for row in utterances:
            sound = io.BytesIO()
            wav.write_stream(sound, wav.read_blocks(release / row.path, *row.span))
            archive.writestr(ZipInfo(f"{row.id}.wav"), sound.getvalue())


def _metadata(utterances: Sequence[UtteranceRow], licenses: Mapping[str, str]) -> bytes:
    """Parquet states the types, which can't be inferred from a split that has no text."""
    import pyarrow as pa
    import pyarrow.parquet

    types = dict.fromkeys(["file_name", *LABELS, "license"], pa.string())
    types |= {"machine_made": pa.bool_(), "confidence": pa.float64(), "seconds": pa.float64()}
    rows = [
        dict(row) | {"file_name": f"{row.id}.wav", "seconds": row.seconds, "license": licenses[row.path]}
        for row in utterances
    ]
    table = io.BytesIO()
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows, pa.schema(types)), table)
    return table.getvalue()
