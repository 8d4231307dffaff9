"""The files that other libraries load: Hugging Face's audiofolder, lhotse and audformat. All paths are relative."""

import json
from collections.abc import Sequence
from pathlib import Path

from curator.release import layout
from curator.release.documents import markdown
from curator.release.schema import SPLITS, Entry, Record
from curator.rules.spans import RATE

CARD = "README.md"
HUB_SPLITS = {"train": "train", "dev": "validation", "test": "test"}
HUB_LICENSES = {"CC0-1.0", "CC-BY-2.0", "CC-BY-2.5", "CC-BY-3.0", "CC-BY-4.0", "CC-BY-SA-3.0", "CC-BY-SA-4.0"}
# None of these is ever null: audiofolder infers the types split by split, and refuses a difference.
HUB_COLUMNS = {"clip", "language", "person", "group", "start", "seconds", "license"}


def write_loader_files(release: Path, record: Record, entries: Sequence[Entry]) -> list[str]:
    by_split = {split: [entry for entry in entries if entry.split == split] for split in SPLITS}
    written = [_write_card(release, record, entries)]
    for split, parts in by_split.items() if record.audio else ():
        rows = [{"file_name": Path(part.path).name, **part.model_dump(include=HUB_COLUMNS)} for part in parts]
        written += _write_lines(release, f"{split}/metadata.jsonl", rows)
    for split, parts in by_split.items() if "lhotse" in record.formats else ():
        written += _write_lines(release, f"lhotse/recordings_{split}.jsonl", [*map(_recording, parts)])
        written += _write_lines(release, f"lhotse/supervisions_{split}.jsonl", [*map(_supervision, parts)])
    if "audformat" in record.formats:
        written += _write_audformat(release, record, entries)
    return written


def _write_lines(release: Path, path: str, rows: Sequence[dict[str, object]]) -> list[str]:
    """Leave no empty file where a withdrawal has emptied a split: the loaders would fail on it."""
    if not rows:
        (release / path).unlink(missing_ok=True)
        return []
    layout.write_lines(release / path, rows)
    return [path]


def _write_card(release: Path, record: Record, entries: Sequence[Entry]) -> str:
    present = {entry.split for entry in entries if record.audio}
    files = [{"split": HUB_SPLITS[split], "path": f"{split}/*"} for split in SPLITS if split in present]
    front = {
        "pretty_name": f"{record.name} {record.version}",
        "language": sorted({entry.language.partition("-")[0] for entry in entries}),
        "license": sorted({entry.license.lower() if entry.license in HUB_LICENSES else "other" for entry in entries}),
        "task_categories": ["audio-classification"],
        "tags": ["whisper", "language-identification"],
    } | ({"configs": [{"config_name": "default", "data_files": files}]} if files else {})
    # JSON is YAML too, and it keeps Norwegian's `no` from being read as false.
    header = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in front.items())
    layout.write_text(release / CARD, f"---\n{header}---\n\n" + markdown.render(CARD, record=record, entries=entries))
    return CARD


def _recording(entry: Entry) -> dict[str, object]:
    return {
        "id": Path(entry.path).stem,
        "sources": [{"type": "file", "channels": [0], "source": entry.path}],
        "sampling_rate": RATE,
        "num_samples": entry.samples,
        "duration": entry.seconds,
        "channel_ids": [0],
    }


def _supervision(entry: Entry) -> dict[str, object]:
    name = Path(entry.path).stem
    whole = {"id": name, "recording_id": name, "start": 0.0, "duration": entry.seconds, "channel": 0}
    custom = entry.model_dump(include={"clip", "group", "license"})
    return whole | {"language": entry.language, "speaker": entry.person, "custom": custom}


def _write_audformat(release: Path, record: Record, entries: Sequence[Entry]) -> list[str]:
    import audformat
    import pandas as pd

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
        parts = [entry for entry in entries if entry.split == split]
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
    import audformat

    try:
        return audformat.utils.map_language(code.partition("-")[0])
    except ValueError:
        return None
