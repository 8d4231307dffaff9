"""`people` and its subcommands."""

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.listen import listen
from curator.cli.output import json_option, print_json_lines, print_table
from curator.cli.similar import differ, similar
from curator.cli.terminal import next_step, say
from curator.text import clock, counted

_SEE_THE_LIST = "`curator people list` shows everyone."


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def people(context: click.Context, as_json: bool) -> None:
    """List, add, name, merge and unmerge people, or say whose a clip is.

    A PERSON is an id, a name or a channel id. Each person stays in one split,
    so merge any two channels on which you hear the same voice.
    """
    if not context.invoked_subcommand:
        context.invoke(list_people, as_json=as_json)


people.add_command(similar)
people.add_command(listen)
people.add_command(differ)


@people.command("list")
@json_option
def list_people(as_json: bool) -> None:
    """List everyone who has a clip."""
    from curator.overview import list_speakers

    everyone = list_speakers(open_project())
    if as_json:
        print_json_lines(person._asdict() for person in everyone)
    else:
        rows = [
            [
                person.id,
                person.clips,
                clock(person.accepted_seconds),
                *(" ".join(words) or None for words in (person.languages, person.splits, person.merged)),
                person.name,
            ]
            for person in everyone
        ]
        print_table(["id", "clips", "accepted", "languages", "split", "merged", "name"], rows)
    next_step("`curator people merge PERSON OTHER` joins two who are one.")


@people.command()
@click.argument("new_name", metavar="NAME")
def add(new_name: str) -> None:
    """Record a new person, such as the namesake of someone who has withdrawn.

    `curator add --person NAME` does this by itself for any other new name.
    """
    from curator.people.changes import add_person

    say(f"{new_name} is {add_person(open_project(), new_name)}.")
    next_step("`curator add FILE --person NAME` adds their recordings.")


@people.command()
@click.argument("person")
@click.argument("new_name", metavar="NAME")
def name(person: str, new_name: str) -> None:
    """Give a person a name. Their id stays the same, and the old name is free for someone else."""
    from curator.people.changes import rename_person

    say(f"{rename_person(open_project(), person, new_name)} is now called {new_name}.")
    next_step(_SEE_THE_LIST)


@people.command("merge")
@click.argument("person")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
def merge(person: str, others: tuple[str, ...]) -> None:
    """Record that the others are this same person, whose id they take."""
    from curator.people.changes import merge_people

    merged = merge_people(open_project(), person, others)
    say(f"They are {'now' if merged.changed else 'already'} one person, {merged.person}.")
    if len(merged.splits) > 1:
        splits = " and ".join(merged.splits)
        say(f"Earlier releases have them in {splits}, so the next export will stop until that is settled.")
    next_step("`curator export VERSION --dry-run` shows the effect on a release.")


@people.command("unmerge")
@click.argument("person")
def unmerge(person: str) -> None:
    """Undo a merge: free this person, or else everyone who was merged into them.

    Those who were merged into a freed person stay with them.
    """
    from curator.people.changes import unmerge_person

    freed = unmerge_person(open_project(), person)
    say(f"Separate again: {', '.join(freed)}.")
    next_step(_SEE_THE_LIST)


@people.command(cls=DashTolerant)
@click.argument("person")
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
def assign(person: str, clips: tuple[str, ...]) -> None:
    """Say who speaks in these clips. A new name makes a new person."""
    from curator.people.changes import assign_clips

    person_id = assign_clips(open_project(), person, clips)
    say(f"Assigned {counted(len(clips), 'clip')} to {person_id}.")
    next_step(_SEE_THE_LIST)
