"""`add`, `permit` and `clean`."""

from typing import TYPE_CHECKING, Any

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.options import cookies_option, encoding_option
from curator.cli.output import print_line, print_table
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step
from curator.text import counted

if TYPE_CHECKING:
    from curator.intake.report import IntakeReport

NOTE_HELP = "Such as where the proof is kept. It is never released."


@click.command(cls=DashTolerant)
@click.argument("sources", metavar="FILE|FOLDER|TABLE|URL...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--language", default="", metavar="CODE", help="The language spoken, such as fr or French.")
@click.option(
    "--license",
    "--licence",
    default="",
    metavar="ID",
    help='Such as "CC BY 4.0" or CC0. It never overrides what YouTube reports.',
)
@click.option("--permission-granted", metavar="DATE", help="The day on which the creator agreed to its release.")
@click.option("--permission-note", default="", metavar="TEXT", help=NOTE_HELP)
@click.option("--person", default="", metavar="NAME", help="Who speaks. By default the channel, or else the creator.")
@click.option("--creator", default="", metavar="NAME", help="Whom to credit.")
@click.option("--title", default="", help="The work's title, for the credit.")
@click.option("--correct", is_flag=True, help="Replace what is on record for a clip, where it differs.")
@click.option("--partial", is_flag=True, help="Take what is there of a file that is cut short or has a hole.")
@encoding_option
@cookies_option
def add(sources: tuple[str, ...], permission_granted: str | None, permission_note: str, **options: Any) -> None:
    """Add your own files, folders, tables and links.

    A table (CSV, TSV, .xlsx or .ods) has the columns file or url, language and license, and may have person, creator,
    title, permission_granted and permission_note; options fill its empty cells. Adding a recording again fills in what
    was missing, and restores a lost working copy.
    """
    from curator.intake.add import add
    from curator.rules.permissions import read_permission

    if permission_note and permission_granted is None:
        raise click.UsageError("--permission-note needs --permission-granted.")
    permission = None if permission_granted is None else read_permission(permission_granted, permission_note)
    report = add(open_project(), *sources, permission=permission, reporter=TerminalReporter(), **options)
    finish_batch(report, "Mend what is named and run this again; what is already there is passed over.")


def finish_batch(report: "IntakeReport", remedy: str) -> None:
    print_line(f"Clips: {report}.")
    if report.clip_ids:
        next_step("`curator screen` measures the new clips, and `curator review --as NAME` plays them.")
    elif not report.failures and not report.stopped_by:
        next_step("`curator search` finds more candidates, and `curator status` shows where the corpus stands.")
    if report.stopped_by:
        raise report.stopped_by
    fail_if_any(report.failures, remedy)


@click.command(cls=DashTolerant)
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
@click.option("--granted", metavar="DATE", help="The day on which the creator agreed, such as 2026-11-05.")
@click.option("--note", default="", metavar="TEXT", help=NOTE_HELP)
@click.option("--revoke", is_flag=True, help="Take the permission off the record.")
def permit(clips: tuple[str, ...], granted: str | None, note: str, revoke: bool) -> None:
    """Record that a creator has agreed to the release of clips.

    Only such a dated grant lets a clip without an open licence ship. `curator query permissions` lists them.
    """
    from curator.intake.permissions import set_permission
    from curator.rules.permissions import read_permission

    if revoke == (granted is not None) or (revoke and note):
        raise click.UsageError("Give --granted DATE, perhaps with --note, or else --revoke.")
    permission = None if granted is None else read_permission(granted, note)
    changed = set_permission(open_project(), clips, permission, TerminalReporter())
    print_line(f"{counted(len(changed), 'clip')}: permission {permission or 'revoked'}.")
    next_step("`curator export VERSION` writes a release.")


@click.command()
@click.option("--yes", is_flag=True, help="Delete the audio; without this, only list it.")
def clean(yes: bool) -> None:
    """Free the audio of rejected clips that can be fetched again.

    Verdicts are kept. Clips added from files, and videos that are gone, are never cleaned.
    """
    from curator.intake.clean import clean

    found = clean(open_project(), dry_run=not yes)
    if found.sizes:
        print_table(["clip", "name", "MB"], [(clip.id, clip.name, round(size / 1e6, 1)) for clip, size in found.sizes])
    freed = f"{found.total_bytes / 1e6:,.1f} MB from {counted(len(found.sizes), 'rejected clip')}"
    print_line(f"{'Freed' if yes else 'Would free'} {freed}.")
    if found.sizes and not yes:
        next_step("`curator clean --yes` deletes this audio.")
    else:
        next_step("`curator status` shows the disk use.")
