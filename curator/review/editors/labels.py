"""Labelled stretches as Praat's TextGrids and Audacity's label files hold them. Times are seconds."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from curator.errors import CuratorError

MAX_MEGABYTES = 10
TIER = "cuts"


class Interval(NamedTuple):
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class LabelFile:
    labels: Sequence[Interval]  # the stretches that have a label
    title: str = ""  # the tier's name, or the text of Audacity's point labels
    seconds: float | None = None  # the length of the sound, which only a TextGrid states


def write_textgrid(path: Path, file: LabelFile) -> None:
    from praatio import textgrid

    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier(file.title, file.labels, 0, file.seconds))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def write_audacity(path: Path, file: LabelFile) -> None:
    labels = [Interval(0, 0, file.title), *file.labels]
    path.write_text("".join(f"{start:.6f}\t{end:.6f}\t{text}\n" for start, end, text in labels), "utf-8")


def read_labels(path: Path) -> LabelFile:
    """Read either kind of file, whatever its name."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise CuratorError(f"{path} is over {MAX_MEGABYTES} MB, which is the limit.", "Save only the labels of cuts.")
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), "replace")  # Praat saves UTF-16 once a label is not ASCII
    return _textgrid(path, text) if "TextGrid" in text[:80].partition("\t")[0] else _audacity(path, text)


def _textgrid(path: Path, text: str) -> LabelFile:
    from praatio.utilities import errors, textgrid_io

    unreadable = CuratorError(
        f"{path} is cut short, or is a TextGrid in a form that can't be read.",
        "In Praat, choose Save > Save as text file.",
    )
    # Praat writes a time near zero with an exponent, which praatio can't read.
    text = re.sub(r"(?<== )\d(\.\d+)?e-\d+", lambda number: f"{float(number[0]):.9f}", text)
    try:
        grid = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)
        tiers = [tier for tier in grid["tiers"] if tier["class"] == "IntervalTier"]
        named = [tier for tier in tiers if tier["name"].lower().startswith(TIER)] or tiers
        if len(named) != 1:
            raise CuratorError(f"{path} has no one tier of cuts.", f"Give one interval tier the name `{TIER}`.")
        intervals = [Interval(float(start), float(end), label) for start, end, label in named[0]["entries"]]
        if not math.isclose(intervals[-1].end, named[0]["xmax"]):
            raise unreadable
    except (errors.PraatioException, ValueError, LookupError):
        raise unreadable from None
    if grid["xmin"] != 0:
        raise CuratorError(f"{path} does not start at 0 s.", "Annotate the whole working copy, not a part of it.")
    return LabelFile([label for label in intervals if label.text], named[0]["name"], grid["xmax"])


def _audacity(path: Path, text: str) -> LabelFile:
    hint = "Give a TextGrid saved as text, or labels that Audacity exported as a text file."
    labels = []
    for number, line in enumerate(text.replace("\r\n", "\n").split("\n"), 1):
        if not line.strip() or line.startswith("\\"):  # such a line gives the frequencies of the label before
            continue
        start, end, words, *_ = *line.split("\t", 2), "", ""
        try:  # older versions write the decimal mark of the computer's language
            labels.append(Interval(float(start.replace(",", ".")), float(end.replace(",", ".")), words.strip()))
        except ValueError:
            raise CuratorError(f"Line {number} of {path} is not a start, an end and a label.", hint) from None
    if not labels:
        raise CuratorError(f"{path} is empty.", hint)
    points = " ".join(label.text for label in labels if label.start == label.end)
    return LabelFile([label for label in labels if label.start != label.end], points)
