"""`withdraw`."""

import shlex
import sys
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.output import print_line
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.text import counted

if TYPE_CHECKING:
    from curator.withdrawal.records import Preview


@click.command()
@click.argument("person")
@click.option("--yes", is_flag=True, help="Delete without asking.")
@click.option("--keep", multiple=True, metavar="CLIP", help="Spare another person's clip that shares their recording.")
def withdraw(person: str, yes: bool, keep: tuple[str, ...]) -> None:
    """Remove one person for good, from the project, its backups and its releases.

    It first shows what will go. Only hashes and fingerprints stay, so that nothing brings them back.
    Scores that used their audio are marked, and the copies that it can't reach are listed.
    """
    from curator.withdrawal import stage

    ask = None if yes else _ask
    try:
        done = stage.withdraw(open_project(), person, keep=keep, show=_show, ask=ask, reporter=TerminalReporter())
    except stage.DeclinedError as declined:
        say(declined.message)
        spared = "".join(f" --keep {shlex.quote(clip)}" for clip in keep)
        next_step(f"`curator withdraw {shlex.quote(declined.person)}{spared} --yes` deletes it.")
        return
    for path in done.still_named_in:
        print_line(f"Still holds their name: {path}")
    say(f"Withdrew {done.person}." if done.person else f"{person} has already been withdrawn.")
    fail_if_any(done.failures)
    if done.person or done.releases:
        next_step("have the copies that are out of reach deleted, and score the changed releases again.")


def _ask() -> bool:
    return sys.stdin.isatty() and click.confirm("Delete all this? It can't be undone", err=True)


def _show(found: "Preview") -> None:
    catalog, disk = found.catalog, found.disk
    copies = {clip.id: f", a copy under {clip.person}; `--keep {clip.id}` spares it" for clip in catalog.copies}
    whose = (
        f"{catalog.person} ({', '.join(sorted(catalog.names)) or 'no name'})" if catalog.person else "those withdrawn"
    )
    _section(
        f"To delete, of {whose}:",
        *(
            f"clip {clip.id} ({clip.name}) with its audio and verdicts{copies.get(clip.id, '')}"
            for clip in catalog.clips
        ),
        *(f"the channel {channel}, from which nothing will be taken again" for channel in sorted(catalog.channels)),
        *(f"their audio and rows in {release}, whose scores will be marked" for release in disk.releases),
        *(f"the archive {path}, whose release is here unpacked too" for path in disk.archives),
        *(f"the file {path}" for path in disk.files),
        *(f"their rows in {backup}" for backup in disk.backups if not backup.name.startswith("automatic-")),
        "their rows in the catalog and its automatic backups, voice prints and transcripts among them",
        *[f"{counted(len(disk.cached), 'folder')} of cached features and models"] * bool(disk.cached),
    )
    _section("Out of reach:", *found.out_of_reach)
    _section(
        "Left alone, but if one is the same person, withdraw them too:",
        *(f"{other} ({name or 'no name'}), who sounds like them" for other, name in catalog.sound_alike.items()),
        *(f"{other}, who has clips from the same channel" for other in catalog.neighbours),
    )
    _section(
        "Left with no person, since they were someone else's by then; `curator people assign` gives them one:",
        *(f"clip {clip.id} ({clip.name})" for clip in catalog.reassigned),
    )


def _section(heading: str, *lines: str) -> None:
    if lines:
        print_line(heading)
    for line in lines:
        print_line(f"  {line}")
