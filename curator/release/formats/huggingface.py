"""Hugging Face's audiofolder: a row for each WAV."""

from pathlib import Path

from curator.release import layout
from curator.release.schema import SPLITS, Contents

HUB_SPLITS = {"train": "train", "dev": "validation", "test": "test"}
# None of these is ever null: audiofolder infers the types split by split, and refuses a difference.
COLUMNS = {"clip", "language", "person", "group", "start", "seconds", "license"}


def write(release: Path, contents: Contents) -> list[str]:
    written = []
    for split in SPLITS if contents.record.audio else ():
        path, entries = f"{split}/metadata.jsonl", contents.entries_in(split)
        if entries:
            rows = ({"file_name": Path(entry.path).name, **entry.model_dump(include=COLUMNS)} for entry in entries)
            layout.write_lines(release / path, rows)
            written.append(path)
        else:  # a withdrawal has emptied the split, and the loader would fail on an empty file
            (release / path).unlink(missing_ok=True)
    return written
