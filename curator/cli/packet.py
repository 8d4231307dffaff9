"""`packet`."""

import shlex
from pathlib import Path

import click

from curator.cli.context import open_project
from curator.cli.review_options import chosen_language, language_option
from curator.progress import Failures, say
from curator.rules.names import auditor_name
from curator.text import clock, counted


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--for", "name", metavar="NAME", required=True, help="The auditor who will judge it.")
@language_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N clips of their queue.")
def packet(out: Path, name: str, language: str | None, limit: int | None) -> None:
    """Write one file that lets an auditor work on another computer.

    It holds their clips, the measurements and the criteria, and nobody's verdicts. It leaves out the clips in their
    earlier packets, except that a packet replaces the one of the same name.
    """
    from curator.review.packets.packing import pack
    from curator.rules.spans import RATE

    auditor, project, failures = auditor_name(name), open_project(), Failures()
    packed = pack(project, auditor, out, chosen_language(project, language), limit, failures)
    length = clock(sum(info.samples for info in packed) / RATE)
    say(f"Wrote {out}: {counted(len(packed), 'clip')}, {length} of audio, {out.stat().st_size / 1e6:,.1f} MB.")
    say(f"Next: send it to {auditor}, who runs `curator review --as {shlex.quote(auditor)} {shlex.quote(out.name)}`.")
    failures.raise_if_any()
