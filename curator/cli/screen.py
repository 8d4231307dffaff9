"""`screen` and `inspect`."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.output import json_option, print_json_lines, print_line, print_table
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.cli.transcribe import model_option, print_transcripts, transcript_json
from curator.text import clock, counted

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.screening.results import Screening

PICTURE_SUFFIXES = (".png", ".pdf", ".svg")


@click.command()
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster. Its workers must see the project.")
@json_option
def screen(scheduler: str | None, as_json: bool) -> None:
    """Hear each clip's whisper, language and voices, flag faults, link copies, and propose what to keep.

    Work that is already done is skipped. The results are proposals: only auditors decide.
    """
    from curator.screening import stage

    project = open_project()
    outcome = stage.screen(project, scheduler=scheduler, reporter=TerminalReporter())
    shown = _print_screenings(project, as_json)
    fail_if_any(
        outcome.failures, "Mend them and run `curator screen` again. With --scheduler, workers must see the same paths."
    )
    next_step(
        "`curator review --as NAME`." if shown else "there is no audio yet; run `curator fetch` or `curator add`."
    )


def _print_screenings(project: "ProjectFolder", as_json: bool) -> int:
    from curator.screening.listing import list_screenings

    listing = list_screenings(project)
    clips, results = listing.clips, listing.results()
    if as_json:
        print_json_lines(
            {"id": clip.id, "name": clip.name, "copies": others, **_as_json(screening)}
            for clip, screening, others in results
        )
    elif clips:
        rows = [[clip.id, clip.name, clip.language, *_cells(screening, others)] for clip, screening, others in results]
        print_table(["id", "name", "language", "heard", "length", "whisper", "kept", "flags"], rows)
        say(f"{counted(len(clips), 'clip')} screened; {len(listing.copies)} linked as copies.")
    return len(clips)


def _as_json(screening: "Screening") -> dict[str, object]:
    return screening.model_dump(exclude={"pauses"})


def _cells(screening: "Screening", copies: Sequence[str]) -> list[str | None]:
    remarks: list[str] = [*dict.fromkeys(flag.kind for flag in screening.flags)]
    remarks += [f"copy of {' '.join(copies)}"] if copies else []
    times = screening.seconds, screening.whisper_seconds, screening.kept_seconds
    return [screening.heard_language, *map(clock, times), ", ".join(remarks)]


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, type=click.Path(readable=False))
@json_option
@click.option(
    "--plot",
    is_flag=False,
    flag_value=".",
    metavar="[OUT]",
    help="Also draw each spectrogram and timeline, in the current folder, a named one, or a .png, .pdf or .svg file.",
)
@click.option("--transcribe", is_flag=True, help="Also write a machine transcript of the whisper.")
@model_option
def inspect(files: tuple[str, ...], as_json: bool, plot: str | None, transcribe: bool, model: str | None) -> None:
    """Show the whisper, language, faults and proposed cuts of any audio or video file.

    It needs no project. The language and voice checks each download a model once, and are skipped without it.
    """
    from curator.screening.inspection import inspect_files
    from curator.screening.transcripts.files import transcribe_files
    from curator.screening.transcripts.models import named_model, transcript_model

    if plot and Path(plot).is_file() and Path(plot).suffix.lower() not in PICTURE_SUFFIXES:
        files, plot = (plot, *files), "."  # `--plot FILE`: a recording, not where to draw
    if not files:
        raise click.UsageError("Name at least one audio or video file.")
    if model and not transcribe:
        raise click.UsageError("--model names the model of --transcribe: give both.")
    pictures, reporter = _pictures(files, plot), TerminalReporter()
    writer = transcript_model(named_model(model), reporter) if transcribe else None
    outcome = inspect_files(files, pictures, reporter)
    texts = transcribe_files(files, outcome.screenings, writer, reporter) if writer else [[]] * len(files)
    for file, picture, measured, transcripts in zip(files, pictures, outcome.screenings, texts, strict=True):
        if measured and as_json:
            utterances = {"utterances": list(map(transcript_json, transcripts))} if transcribe else {}
            print_json_lines([{"file": file, **_as_json(measured), **utterances}])
        elif measured:
            _print_timeline(file, measured)
            if transcribe:
                print_transcripts(transcripts)
        if measured and picture:
            say(f"Drew {picture}")
    fail_if_any(outcome.failures)
    next_step("`curator add FILE --language CODE --license ID` brings a file into a project.")


def _pictures(files: Sequence[str], plot: str | None) -> Sequence[Path | None]:
    from curator.screening.inspection import picture_paths

    if plot is None:
        return [None] * len(files)
    if Path(plot).suffix.lower() not in PICTURE_SUFFIXES:
        return list(picture_paths(files, Path(plot)))
    if len(files) > 1:
        raise click.UsageError("Each file gets a picture of its own: give --plot a folder.")
    return [Path(plot)]


def _print_timeline(file: str, measured: "Screening") -> None:
    from curator.screening import summary

    width = max(20, shutil.get_terminal_size().columns - 4)
    print_line(f"{file}: {summary.headline(measured)}")
    ruler = "0:00" + clock(measured.seconds).rjust(width - 4)
    strips = summary.timeline_strip(measured, width), summary.keep_strip(measured, width)
    for line in (*strips, ruler, summary.totals(measured), summary.proposal_line(measured)):
        print_line(f"  {line}")
    for line in summary.flag_lines(measured):
        print_line(f"  ! {line}")
