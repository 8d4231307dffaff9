"""`transcribe`, and how transcripts are shown."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.output import json_option, print_json_lines, print_line, print_table
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.rules.spans import RATE
from curator.text import clock, counted

if TYPE_CHECKING:
    from curator.rules.records import Transcript

model_option = click.option(
    "--model",
    metavar="NAME",
    help="The Whisper model: turbo (the default), small, base, tiny, a Hugging Face repository or a folder.",
)


@click.command()
@model_option
@json_option
def transcribe(model: str | None, as_json: bool) -> None:
    """Write machine transcripts of the accepted clips' utterances.

    Utterances that are done are skipped. Naming another model writes them again, and later runs go on with it.
    """
    from curator.screening.transcripts import stage

    outcome = stage.transcribe(open_project(), model=model, reporter=TerminalReporter())
    if as_json:
        print_json_lines(
            {"clip": clip_id, **transcript_json(transcript)}
            for clip_id, transcripts in outcome.transcripts.items()
            for transcript in transcripts
        )
    else:
        _print_summary(outcome.transcripts)
    say(f"Transcribed {counted(outcome.written, 'utterance')} in this run.")
    fail_if_any(outcome.failures, "Mend them and run `curator transcribe` again.")
    next_step("`curator export VERSION`." if outcome.transcripts else "no clip is accepted yet; run `curator review`.")


def _print_summary(by_clip: Mapping[str, Sequence["Transcript"]]) -> None:
    from statistics import median

    groups: dict[tuple[str, str], list[Transcript]] = {}
    for transcripts in by_clip.values():
        for transcript in transcripts:
            groups.setdefault((transcript.language, transcript.model), []).append(transcript)
    rows = []
    for (language, model), group in sorted(groups.items()):
        confidences = [each.confidence for each in group if each.confidence is not None]
        time = clock(sum(each.end - each.start for each in group) / RATE)
        typical = f"{median(confidences):.2f}" if confidences else None
        rows.append([language, len(group), time, len(confidences), typical, model])
    if rows:
        print_table(["language", "utterances", "time", "with text", "confidence", "machine-made by"], rows)


def transcript_json(transcript: "Transcript") -> dict[str, object]:
    times = {"start": transcript.start / RATE, "end": transcript.end / RATE}
    fields = ("text", "confidence", "language", "model", "revision")
    return times | {name: getattr(transcript, name) for name in fields} | {"machine_made": True}


def print_transcripts(transcripts: Sequence["Transcript"]) -> None:
    if not transcripts:
        print_line("  No whispered words were heard.")
        return
    print_line(f"  Machine-made transcript, by {transcripts[0].model} (time, language, confidence):")
    for each in transcripts:
        print_line(f"  {clock(each.start / RATE):>7}  {each.language}  {each.confidence:.2f}  {each.text}")
