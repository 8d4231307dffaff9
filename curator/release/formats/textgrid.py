"""A Praat TextGrid for each WAV."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from praatio.textgrid import IntervalTier, Textgrid

from curator.files import replacing
from curator.release.formats.optional import FOLDERS
from curator.release.rows import Contents
from curator.release.schema import UtteranceRow
from curator.text import sanitize


def write(release: Path, contents: Contents) -> list[str]:
    by_wav = defaultdict(list)
    for row in contents.utterances:
        by_wav[row.path].append(row)
    written = []
    for entry in contents.wavs:
        grid = Textgrid(0, entry.seconds)
        for name, intervals in _tiers(by_wav[entry.path]).items():
            grid.addTier(IntervalTier(name, intervals, 0, entry.seconds))
        written.append(f"{FOLDERS['textgrid']}/{entry.path.removesuffix('.wav')}.TextGrid")
        (release / written[-1]).parent.mkdir(parents=True, exist_ok=True)
        with replacing(release / written[-1]) as scratch:
            grid.save(str(scratch), "long_textgrid", includeBlankSpaces=True)
    return written


def _tiers(rows: Sequence[UtteranceRow]) -> dict[str, list[tuple[float, float, str]]]:
    tiers = defaultdict(list, {"utterance": [(row.start, row.end, row.id) for row in rows]})
    for row in rows:
        if row.text is not None:
            tiers[sanitize(f"text (machine-made by {row.model})")].append((row.start, row.end, sanitize(row.text)))
            tiers["confidence"].append((row.start, row.end, f"{row.confidence:.2f}"))
    return tiers
