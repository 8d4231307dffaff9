"""`people similar` and `people differ`."""

import click

from curator.cli.context import open_project
from curator.cli.output import json_option, print_json_lines, print_table
from curator.cli.terminal import next_step, say
from curator.text import clock, counted


@click.command()
@json_option
def similar(as_json: bool) -> None:
    """List the pairs of people who sound alike, and where to hear each.

    A pair stays in one split until you merge the two or record that they differ.
    """
    from curator.screening.similar import find_similar

    found = find_similar(open_project())
    pairs, names, unheard = found.pairs, found.names, found.unheard
    if as_json:
        print_json_lines(
            {"people": pair.people, "score": pair.score}
            | {"listen": [{"clip": clip.id, "at": clip.typical_at} for clip in pair.clips]}
            for pair in pairs
        )
    elif pairs:
        rows = [
            [f"{pair.score:.2f}", *pair.people]
            + [f"{clip.id} {clock(clip.typical_at)}" for clip in pair.clips]
            + [" / ".join(names[person] or person for person in pair.people)]
            for pair in pairs
        ]
        print_table(["score", "person", "other", "listen at", "and at", "names"], rows)
    say(f"{counted(len(pairs), 'pair of people sounds', 'pairs of people sound')} alike.")
    if unheard:
        say(f"The voice check has not run on {counted(unheard, 'clip')}, so this list may be short.")
    if pairs:
        next_step("`curator people listen` plays each pair; `people merge` or `people differ` settles one.")
    else:
        next_step("`curator screen`." if unheard else "`curator people list` shows everyone.")


@click.command()
@click.argument("person")
@click.argument("other")
@click.option("--undo", is_flag=True, help="Take it back, so that the pair can be suggested again.")
def differ(person: str, other: str, undo: bool) -> None:
    """Record that two who sound alike are different people. Splits may then part them."""
    from curator.screening.similar import tell_apart, undo_tell_apart

    first, second = (undo_tell_apart if undo else tell_apart)(open_project(), person, other)
    say(f"{first} and {second} are {'no longer' if undo else 'now'} on record as different people.")
    next_step("`curator people similar` lists the pairs that are left.")
