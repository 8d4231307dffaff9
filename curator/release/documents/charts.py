"""The datasheet's picture: each language's time by split, and by speaker."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from curator.files import replacing
from curator.release.schema import SPLITS, Entry

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FILE = "datasheet.svg"
SPLIT_COLOURS = ("#0072b2", "#e69f00", "#009e73")  # Okabe and Ito's, told apart with any colour vision
SPEAKER_COLOURS = ("#555555", "#aaaaaa")


def seconds_by_person(entries: Iterable[Entry]) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)
    for entry in entries:
        seconds[entry.person] += entry.seconds
    return seconds


def draw_charts(release: Path, languages: Mapping[str, Sequence[Entry]]) -> list[str]:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    # A fixed salt and no date make the file the same each time; text is left for the viewer's fonts.
    with matplotlib.rc_context({"svg.hashsalt": "datasheet", "svg.fonttype": "none", "text.parse_math": False}):
        height = 1.3 + 0.32 * len(languages)
        figure = Figure(figsize=(10, height))
        margins = {"left": 0.16, "right": 0.98, "bottom": 0.75 / height, "top": 1 - 0.4 / height, "wspace": 0.06}
        by_split, by_speaker = figure.subplots(1, 2, sharex=True, sharey=True, gridspec_kw=margins)
        for row, entries in enumerate(languages.values()):
            sides = [sum(entry.seconds for entry in entries if entry.split == split) for split in SPLITS]
            _stack(by_split, row, sides, SPLIT_COLOURS)
            _stack(by_speaker, row, sorted(seconds_by_person(entries).values(), reverse=True), SPEAKER_COLOURS)
        by_split.set_yticks(range(len(languages)), list(languages))
        by_split.set(title="Minutes by split", xlim=(0, None), ylim=(max(len(languages), 1) - 0.4, -0.6))
        by_speaker.set(title="Minutes by speaker, one block each")
        keys = [Patch(color=colour, label=split) for split, colour in zip(SPLITS, SPLIT_COLOURS, strict=True)]
        figure.legend(handles=keys, loc="lower center", bbox_to_anchor=(0.36, 0), ncols=3, frameon=False)
        with replacing(release / FILE) as scratch:
            figure.savefig(scratch, format="svg", metadata={"Date": None})
    return [FILE]


def _stack(axes: "Axes", row: int, seconds: Sequence[float], colours: Sequence[str]) -> None:
    minutes = [each / 60 for each in seconds]
    blocks = list(zip(accumulate(minutes, initial=0.0), minutes, strict=False))
    axes.broken_barh(blocks, (row - 0.35, 0.7), facecolors=colours)
