"""`add` and `clean`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.options import encoding_option
from curator.cli.output import print_line, print_table
from curator.cli.terminal import TerminalReporter, next_step
from curator.text import counted

if TYPE_CHECKING:
    from curator.intake.report import Report

cookies_option = click.option(
    "--cookies",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own browser cookies, as a Netscape cookies.txt. YouTube may ban an account that is used to download.",
)


@click.command(cls=DashTolerant)
@click.argument("sources", metavar="FILE|FOLDER|TABLE|URL...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--language", default="", metavar="CODE", help="The language spoken, such as fr or French.")
@click.option(
    "--license",
    "--licence",
    default="",
    metavar="ID",
    help='Such as "CC BY 4.0", CC0 or "permission: by email, 2027-01-05". It never overrides what YouTube reports.',
)
@click.option("--person", default="", metavar="NAME", help="Who speaks. By default the channel, or else the creator.")
@click.option("--creator", default="", metavar="NAME", help="Whom to credit.")
@click.option("--title", default="", help="The work's title, for the credit.")
@click.option("--correct", is_flag=True, help="Replace what is on record for a clip, where it differs.")
@encoding_option
@cookies_option
def add(sources: tuple[str, ...], correct: bool, cookies: Path | None, encoding: str | None, **stated: str) -> None:
    """Add your own files, folders, tables and links.

    A table has the columns file or url, language and license, and may have person, creator and title; options fill
    its empty cells. Adding a recording again fills in what was missing, and restores a lost working copy.
    """
    from curator.intake import add
    from curator.intake.additions import Details

    report = add.add(open_project(), sources, Details(**stated), correct, cookies, encoding, TerminalReporter())
    finish_batch(report, "Mend what is named and run this again; what is already there is passed over.")


def finish_batch(report: "Report", remedy: str) -> None:
    print_line(f"Clips: {report}.")
    if report.clip_ids:
        next_step("`curator screen` measures the new clips, and `curator review --as NAME` plays them.")
    elif not report.failures.count and not report.stopped_by:
        next_step("`curator search` finds more candidates, and `curator status` shows where the corpus stands.")
    if report.stopped_by:
        raise report.stopped_by
    report.failures.raise_if_any(remedy)


@click.command()
@click.option("--yes", is_flag=True, help="Delete the audio; without this, only list it.")
def clean(yes: bool) -> None:
    """Free the audio of rejected clips that can be fetched again.

    Verdicts are kept. Clips added from files, and videos that are gone, are never cleaned.
    """
    from curator.intake import clean

    project = open_project()
    found = clean.free(project) if yes else clean.freeable(project)
    if found:
        print_table(["clip", "name", "MB"], [(each.clip_id, each.name, round(each.size / 1e6, 1)) for each in found])
    size = sum(each.size for each in found) / 1e6
    print_line(f"{'Freed' if yes else 'Would free'} {size:,.1f} MB from {counted(len(found), 'rejected clip')}.")
    if found and not yes:
        next_step("`curator clean --yes` deletes this audio.")
    else:
        next_step("`curator status` shows the disk use.")
