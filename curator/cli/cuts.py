"""`cuts export` and `cuts import`."""

import shlex
from pathlib import Path

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.review_options import A_FILE, as_option
from curator.cli.terminal import TerminalReporter, next_step, say
from curator.cli.verdicts import render_import
from curator.text import counted


@click.group()
def cuts() -> None:
    """Edit a clip's cuts in Praat or Audacity."""


@cuts.command("export", cls=DashTolerant)
@click.argument("clip")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--as", "name", metavar="NAME", help="Start from this auditor's own cuts.")
def export_command(clip: str, out: Path, name: str | None) -> None:
    """Write a clip's cuts as a Praat TextGrid (OUT.TextGrid) or as Audacity labels (OUT.txt).

    They are the proposed cuts or, once the clip is accepted, all that its auditors cut.
    """
    from curator.review.editors.exchange import export_cuts

    exported = export_cuts(open_project(), clip, out, name, TerminalReporter())
    say(f"Wrote {out}: {counted(exported.cuts, 'cut')}. Its sound is {exported.audio}; don't save over that.")
    command = shlex.join(["curator", "cuts", "import", clip, str(out), "--as", name or "NAME"])
    next_step(f"edit and save the labels. `{command}` then approves what is not cut.")


@cuts.command("import", cls=DashTolerant)
@click.argument("clip")
@click.argument("file", type=A_FILE)
@as_option
@click.option("--rejudged", is_flag=True, help="The clip was judged again under today's criteria.")
def import_command(clip: str, file: Path, name: str, rejudged: bool) -> None:
    """Give a valid verdict on what a TextGrid or an Audacity label file keeps of a clip.

    A stretch whose label begins with `cut` is left out, and the rest is approved.
    """
    from curator.review.editors.exchange import import_cuts

    render_import(import_cuts(open_project(), clip, file, name, rejudged, TerminalReporter()))
