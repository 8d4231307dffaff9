"""The datasheet: the paper's tables for this corpus, and how the corpus came about."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from baseline.chunks import PAPER_SECONDS, chunk_count, chunk_length
from curator.release import layout
from curator.release.documents import charts, markdown
from curator.release.schema import SPLITS, Agreement, Entry, Record
from curator.rules.languages import language_name
from curator.screening.results import FLAG_MEANINGS
from curator.text import clock

FILE = "DATASHEET.md"


def write_datasheet(release: Path, record: Record, entries: Sequence[Entry]) -> list[str]:
    codes = sorted({entry.language for entry in entries}, key=language_name)
    languages = {f"{language_name(code)} ({code})": [e for e in entries if e.language == code] for code in codes}
    splits = {split: [entry for entry in entries if entry.split == split] for split in SPLITS}
    clips = layout.by_clip(entries)
    lengths = [_seconds(parts) for parts in clips.values()] or [0.0]
    checked = sorted(entry.evidence.checked for entry in entries if entry.evidence)
    meanings = {str(kind): meaning for kind, meaning in FLAG_MEANINGS.items()}
    text = markdown.render(
        FILE,
        record=record,
        history=record.history,
        total=_by_language("All", entries),
        lengths=[statistics.mean(lengths), statistics.pstdev(lengths), max(lengths)],
        by_language=[_by_language(name, parts) for name, parts in languages.items()],
        by_split=[_by_split(split, parts) for split, parts in (splits | {"All": entries}).items()],
        shares=[[name, *(_share(parts, split) for split in SPLITS)] for name, parts in languages.items()],
        licenses=sorted(Counter(parts[0].license for parts in clips.values()).items()),
        checked=checked[:1] + checked[-1:],
        admitted=sum(bool(parts[0].evidence and parts[0].evidence.admitted_despite) for parts in clips.values()),
        adjudicated=sum(parts[0].adjudicated for parts in clips.values()),
        flags=sorted(Counter(meanings.get(flag, flag) for entry in entries for flag in entry.flags).items()),
        agreement=[_agreement(figures) for figures in record.history.agreement],
    )
    layout.write_text(release / FILE, text)
    return [FILE, *charts.draw_charts(release, languages)]


def effective_speakers(entries: Iterable[Entry]) -> float:
    """Return how many people with equal time would be as varied: the inverse of Simpson's index."""
    times = charts.seconds_by_person(entries).values()
    return sum(times) ** 2 / (sum(seconds**2 for seconds in times) or 1)


def _seconds(entries: Iterable[Entry]) -> float:
    return sum(entry.seconds for entry in entries)


def _speakers(entries: Iterable[Entry]) -> int:
    return len({entry.person for entry in entries})


def _by_language(name: str, entries: Sequence[Entry]) -> list[object]:
    whisper = sum(end - start for entry in entries for start, end in entry.whisper)
    counts = [_speakers(entries), f"{effective_speakers(entries):.1f}", len(layout.by_clip(entries))]
    return [name, *counts, clock(_seconds(entries)), clock(whisper)]


def _by_split(name: str, entries: Sequence[Entry]) -> list[object]:
    chunks = [sum(chunk_count(entry.samples, chunk_length(length)) for entry in entries) for length in PAPER_SECONDS]
    speakers = [_speakers(entries), f"{effective_speakers(entries):.1f}"]
    return [name, *speakers, len(entries), clock(_seconds(entries)), *chunks]


def _share(entries: Sequence[Entry], split: str) -> str:
    parts = [entry for entry in entries if entry.split == split]
    return f"{_seconds(parts) / (_seconds(entries) or 1):.0%} ({_speakers(parts)})"


def _agreement(figures: Agreement) -> list[object]:
    def shown(value: float | None) -> str:
        return "undefined" if value is None else f"{value:.2f}"

    interval = "" if figures.kappa_low is None else f" ({shown(figures.kappa_low)} to {shown(figures.kappa_high)})"
    raw = "undefined" if figures.raw is None else f"{figures.raw:.0%}"
    return [figures.of, figures.clips, raw, shown(figures.kappa) + interval, shown(figures.ac1), shown(figures.alpha)]
