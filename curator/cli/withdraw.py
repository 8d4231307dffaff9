"""`withdraw`."""

import shlex
import sys
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.output import print_line
from curator.cli.terminal import TerminalReporter, next_step, say
from curator.text import counted

if TYPE_CHECKING:
    from curator.withdrawal.find import Traces


@click.command()
@click.argument("person")
@click.option("--yes", is_flag=True, help="Delete without asking.")
@click.option("--keep", multiple=True, metavar="CLIP", help="Spare another person's clip that shares their recording.")
def withdraw(person: str, yes: bool, keep: tuple[str, ...]) -> None:
    """Remove one person for good, from the project, its backups and its releases.

    It first shows what will go. Only hashes and fingerprints stay, so that nothing brings them back.
    Scores that used their audio are marked, and the copies that it can't reach are listed.
    """
    from curator.release import ledger
    from curator.release.leaks import mark_leaks
    from curator.withdrawal import erase as stage
    from curator.withdrawal.find import find_traces, mentions

    project = open_project()
    with project.exclusive(ledger.LOCK):
        if stage.already_withdrawn(project, person):
            return say(f"{person} has already been withdrawn.")
        ledger.recover(project, TerminalReporter())
        traces = find_traces(project, person, keep)
        _preview(traces)
        if not yes and not (sys.stdin.isatty() and click.confirm("Delete all this? It can't be undone", err=True)):
            say("Nothing was deleted.")
            spared = "".join(f" --keep {shlex.quote(clip)}" for clip in keep)
            return next_step(f"`curator withdraw {traces.person}{spared} --yes` deletes it.")
        failures = stage.withdraw_person(project, traces)
        mark_leaks(project)
    for path in mentions(project, traces.names | traces.credits):
        print_line(f"Still holds their name: {path}")
    say(f"Withdrew {traces.person}.")
    failures.raise_if_any()
    return next_step("have the copies that are out of reach deleted, and score the changed releases again.")


def _preview(traces: "Traces") -> None:
    print_line(f"To delete, of {traces.person} ({', '.join(sorted(traces.names)) or 'no name'}):")
    for clip in traces.clips:
        is_copy = clip.sha256 and clip.person != traces.person
        copy = f", a copy under {clip.person}; `--keep {clip.id}` spares it" if is_copy else ""
        print_line(f"  clip {clip.id} ({clip.name}) with its audio and verdicts{copy}")
    for channel in sorted(traces.channels):
        print_line(f"  the channel {channel}, from which nothing will be taken again")
    for release in traces.releases:
        print_line(f"  their audio and rows in {release}, whose scores will be marked")
    for backup in traces.backups:
        print_line(f"  their rows in {backup}")
    for path in traces.files:
        print_line(f"  the file {path}")
    if cached := sum(len(cache.derived_from(traces.wav_sha256s)) for cache in traces.caches):
        print_line(f"  {counted(cached, 'folder')} of cached features and models")
    print_line("Out of reach:")
    for place in traces.out_of_reach:
        print_line(f"  {place}")
    for other in traces.neighbours:
        print_line(f"  the clips of {other}, from the same channel; if that is the same person, withdraw them too")
