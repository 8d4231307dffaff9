"""Write a run's folder: JSON, one self-contained HTML page, Markdown, LaTeX, figures and the predictions."""

import base64
import csv
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from baseline.chunks import RATE
from baseline.errors import BaselineError
from baseline.evidence import JsonObject
from baseline.examples import Floats, Positions
from baseline.release import Release
from baseline.report import tables

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a hidden folder that replaces the destination if the block ends. It fails before any work is done."""
    staging = destination.with_name(f".{destination.name}")
    shutil.rmtree(staging, ignore_errors=True)
    try:
        staging.mkdir(parents=True)
    except OSError as error:
        message = f"Scores cannot be written in {destination.parent} ({error.strerror})."
        raise BaselineError(message, "Name another folder with --out.") from None
    try:
        yield staging
        shutil.rmtree(destination, ignore_errors=True)
        staging.rename(destination)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write_predictions(path: Path, release: Release, positions: Positions, probabilities: Floats) -> None:
    """Write a row for each chunk, in the form that `curator score` reads."""
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["path", "start", "prediction", *(f"p_{language}" for language in release.languages)])
        answers, shares = probabilities.argmax(1).tolist(), probabilities.astype(float).round(4).tolist()
        for wav, start, answer, row in zip(positions.wavs, positions.starts.tolist(), answers, shares, strict=True):
            table.writerow([release.wavs[wav].path, start / RATE, release.languages[answer], *row])


def write_report(scores: JsonObject, folder: Path) -> None:
    import jinja2

    from baseline.report.figures import draw_all

    (folder / "scores.json").write_text(json.dumps(scores, indent=1, allow_nan=False), "utf-8")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "markdown": lambda text: re.sub(r"([\\`*_\[\]<>|&])", r"\\\1", " ".join(text.split())),
        "latex": lambda text: re.sub(r"[\\~^±&%$#_{}]", lambda found: _LATEX.get(found[0], "\\" + found[0]), text),
        "embedded": lambda name: "data:image/png;base64," + base64.b64encode((folder / name).read_bytes()).decode(),
    }
    content = {
        "scores": scores,
        "notes": tables.notes(scores),
        "alarms": tables.alarms(scores),
        "main": tables.main_table(scores),
        "details": tables.detail_tables(scores),
        "figures": draw_all(scores, folder),
        "paper": tables.PAPER_NOTE,
    }
    for name in ("report.html", "report.md", "table.tex"):
        (folder / name).write_text(templates.get_template(f"{name}.j2").render(content), "utf-8")
