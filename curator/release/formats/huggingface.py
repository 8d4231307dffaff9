"""Hugging Face's audiofolder: a row for each WAV."""

from pathlib import Path

from curator.release import layout
from curator.release.rows import Contents, WavSummary
from curator.release.schema import SPLITS

HUB_SPLITS = {"train": "train", "dev": "validation", "test": "test"}
# None of these is ever null: audiofolder infers the types split by split, and refuses a difference.
COLUMNS = ("clip", "language", "person", "group", "start", "seconds", "license")


def write(release: Path, contents: Contents) -> list[str]:
    written = []
    for split in SPLITS if contents.record.audio else ():
        path, entries = f"{split}/metadata.jsonl", contents.wavs_in(split)
        if entries:
            layout.write_lines(release / path, map(_row, entries))
            written.append(path)
        else:  # a withdrawal has emptied the split, and the loader would fail on an empty file
            (release / path).unlink(missing_ok=True)
    return written


def _row(wav: WavSummary) -> dict[str, object]:
    return {"file_name": Path(wav.path).name} | {name: getattr(wav, name) for name in COLUMNS}
