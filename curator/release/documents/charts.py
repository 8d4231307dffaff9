"""The datasheet's picture: each language's time by split, and by speaker."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, cycle
from pathlib import Path

from jinja2 import Template

from curator.release import layout
from curator.release.documents.markdown import TEMPLATES
from curator.release.rows import WavSummary
from curator.release.schema import SPLITS

FILE = "datasheet.svg"
WIDTH = 370  # of one panel
SPLIT_COLOURS = ("#0072b2", "#e69f00", "#009e73")  # Okabe and Ito's, told apart with any colour vision
SPEAKER_COLOURS = ("#555555", "#aaaaaa")


def seconds_by_person(entries: Iterable[WavSummary]) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)
    for entry in entries:
        seconds[entry.person] += entry.seconds
    return seconds


def draw(release: Path, languages: Mapping[str, Sequence[WavSummary]]) -> str:
    """Fill in an SVG template: loading a plotting library would take a third of a small export's time."""
    minutes = max((sum(entry.seconds for entry in entries) for entries in languages.values()), default=0) / 60 or 1
    decade = 10 ** math.floor(math.log10(minutes / 6))
    step = next(step for step in (decade, 2 * decade, 5 * decade, 10 * decade) if minutes / step <= 6)

    def blocks(seconds: Sequence[float], colours: Sequence[str]) -> list[tuple[float, float, str]]:
        widths = [round(WIDTH * each / 60 / minutes, 2) for each in seconds]
        return list(zip((round(x, 2) for x in accumulate(widths, initial=0.0)), widths, cycle(colours)))

    rows = []
    for name, entries in languages.items():
        splits = [sum(entry.seconds for entry in entries if entry.split == split) for split in SPLITS]
        speakers = sorted(seconds_by_person(entries).values(), reverse=True)
        rows.append((name, [blocks(splits, SPLIT_COLOURS), blocks(speakers, SPEAKER_COLOURS)]))
    ticks = [(f"{step * n:g}", round(WIDTH * step * n / minutes, 2)) for n in range(int(minutes / step) + 1)]
    template = Template((TEMPLATES / f"{FILE}.j2").read_text("utf-8"), autoescape=True, trim_blocks=True)
    legend = zip(SPLITS, SPLIT_COLOURS, strict=True)
    layout.write_text(release / FILE, template.render(rows=rows, ticks=ticks, legend=legend, width=WIDTH))
    return FILE
