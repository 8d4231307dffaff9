"""`add`, `fetch` and `clean`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.output import print_line, print_table
from curator.progress import next_step
from curator.text import counted

if TYPE_CHECKING:
    from curator.intake.report import Report

cookies_option = click.option(
    "--cookies",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own browser cookies, as a Netscape cookies.txt. YouTube may ban an account that is used to download.",
)


class DashTolerant(click.Command):
    """Takes a file name or a video id that starts with `-`, as one in 64 does, for an argument."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        known = {name for option in options for name in option.opts}
        with_value = {name for option in options if not option.is_flag for name in option.opts}
        kept, dashed = [], []
        end = args.index("--") if "--" in args else len(args)
        for before, argument in zip(["", *args], args[:end], strict=False):
            is_name = os.path.lexists(argument) or re.fullmatch(r"-\w[\w-]{9}", argument)
            if argument.startswith("-") and is_name and argument not in known and before not in with_value:
                dashed.append(argument)
            else:
                kept.append(argument)
        return super().parse_args(ctx, [*kept, "--", *dashed, *args[end + 1 :]] if dashed else args)


@click.command(cls=DashTolerant)
@click.argument("sources", metavar="FILE|FOLDER|TABLE|URL...", nargs=-1, required=True)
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
@cookies_option
def add(sources: tuple[str, ...], correct: bool, cookies: Path | None, **stated: str) -> None:
    """Add your own files, folders, tables and links.

    A table has the columns file or url, language and license, and may have person, creator and title; options fill
    its empty cells. Adding a recording again fills in what was missing, and restores a lost working copy.
    """
    from curator.intake import add
    from curator.intake.additions import Details

    _finish(add.add(open_project(), sources, Details(**stated), correct, cookies), "The rest of the batch is done.")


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

    report = fetch.fetch(open_project(), fetch.Wanted(clips, languages, limit, retry), cookies)
    _finish(report, "`curator fetch --retry` tries again those that `curator list` shows as failed.")


def _finish(report: "Report", remedy: str) -> None:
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
