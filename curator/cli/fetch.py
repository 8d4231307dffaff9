"""`fetch`."""

from pathlib import Path

import click

from curator.cli.context import language_codes, open_project
from curator.cli.dashes import DashTolerant
from curator.cli.intake import cookies_option
from curator.cli.output import print_line
from curator.progress import next_step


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
    has the fewest people. Name clips to fetch only those.
    """
    from curator.intake import fetch

    project = open_project()
    report = fetch.fetch(project, fetch.Wanted(clips, language_codes(project, languages), limit, retry), cookies)
    print_line(f"Clips: {report}.")
    if report.clip_ids:
        next_step("`curator screen` measures the new clips, and `curator review --as NAME` plays them.")
    elif not report.failures.count and not report.stopped_by:
        next_step("`curator search` finds more candidates, and `curator status` shows where the corpus stands.")
    if report.stopped_by:
        raise report.stopped_by
    report.failures.raise_if_any("`curator fetch --retry` tries again those that `curator list` shows as failed.")
