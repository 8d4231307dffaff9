"""The command line, defined once for `python -m baseline` and `curator baseline`. It loads nothing heavy."""

import json
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from baseline.errors import BaselineError
from baseline.plan import DEFAULT_ENCODER, ENCODER_MODELS, FEATURES, MODELS, Settings

if TYPE_CHECKING:
    from baseline.run import Finished

HELP = """Train and score language-identification baselines on a release.

With no options this is the paper's table: a CNN and an LSTM, on logMel and MFCC, at 0.5, 1 and 2 s.
Repeat --model, --features or --seconds to name other cells. The report goes in RELEASE/scores/.
Finished cells are kept, so an interrupted run resumes.
"""

_FOLDER = click.Path(file_okay=False, path_type=Path)

release_argument = click.argument("release", type=click.Path(exists=True, file_okay=False, path_type=Path))
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    help="Where to compute. By default a CUDA GPU if there is one, else the processor.",
)
whisper_only_option = click.option(
    "--whisper-only", is_flag=True, help="Leave out chunks that are less than half whisper, such as pauses and tapping."
)
encoder_option = click.option(
    "--encoder",
    metavar="NAME|FOLDER",
    help=f"The Whisper model, on Hugging Face or on disk. Default: {DEFAULT_ENCODER}.",
)

_PARAMETERS = (
    release_argument,
    click.option(
        "--model",
        "models",
        type=click.Choice(MODELS, case_sensitive=False),
        multiple=True,
        help="Default: cnn and lstm. whisper, a light head on a pretrained encoder, is by far the strongest.",
    ),
    click.option(
        "--features",
        type=click.Choice(FEATURES, case_sensitive=False),
        multiple=True,
        help="openSMILE's features. Default: logmel and mfcc. The Whisper models bring their own.",
    ),
    click.option("--seconds", type=float, multiple=True, help="Chunk length, 0.2 to 30. Default: 0.5, 1 and 2."),
    click.option(
        "--epochs",
        type=click.IntRange(1),
        default=Settings.epochs,
        show_default=True,
        help="Passes over the training chunks. The best on the development people is kept.",
    ),
    click.option(
        "--folds",
        type=click.IntRange(2),
        metavar="K",
        help="Test everyone once, in K folds grouped by person, instead of using the release's splits.",
    ),
    click.option("--seeds", type=click.IntRange(1, 100), default=1, metavar="N", help="Train N times and average."),
    click.option("--seed", type=click.IntRange(0, 2**31), default=0, metavar="N", help="The first seed. Default: 0."),
    whisper_only_option,
    click.option(
        "--controls", is_flag=True, help="Look for shortcuts: score the majority class, shuffled labels and the pauses."
    ),
    encoder_option,
    click.option(
        "--adapter/--no-adapter",
        default=True,
        help="By default, --model whisper changes whisper-small a little, to suit it to whisper.",
    ),
    device_option,
    click.option(
        "--cache", type=_FOLDER, help="For features and models. Default: the project's cache/, else the user's."
    ),
    click.option("--out", type=_FOLDER, help="Where the run's folder goes. Default: RELEASE/scores/."),
    click.option("--json", "as_json", is_flag=True, help="Print the scores as one JSON object."),
)


def parameters(command: Callable[..., Any]) -> Callable[..., Any]:
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


def run_and_print(
    release: Path,
    executor: Executor,
    *,
    cache: Path | None = None,
    out: Path | None = None,
    as_json: bool = False,
    **options: Any,
) -> "Finished":
    from baseline.report import tables
    from baseline.run import run

    finished = run(release, _settings(options), executor, cache, out)
    scores = finished.scores
    if as_json:
        cells = [cell | {"saved_model": str(finished.models[cell["name"]])} for cell in scores["cells"]]
        click.echo(json.dumps(scores | {"cells": cells, "folder": str(finished.folder)}))
    else:
        click.echo(tables.main_table(scores).as_text())
        if scores["controls"]:
            click.echo("\n" + tables.controls_table(scores).as_text())
        click.echo("\n" + "\n".join(tables.notes(scores)))
    for alarm in tables.alarms(scores):
        click.echo(f"Alarm: {alarm}", err=True)
    return finished


def _settings(options: dict[str, Any]) -> Settings:
    given = {name: value for name, value in options.items() if value not in (None, ())}
    settings = Settings(**given)
    uses_encoder = [model in ENCODER_MODELS for model in settings.models]
    if "encoder" in given and not any(uses_encoder):
        raise BaselineError("--encoder applies only to the Whisper models.", "Add --model whisper.")
    if not settings.adapter and "whisper" not in settings.models:
        raise BaselineError("--no-adapter applies only to --model whisper.", "Add that model.")
    if "features" in given and all(uses_encoder):
        raise BaselineError("The Whisper models bring their own features.", "Leave out --features.")
    return settings
