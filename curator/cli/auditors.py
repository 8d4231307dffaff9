"""`auditors` and its subcommands."""

import click

from curator.cli.context import open_project
from curator.cli.output import print_line
from curator.cli.terminal import next_step, say
from curator.text import counted


@click.group(invoke_without_command=True)
@click.pass_context
def auditors(context: click.Context) -> None:
    """List the auditors, or add or remove one.

    The first two auditors just start. Anyone else who is to judge clips or settle disputes must be added.
    """
    if not context.invoked_subcommand:
        from curator.review.auditors import list_auditors

        for auditor in list_auditors(open_project()):
            print_line(auditor.name)
        next_step("`curator auditors add NAME` lets a further person judge clips and settle disputes.")


@auditors.command()
@click.argument("name")
def add(name: str) -> None:
    """Let this person judge clips and settle disputes."""
    from curator.review.auditors import add_auditor

    say(f"{add_auditor(open_project(), name)} is an auditor.")
    next_step("`curator review --as NAME`, or `curator adjudicate --as NAME`.")


@auditors.command()
@click.argument("name")
@click.confirmation_option(prompt="Delete every verdict and signature under this name?", help="Don't ask first.")
def remove(name: str) -> None:
    """Delete an auditor with all their verdicts and signatures.

    This is for a mistyped name. The catalog is backed up first.
    """
    from curator.review.auditors import remove_auditor

    clip_ids = remove_auditor(open_project(), name)
    say(f"Removed {name}, and their answers on {counted(len(clip_ids), 'clip')}.")
    next_step("`curator status` shows what is left to judge.")
