"""An audformat database, with a table of WAVs for each split."""

from pathlib import Path

import audformat
import pandas as pd

from curator.release.rows import Contents
from curator.release.schema import SPLITS
from curator.rules.spans import RATE


def write(release: Path, contents: Contents) -> list[str]:
    record, entries = contents.record, contents.wavs
    languages = sorted({entry.language for entry in entries})
    database = audformat.Database(
        record.name,
        source=record.made_by,
        usage=audformat.define.Usage.OTHER,
        languages=sorted(filter(None, map(_iso_639_3, languages))),
        description=f"Version {record.version}. ATTRIBUTION.md gives each clip's licence and credit.",
    )
    database.media["wav"] = audformat.Media("audio", format="wav", sampling_rate=RATE, channels=1, bit_depth=16)
    database.schemes["language"] = audformat.Scheme("str", labels=languages or None)
    database.schemes["person"] = audformat.Scheme("str")
    for split in SPLITS:
        parts = contents.wavs_in(split)
        ends = [pd.Timedelta(part.samples * (10**9 // RATE), "ns") for part in parts]
        index = audformat.segmented_index([part.path for part in parts], [pd.Timedelta(0)] * len(parts), ends)
        database.splits[split] = audformat.Split(split)
        database[split] = audformat.Table(index, split_id=split, media_id="wav")
        for column in database.schemes:
            database[split][column] = audformat.Column(scheme_id=column)
            database[split][column].set([getattr(part, column) for part in parts])
    database.save(str(release), storage_format="parquet")
    return ["db.yaml", *(f"db.{split}.parquet" for split in SPLITS)]


def _iso_639_3(code: str) -> str | None:
    """audformat refuses a language that it does not know; the `language` column still has it."""

    try:
        return audformat.utils.map_language(code.partition("-")[0])
    except ValueError:
        return None
