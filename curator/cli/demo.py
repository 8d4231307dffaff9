"""`demo`."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from curator.cli.context import named_folder
from curator.cli.terminal import TerminalReporter, say


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
def demo(directory: Path | None) -> None:
    """Run the whole flow offline, on synthetic whisper.

    It makes a project in DIR, by default curator-demo, and leaves a few clips for you to review, and a packet.
    """
    from curator.demo.script import USER
    from curator.demo.tour import NOTICE, PACKET, run_tour

    directory = directory or named_folder() or Path("curator-demo")
    run_tour(directory, TerminalReporter())
    program = "curator" if shutil.which("curator") else shutil.which("curator", path=Path(sys.executable).parent)
    say(f"\nTo audit in a browser, unzip {directory / PACKET} and open its page.")
    say(f"{NOTICE}\nNext: a few clips are still unreviewed. Approve their proposed cuts yourself:")
    click.echo(shlex.join([program or "curator", "-C", str(directory), "review", "--as", USER]))
