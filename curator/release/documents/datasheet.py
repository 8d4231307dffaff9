"""The datasheet: the paper's tables for this corpus, and how the corpus came about."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from curator.release import layout
from curator.release.documents import charts, markdown
from curator.release.documents.citation import citation
from curator.release.purity.summary import Summary, labelled
from curator.release.rows import Contents, WavSummary
from curator.release.schema import SPLITS, AgreementRow, UtteranceRow
from curator.rules.languages import language_name
from curator.rules.spans import RATE
from curator.screening.results import FLAG_MEANINGS
from curator.text import clock

FILE = "DATASHEET.md"
CHUNK_LENGTHS = (RATE // 2, RATE, 2 * RATE)  # Song et al. (2023)


def write(release: Path, contents: Contents) -> list[str]:
    record, entries, credits = contents.record, contents.wavs, contents.credits.values()
    codes = sorted({entry.language for entry in entries}, key=language_name)
    languages = {labelled(code): [entry for entry in entries if entry.language == code] for code in codes}
    splits = {split: contents.wavs_in(split) for split in SPLITS}
    lengths = [_seconds(parts) for parts in layout.by_clip(entries).values()] or [0.0]
    checked = sorted(credit.evidence.checked for credit in credits if credit.evidence)
    meanings = {str(kind): meaning for kind, meaning in FLAG_MEANINGS.items()}
    text = markdown.render(
        FILE,
        contents=contents,
        record=record,
        citation=citation(record),
        purity=Summary(contents.purity),
        utterances=_utterances(codes, contents.utterances),
        history=record.history,
        total=_by_language("All", entries),
        lengths=[statistics.mean(lengths), statistics.pstdev(lengths), max(lengths)],
        by_language=[_by_language(name, parts) for name, parts in languages.items()],
        by_split=[_by_split(split, parts) for split, parts in (splits | {"All": entries}).items()],
        shares=[[name, *(_share(parts, split) for split in SPLITS)] for name, parts in languages.items()],
        licenses=sorted(Counter(credit.license for credit in credits).items()),
        checked=checked[:1] + checked[-1:],
        admitted=sum(bool(credit.evidence and credit.evidence.admitted_despite) for credit in credits),
        adjudicated=sum(credit.adjudicated for credit in credits),
        flags=sorted(Counter(meanings.get(flag, flag) for entry in entries for flag in entry.flags).items()),
        agreement=[_agreement(figures) for figures in record.history.agreement],
    )
    layout.write_text(release / FILE, text)
    return [FILE, charts.draw(release, languages)]


def effective_speakers(entries: Iterable[WavSummary]) -> float:
    """Return how many people with equal time would be as varied: the inverse of Simpson's index."""
    times = charts.seconds_by_person(entries).values()
    return sum(times) ** 2 / (sum(seconds**2 for seconds in times) or 1)


def _seconds(entries: Iterable[WavSummary]) -> float:
    return sum(entry.seconds for entry in entries)


def _speakers(entries: Iterable[WavSummary]) -> int:
    return len({entry.person for entry in entries})


def _by_language(name: str, entries: Sequence[WavSummary]) -> list[object]:
    whisper = sum(entry.whisper_seconds for entry in entries)
    counts = [_speakers(entries), f"{effective_speakers(entries):.1f}", len(layout.by_clip(entries))]
    return [name, *counts, clock(_seconds(entries)), clock(whisper)]


def _by_split(name: str, entries: Sequence[WavSummary]) -> list[object]:
    chunks = [sum(max(0, entry.samples // (length // 2) - 1) for entry in entries) for length in CHUNK_LENGTHS]
    speakers = [_speakers(entries), f"{effective_speakers(entries):.1f}"]
    return [name, *speakers, len(entries), clock(_seconds(entries)), *chunks]


def _utterances(codes: Sequence[str], rows: Iterable[UtteranceRow]) -> list[list[object]]:
    figures = [(row.language, row.seconds, row.confidence) for row in rows]
    groups = {labelled(code): [each for each in figures if each[0] == code] for code in codes}
    table: list[list[object]] = []
    for name, group in (groups | {"All": figures}).items():
        confidences = [confidence for _, _, confidence in group if confidence is not None]
        median = f"{statistics.median(confidences):.2f}" if confidences else None
        table.append([name, len(group), clock(sum(seconds for _, seconds, _ in group)), len(confidences), median])
    return table


def _share(entries: Sequence[WavSummary], split: str) -> str:
    parts = [entry for entry in entries if entry.split == split]
    return f"{_seconds(parts) / (_seconds(entries) or 1):.0%} ({_speakers(parts)})"


def _agreement(figures: AgreementRow) -> list[object]:
    def shown(value: float | None) -> str:
        return "undefined" if value is None else f"{value:.2f}"

    interval = "" if figures.kappa_low is None else f" ({shown(figures.kappa_low)} to {shown(figures.kappa_high)})"
    raw = "undefined" if figures.raw is None else f"{figures.raw:.0%}"
    return [figures.of, figures.clips, raw, shown(figures.kappa) + interval, shown(figures.ac1), shown(figures.alpha)]
