"""`people` and its subcommands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.output import json_option, print_json_lines, print_table
from curator.cli.similar import differ, similar
from curator.cli.terminal import next_step, say
from curator.errors import CuratorError
from curator.text import clock, counted

if TYPE_CHECKING:
    from sqlalchemy import Connection

_SEE_THE_LIST = "`curator people list` shows everyone."


@contextmanager
def _regrouping() -> Iterator["Connection"]:
    """Change who is who, and then mark the scores that this shows to rest on a leak."""
    from curator.release.ledger import mark_leaks

    project = open_project()
    with project.writing() as db:
        yield db
    mark_leaks(project)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def people(context: click.Context, as_json: bool) -> None:
    """List, name, merge and unmerge people, or say whose a clip is.

    A PERSON is an id, a name or a channel id. Splits keep each person on one side,
    so merge any two channels on which you hear the same voice.
    """
    if not context.invoked_subcommand:
        context.invoke(list_people, as_json=as_json)


people.add_command(similar)
people.add_command(differ)


@people.command("list")
@json_option
def list_people(as_json: bool) -> None:
    """List everyone who has a clip."""
    from curator.catalog import reports

    with open_project().reading() as db:
        everyone = reports.list_people(db)
    if as_json:
        print_json_lines(everyone)
    else:
        rows = [
            [
                person["id"],
                person["clips"],
                clock(person["accepted_seconds"]),
                *(" ".join(person[key]) or None for key in ("languages", "splits", "merged")),
                person["name"],
            ]
            for person in everyone
        ]
        print_table(["id", "clips", "accepted", "languages", "split", "merged", "name"], rows)
    next_step("`curator people merge PERSON OTHER` joins two who are one.")


@people.command()
@click.argument("person")
@click.argument("new_name", metavar="NAME")
def name(person: str, new_name: str) -> None:
    """Give a person a name. Their id stays the same."""
    from curator.catalog.people import find_person, rename

    with open_project().writing() as db:
        person_id = find_person(db, person)
        rename(db, person_id, new_name)
    say(f"{person_id} is now called {new_name}.")
    next_step(_SEE_THE_LIST)


@people.command("merge")
@click.argument("person")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
def merge_people(person: str, others: tuple[str, ...]) -> None:
    """Record that the others are this same person, whose id they take."""
    from curator.catalog.people import find_person, merge, merged_id, splits_of

    with _regrouping() as db:
        kept = merged_id(db, find_person(db, person))
        joining = {merged_id(db, find_person(db, other)) for other in others} - {kept}
        for other in sorted(joining):
            merge(db, kept, other)
        splits = splits_of(db, kept)
    say(f"They are {'now' if joining else 'already'} one person, {kept}.")
    if len(splits) > 1:
        say(
            f"Earlier releases have them in {' and '.join(splits)}, so the next export will stop until that is settled."
        )
    next_step("`curator export VERSION --dry-run` shows the effect on a release.")


@people.command("unmerge")
@click.argument("person")
def unmerge_person(person: str) -> None:
    """Undo a merge: free this person, or everyone who was merged into them."""
    from curator.catalog.people import find_person, unmerge

    with _regrouping() as db:
        freed = unmerge(db, find_person(db, person))
    if not freed:
        raise CuratorError(f"`{person}` is not merged with anyone.", _SEE_THE_LIST)
    say(f"Separate again: {', '.join(freed)}.")
    next_step(_SEE_THE_LIST)


@people.command(cls=DashTolerant)
@click.argument("person")
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
def assign(person: str, clips: tuple[str, ...]) -> None:
    """Say who speaks in these clips. A new name makes a new person."""
    from curator.catalog.clips import find_clip, update_clip
    from curator.catalog.people import known_or_new_person

    with _regrouping() as db:
        person_id = known_or_new_person(db, person)
        for clip in clips:
            update_clip(db, find_clip(db, clip), person_id=person_id)
    say(f"Assigned {counted(len(clips), 'clip')} to {person_id}.")
    next_step(_SEE_THE_LIST)
