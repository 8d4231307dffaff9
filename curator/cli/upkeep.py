"""`admit` and `backup`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from curator.cli.context import open_project
from curator.cli.output import print_line
from curator.errors import CuratorError
from curator.progress import next_step, say


@click.command(context_settings={"ignore_unknown_options": True})  # a video id may start with a dash
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
@click.option("--reason", required=True, metavar="TEXT", help="Why it may still ship. Kept with the clip.")
def admit(clips: tuple[str, ...], reason: str) -> None:
    """Let held clips into releases again, under the licence they were fetched with.

    A clip is held when its video has gone or its licence has changed. `curator query held` lists them.
    """
    from curator.catalog.clips import find_clip
    from curator.catalog.evidence import lift_hold

    if not reason.strip():
        raise CuratorError("The reason is empty.", "Say why the clip may still ship.")
    with open_project().writing() as db:
        for clip in clips:
            lift_hold(db, find_clip(db, clip), reason.strip())
    say("The holds are lifted. A different finding at a later check holds a clip again.")
    next_step("`curator export VERSION` writes a release.")


@click.command()
@click.argument("destination", metavar="[OUT]", required=False, type=click.Path(path_type=Path))
def backup(destination: Path | None) -> None:
    """Copy the catalog safely, even while it is in use.

    The copy goes to the project's backups/ folder unless OUT names a file or a folder.
    It holds the verdicts and the evidence, but not the audio.
    """
    project = open_project()
    if destination is None or destination.is_dir():
        destination = (destination or project.backups) / f"catalog-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
    if destination.exists():
        raise CuratorError(f"{destination} already exists.", "Name another file.")
    project.catalog.copy_to(destination)
    print_line(str(destination))
    next_step("keep a copy on another disk. To restore one, put it in the place of catalog.db.")
