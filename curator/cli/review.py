"""`review`, `packet`, `verdicts`, `agreement` and `adjudicate`."""

from pathlib import Path

import click

from curator.cli.context import open_project
from curator.progress import next_step, say
from curator.text import counted

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

as_option = click.option("--as", "name", metavar="NAME", required=True, help="Who is judging. Case does not matter.")


@click.command()
def review() -> None:
    """Listen to clips and judge them, unseen by the other auditor."""


@click.command()
def packet() -> None:
    """Write one file that lets an auditor work on another computer."""


@click.command()
def agreement() -> None:
    """Show how far the auditors agree."""


@click.command()
def adjudicate() -> None:
    """Hear both sides of each dispute and sign a decision."""


@click.group()
def verdicts() -> None:
    """Bring in verdicts from a table or a returned packet."""


@verdicts.command("import")
@click.argument("file", type=A_FILE)
@as_option
def import_verdicts(file: Path, name: str) -> None:
    """Record the verdicts in a table, or in the file that a packet's auditor sent back."""
    from curator.review.auditors import auditor_name
    from curator.review.verdict_table import import_table

    auditor = auditor_name(name)
    imported = import_table(open_project(), file, auditor)
    passed_over = {"already on record": imported.known, "blank": imported.blank, "withdrawn": imported.withdrawn}
    remarks = [f"{number:,} {kind}" for kind, number in passed_over.items() if number]
    say("; ".join([f"Recorded {counted(imported.new, 'verdict')} by {auditor}", *remarks]) + ".")
    next_step("`curator status` shows what is left to judge, and `curator agreement` how far the auditors agree.")
