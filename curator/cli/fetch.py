"""`fetch`."""

from pathlib import Path

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.intake import finish_batch
from curator.cli.options import cookies_option
from curator.cli.terminal import TerminalReporter


@click.command(cls=DashTolerant)
@click.argument("clips", metavar="[CLIP]...", nargs=-1)
@click.option("--language", "languages", multiple=True, metavar="CODE", help="Only this language; may be repeated.")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Stop after N new clips.")
@click.option("--retry", is_flag=True, help="Try only the clips that failed before.")
@cookies_option
def fetch(
    clips: tuple[str, ...], languages: tuple[str, ...], limit: int | None, retry: bool, cookies: Path | None
) -> None:
    """Download and convert candidates.

    It restores lost working copies first. Then it takes one clip for each new person, starting with the language that
    has the fewest people. New clips are screened during the pauses between videos. Name clips to fetch only those.
    """
    from curator.intake import fetch
    from curator.screening.background import BackgroundScreening

    project, reporter = open_project(), TerminalReporter()
    with BackgroundScreening(project, reporter) as screening:
        report = fetch.fetch(
            project,
            clips,
            languages=languages,
            limit=limit,
            retry=retry,
            cookies=cookies,
            during_pause=screening.add,
            reporter=reporter,
        )
    finish_batch(report, "`curator fetch --retry` tries them again.")
