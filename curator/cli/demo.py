"""`demo`."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from curator.cli.context import named_folder
from curator.progress import say


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
def demo(directory: Path | None) -> None:
    """Run the whole flow offline, on synthetic whisper.

    It makes a project in DIR, by default curator-demo, and leaves a few clips for you to review.
    """
    from curator.demo.tour import NOTICE, run_tour

    directory = directory or named_folder() or Path("curator-demo")
    run_tour(directory)
    program = "curator" if shutil.which("curator") else shutil.which("curator", path=Path(sys.executable).parent)
    say(f"\n{NOTICE}\nNext: a few clips are still unreviewed. Judge them yourself:")
    click.echo(shlex.join([program or "curator", "-C", str(directory), "review", "--as", "me"]))
