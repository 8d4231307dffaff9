"""The report's pictures: confusion matrices, recall against duration, and learning curves."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from baseline.evidence import JsonObject
from baseline.report.tables import best_cell, percent

COLUMNS = 3
MARKERS = "osD^vPX"


def draw_all(scores: JsonObject, folder: Path) -> list[tuple[str, str]]:
    """Save each picture, and return its file's name with its caption."""
    cells, best = scores["cells"], best_cell(scores)
    leaders = {cell["model"]: cell for cell in sorted(cells, key=lambda cell: cell["dev_uar"])}
    pictures = [
        ("confusion.png", "Confusion of the best cell (% of each true language)", _confusion, [best]),
        ("durations.png", "Each language's recall against the audio heard", _durations, list(leaders.values())),
        ("curves.png", "Learning curves", _curves, [cell for cell in cells if cell["trials"][0]["curve"]]),
        ("confusions.png", "Confusion of every cell", _confusion, cells if len(cells) > 1 else []),
    ]
    for name, _, draw, shown in pictures:
        if shown:
            _panels(draw, shown).savefig(folder / name, dpi=110)
    return [(name, caption) for name, caption, _, shown in pictures if shown]


def _panels(draw: Callable[[Axes, JsonObject], None], cells: Sequence[JsonObject]) -> Figure:
    columns, rows = min(COLUMNS, len(cells)), -(-len(cells) // COLUMNS)
    side = max(4.4, 0.42 * len(cells[0]["recall"]))
    figure = Figure((1.15 * side * columns, side * rows))
    for place, cell in enumerate(cells):
        # Fixed margins: an automatic layout would draw everything twice.
        row, column = divmod(place, columns)
        axes = figure.add_axes(((column + 0.14) / columns, (rows - row - 0.87) / rows, 0.73 / columns, 0.77 / rows))
        axes.set_title(f"{cell['name']}: {percent(cell['uar'])}% UAR", y=1, fontsize=11)
        draw(axes, cell)
    return figure


def _confusion(axes: Axes, cell: JsonObject) -> None:
    counts = np.array(cell["confusion"])
    shares = 100 * counts / counts.sum(1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    for (row, column), share in np.ndenumerate(shares):
        axes.text(column, row, f"{share:.0f}", ha="center", va="center", color="white" if share > 55 else "black")
    axes.set_xticks(range(len(counts)), list(cell["recall"]))
    axes.set_yticks(range(len(counts)), list(cell["recall"]))
    axes.set(xlabel="Predicted", ylabel="True")


def _durations(axes: Axes, cell: JsonObject) -> None:
    points = [*cell["durations"], cell["recordings"]]
    for number, language in enumerate(cell["recall"]):
        recalls = [100 * point["recall"][language] for point in points]
        axes.plot(recalls, marker=MARKERS[number % len(MARKERS)], markersize=4, linewidth=1, label=language)
    axes.set_xticks(range(len(points)), [*(f"{point['seconds']:g}" for point in points[:-1]), "all"], fontsize=8)
    axes.set(xlabel="Seconds of one recording", ylabel="Recall (%)", ylim=(-3, 103))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8, frameon=False, handlelength=1, borderpad=0)


def _curves(axes: Axes, cell: JsonObject) -> None:
    losses = axes.twinx()
    for trial in cell["trials"]:
        epochs = [point["epoch"] for point in trial["curve"]]
        axes.plot(epochs, [100 * point["dev_uar"] for point in trial["curve"]], color="C0")
        axes.plot(trial["chosen"]["epoch"], 100 * trial["dev_uar"], "o", color="C0")
        losses.plot(epochs, [point["loss"] for point in trial["curve"]], "--", color="C1")
    axes.locator_params("x", integer=True)
    axes.set(xlabel="Epoch (a dot marks the one kept)", ylim=(0, 103))
    axes.set_ylabel("Development UAR (%)", color="C0")
    losses.set_ylabel("Training loss (dashed)", color="C1")
    losses.set_ylim(0, 1.05 * losses.get_ylim()[1])
