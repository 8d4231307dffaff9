"""A Kaldi data folder for each split. The paths in wav.scp start at the release's folder."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from curator.release import layout
from curator.release.formats.optional import FOLDERS
from curator.release.rows import Contents
from curator.release.schema import SPLITS, UtteranceRow
from curator.text import sanitize


def write(release: Path, contents: Contents) -> list[str]:
    written = []
    lengths = {entry.path: entry.seconds for entry in contents.wavs}
    for split in SPLITS:
        for name, table in _tables(contents.utterances_in(split), lengths).items():
            if table:
                written.append(f"{FOLDERS['kaldi']}/{split}/{name}")
                (release / written[-1]).parent.mkdir(parents=True, exist_ok=True)
                # The keys are ASCII, so this is the C locale's order, which Kaldi insists on.
                lines = (" ".join([key, *sanitize(str(table[key])).split()]) + "\n" for key in sorted(table))
                layout.write_text(release / written[-1], "".join(lines))
    return written


def _tables(rows: Sequence[UtteranceRow], lengths: Mapping[str, float]) -> dict[str, Mapping[str, object]]:
    by_id = {f"{row.person}-{row.id}": row for row in rows}  # so that utterances sort as their speakers do
    paths = {Path(row.path).stem: row.path for row in rows}
    transcribed = {key: row for key, row in by_id.items() if row.text is not None}
    by_speaker = defaultdict(list)
    for key in sorted(by_id):
        by_speaker[by_id[key].person].append(key)
    return {
        "wav.scp": paths,
        "reco2dur": {name: lengths[path] for name, path in paths.items()},
        "segments": {key: f"{Path(row.path).stem} {row.start:.7f} {row.end:.7f}" for key, row in by_id.items()},
        "text": {key: row.text or "" for key, row in by_id.items()},
        "utt2spk": {key: row.person for key, row in by_id.items()},
        "spk2utt": {person: " ".join(keys) for person, keys in by_speaker.items()},
        "utt2lang": {key: row.language for key, row in by_id.items()},
        "utt2dur": {key: row.seconds for key, row in by_id.items()},
        "utt2conf": {key: row.confidence for key, row in transcribed.items()},
        "utt2model": {key: f"machine-made {row.model}" for key, row in transcribed.items()},
    }
