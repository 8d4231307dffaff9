"""`admit` and `backup`."""

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.output import print_line
from curator.cli.terminal import next_step, say


@click.command(cls=DashTolerant)
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
@click.option("--reason", required=True, metavar="TEXT", help="Why it may still ship. Kept with the clip.")
def admit(clips: tuple[str, ...], reason: str) -> None:
    """Let held clips into releases again, under the licence they were fetched with.

    A clip is held when its video has gone or its licence has changed. `curator query held` lists them.
    """
    from curator.intake.holds import admit_clips

    admit_clips(open_project(), clips, reason)
    say("The holds are lifted. A different finding at a later check holds a clip again.")
    next_step("`curator export VERSION` writes a release.")


@click.command()
@click.argument("out", metavar="[OUT]", required=False, type=click.Path())
def backup(out: str | None) -> None:
    """Copy the catalog safely, even while it is in use.

    The copy goes to the project's backups/ folder unless OUT names a file or a folder.
    It holds the verdicts and the evidence, but not the audio.
    """
    print_line(str(open_project().copy_catalog(out)))
    next_step("keep it on another disk. To restore it, put it in the place of catalog.db.")
