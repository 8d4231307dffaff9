"""The utterances as audio of their own, since `datasets` and the Hub can't read a part of a file.

Each split is one zip file in audiofolder's layout. Loose WAVs would be taken for rows of the whole WAVs' table.
"""

import io
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from curator.audio import wav
from curator.files import replacing
from curator.release.formats.optional import FOLDERS
from curator.release.schema import SPLITS, Contents

LABELS = ("id", "language", "person", "group", "text", "model")


def archives(contents: Contents) -> dict[str, str]:
    """Return each split's file."""
    wanted = "datasets" in contents.record.formats and contents.record.audio
    return {split: f"{FOLDERS['datasets']}/{split}.zip" for split in SPLITS if wanted and contents.utterances_in(split)}


def write(release: Path, contents: Contents) -> list[str]:
    paths = archives(contents)
    for split, path in paths.items():
        (release / path).parent.mkdir(exist_ok=True)
        with replacing(release / path) as scratch, ZipFile(scratch, "w") as archive:
            archive.writestr(ZipInfo("metadata.parquet"), _metadata(contents, split))  # a bare ZipInfo has no date
            for row in contents.utterances_in(split):
                sound = io.BytesIO()
                wav.write_stream(sound, wav.read_blocks(release / row.path, *row.span))
                archive.writestr(ZipInfo(f"{row.id}.wav"), sound.getvalue())
    return list(paths.values())


def _metadata(contents: Contents, split: str) -> bytes:
    """Parquet states the types, which can't be inferred from a split that has no text."""
    import pyarrow as pa
    import pyarrow.parquet

    types = dict.fromkeys(["file_name", *LABELS, "license"], pa.string())
    types |= {"machine_made": pa.bool_(), "confidence": pa.float64(), "seconds": pa.float64()}
    licenses = {entry.path: entry.license for entry in contents.entries}
    rows = [
        dict(row) | {"file_name": f"{row.id}.wav", "seconds": row.seconds, "license": licenses[row.path]}
        for row in contents.utterances_in(split)
    ]
    table = io.BytesIO()
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows, pa.schema(types)), table)
    return table.getvalue()
