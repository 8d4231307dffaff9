"""lhotse's manifests: the recordings, a supervision for each whole WAV, and one for each utterance."""

from pathlib import Path

from curator.release import layout
from curator.release.formats.optional import FOLDERS
from curator.release.rows import Contents, WavSummary
from curator.release.schema import SPLITS, UtteranceRow
from curator.rules.spans import RATE


def write(release: Path, contents: Contents) -> list[str]:
    written = []
    for split in SPLITS:
        entries = contents.wavs_in(split)
        manifests = {
            "recordings": [*map(_recording, entries)],
            "supervisions": [*map(_whole, entries)],
            "utterances": [*map(_utterance, contents.utterances_in(split))],
        }
        for name, rows in manifests.items():
            if rows:  # lhotse fails on an empty manifest
                written.append(f"{FOLDERS['lhotse']}/{name}_{split}.jsonl")
                layout.write_lines(release / written[-1], rows)
    return written


def _recording(entry: WavSummary) -> dict[str, object]:
    return {
        "id": Path(entry.path).stem,
        "sources": [{"type": "file", "channels": [0], "source": entry.path}],
        "sampling_rate": RATE,
        "num_samples": entry.samples,
        "duration": entry.seconds,
        "channel_ids": [0],
    }


def _whole(entry: WavSummary) -> dict[str, object]:
    custom = {"clip": entry.clip, "group": entry.group, "license": entry.license}
    return _supervision(entry, Path(entry.path).stem, 0.0) | {"custom": custom}


def _utterance(row: UtteranceRow) -> dict[str, object]:
    custom = row.model_dump(include={"group", "machine_made", "model", "confidence"}, exclude_none=True)
    return _supervision(row, row.id, row.start) | {"text": row.text, "custom": custom}


def _supervision(row: WavSummary | UtteranceRow, name: str, start: float) -> dict[str, object]:
    place = {"id": name, "recording_id": Path(row.path).stem, "start": start, "duration": row.seconds, "channel": 0}
    return place | {"language": row.language, "speaker": row.person}
