"""`curator baseline`, `predict` and `score`: the stand-alone baseline package, behind curator's decoder and tables."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from baseline import command
from baseline.errors import BaselineError
from curator.cli.context import named_folder
from curator.cli.options import encoding_option
from curator.cli.output import json_option, print_json, print_line, print_table
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.errors import CuratorError
from curator.text import clock, counted

if TYPE_CHECKING:
    from baseline.models.saved import Model
    from baseline.run import Finished
    from baseline.submission import Submission

PREDICTION_SYNONYMS = {
    "path": ["file", "file name", "wav", "audio"],
    "start": ["start seconds", "offset"],
    "prediction": ["predicted", "predicted language", "pred", "language"],
}


@contextmanager
def _as_curator_errors() -> Iterator[None]:
    try:
        yield
    except BaselineError as error:
        raise CuratorError(error.message, error.hint) from None


def _run(release: Path, scheduler: str | None = None, **options: Any) -> "Finished":
    from curator.release.verify import renew_marks
    from curator.workers import pool

    renew_marks(release, named_folder())
    with _as_curator_errors(), pool(scheduler, TerminalReporter()) as executor:
        return command.run_and_print(release, executor, **options)


def run_baseline(release: Path, **options: Any) -> Path:
    """Score a release and print the table, as `curator baseline` does. Return the report's folder."""
    return _run(release, **options).folder


@click.command("baseline", help=command.HELP)
@command.parameters
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which must share your file system.")
def baseline(release: Path, **options: Any) -> None:
    finished = _run(release, **options)
    elsewhere = options["cache"] or options["out"]
    run = release / "scores" / finished.folder.name
    model = shlex.quote(str(finished.models[finished.scores["best"]] if elsewhere else run))
    next_step(f"open {finished.folder / 'report.html'}\nor use the model: curator predict {model} FILE")


@click.command("predict")
@click.argument("model_name", metavar="MODEL", type=click.Path())
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--language", "languages", multiple=True, help="For zero-shot: choose among these, not all of Whisper's.")
@command.encoder_option
@command.device_option
@json_option
@_as_curator_errors()
def predict(
    model_name: str,
    files: tuple[Path, ...],
    languages: tuple[str, ...],
    encoder: str | None,
    device: str,
    as_json: bool,
) -> None:
    """Name the language that is spoken in audio files.

    MODEL is a release or one run in its scores/ folder (for the cell with the best development UAR), a .safetensors
    file that `curator baseline` saved, or `whisper-zero-shot`, which needs no training.
    Only speech is weighed, whispered or voiced. A trained model always answers with one of its own languages.
    """
    from baseline.predict import predict as predict_blocks
    from curator.audio.decode import decode_blocks
    from curator.screening.speech import find_speech

    model, reporter, failed, rows = _model(model_name, languages, encoder), TerminalReporter(), [], []
    for file in reporter.track(files, "Listening", len(files)):
        try:
            prediction = predict_blocks(model, decode_blocks(file), find_speech, device)
        except (BaselineError, CuratorError) as error:
            reporter.failure(str(file), error)
            failed.append(file)
            continue
        if not prediction.speech_seconds:
            say(f"No speech was heard in {file}, so its answer is a guess from other sound.")
        if as_json:
            print_json({"file": str(file), **asdict(prediction)})
        else:
            probability = prediction.probabilities[prediction.language]
            rows.append([str(file), prediction.language, f"{probability:.0%}", clock(prediction.speech_seconds)])
    if rows:
        print_table(["File", "Language", "Probability", "Speech"], rows)
    fail_if_any(failed)
    next_step("to put a recording in a project, run `curator add FILE --language CODE --license ID`.")


def _model(name: str, languages: tuple[str, ...], encoder_name: str | None) -> "Model":
    from baseline.features.encoder import find_encoder
    from baseline.models.saved import load_model
    from baseline.plan import DEFAULT_ENCODER
    from baseline.predict import ZERO_SHOT, with_its_encoder, zero_shot_model

    if name == ZERO_SHOT.model:
        encoder = find_encoder(encoder_name or DEFAULT_ENCODER)
        return zero_shot_model(encoder, [_known(language, encoder.known_codes) for language in languages])
    if languages:
        raise CuratorError("A trained model has its own languages.", "Leave out --language.")
    model = load_model(Path(name))
    say(f"Using {model.cell.name}, which knows {', '.join(model.languages)}.")
    return with_its_encoder(model, encoder_name)


def _known(text: str, known: tuple[str, ...]) -> str:
    from curator.rules.languages import match_language

    if code := match_language(text, known):
        return code
    raise CuratorError(f"`{text}` is not one of the languages to choose from.", f"They are {', '.join(known)}.")


@click.command("score")
@command.release_argument
@click.argument("predictions", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seconds", type=float, help="The length of the chunks that were predicted. Default: whole WAVs.")
@command.whisper_only_option
@click.option("--all-splits", is_flag=True, help="Score every split, for predictions made by cross-validation.")
@click.option("--template", is_flag=True, help="Write PREDICTIONS instead, with a row to fill in for each chunk.")
@encoding_option
@json_option
@_as_curator_errors()
def score(
    release: Path,
    predictions: Path,
    seconds: float | None,
    whisper_only: bool,
    all_splits: bool,
    template: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Score anyone's predictions by the baselines' protocol.

    PREDICTIONS is a table with the columns `path` (as in the manifest), `start` (seconds into that WAV, with
    --seconds) and `prediction`. It must answer for every chunk of the test split.
    """
    from baseline.release import read_release
    from baseline.report.tables import alarms, summary_table
    from baseline.submission import Submission
    from curator.release.verify import renew_marks
    from curator.tables import write_csv

    if whisper_only and seconds is None:
        raise CuratorError("--whisper-only chooses among chunks.", "Give their length with --seconds.")
    renew_marks(release, named_folder())
    submission = Submission(read_release(release), seconds, whisper_only=whisper_only, all_splits=all_splits)
    if template:
        if predictions.exists():
            raise CuratorError(f"{predictions} already exists.", "Name a new file for the template.")
        write_csv(predictions, ["path", "start", "prediction"], ([*place, ""] for place in submission.wanted()))
        next_step(f"fill in the `prediction` column of {predictions}, then run this again without --template.")
        return
    _read_answers(predictions, submission, encoding, chunked=seconds is not None)
    scores = submission.scores()
    if as_json:
        print_json(scores)
    else:
        click.echo(summary_table(scores).as_text())
        if scores["interval_withheld"]:
            print_line(f"No interval: {scores['interval_withheld']}")
    for alarm in alarms(scores):
        say(f"Alarm: {alarm}")
    next_step("compare with `curator baseline` at the same --seconds; --json adds each person's recall.")


def _read_answers(table: Path, submission: "Submission", encoding: str | None, *, chunked: bool) -> None:
    from curator.tables import read_table

    language_of = cache(lambda text: _known(text, submission.release.languages))
    columns = ["path", "prediction", *["start"] * chunked]
    for row in read_table(table, columns, synonyms=PREDICTION_SYNONYMS, encoding=encoding, note=say):
        try:
            start = float(row["start"].replace(",", ".")) if chunked else 0
        except ValueError:
            raise row.error(f"the start `{row['start']}` is not a number.", "Give it in seconds.") from None
        if not row["prediction"]:
            raise row.error("it has no prediction.", "Name a language in every row.")
        try:
            submission.answer(row["path"], start, language_of(row["prediction"]))
        except (BaselineError, CuratorError) as error:
            raise row.error(error.message, error.hint) from None
    if submission.left_out:
        say(f"Left out {counted(submission.left_out, 'row')} outside the test split or, by your choice, the whisper.")
