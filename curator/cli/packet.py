"""`packet`."""

import shlex
from pathlib import Path

import click

from curator.cli.context import language_codes, open_project
from curator.cli.review_options import languages_option
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.text import clock, counted


@click.command()
@click.argument("out", metavar="OUT.zip", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--for", "name", metavar="NAME", required=True, help="The auditor who will judge it.")
@languages_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N clips of their queue.")
@click.option("--disputes", is_flag=True, help="Only the open disputes, including those of other auditors.")
@click.option("--captions/--no-captions", default=True, help="Captions take most of the time that packing does.")
def packet(out: Path, name: str, languages: tuple[str, ...], limit: int | None, disputes: bool, captions: bool) -> None:
    """Write a zip file that lets an auditor work in a browser, with nothing installed.

    It holds their clips and the disputes that wait for their signature. It leaves out what is in their earlier
    packets, except that a packet replaces the one of the same name.
    """
    from curator.review.packets.packing import pack
    from curator.review.packets.returned import returned_path

    project = open_project()
    codes = language_codes(project, languages)
    packed = pack(
        project,
        out,
        name,
        languages=codes,
        limit=limit,
        only_disputes=disputes,
        captions=captions,
        reporter=TerminalReporter(),
    )
    held = {"clip": len(packed.clip_ids), "dispute": len(packed.disputed_ids)}
    what = " and ".join(counted(number, noun) for noun, number in held.items() if number)
    say(f"Wrote {out}: {what}, {clock(packed.seconds)} of audio, {out.stat().st_size / 1e6:,.1f} MB.")
    if out.suffix.lower() != ".zip":
        say("It is a zip file. Rename it to end in .zip, so that any computer can unzip it.")
    command = f"curator verdicts import {shlex.quote(returned_path(out).name)} --as {shlex.quote(packed.auditor)}"
    next_step(f"send it to {packed.auditor}, who unzips it and opens index.html. `{command}` takes in their answers.")
    fail_if_any(packed.failures)
