"""`status`, `list` and `query`."""

from collections.abc import Mapping
from dataclasses import asdict

import click

from curator.cli.context import open_project
from curator.cli.output import json_option, print_json, print_json_lines, print_line, print_table
from curator.cli.terminal import next_step
from curator.rules.consensus import State
from curator.text import clock, counted


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show each language's progress, and the disk space in use."""
    from curator import overview

    found = overview.status(open_project())
    totals, goal = {state: found.total(state) for state in State}, found.people_goal
    if as_json:
        print_json(asdict(found))
    else:
        rows = [
            [code, *(each[state] for state in State), f"{each['people']} of {goal}", clock(each["seconds"])]
            for code, each in found.languages.items()
        ]
        all_seconds = sum(counts["seconds"] for counts in found.languages.values())
        print_table(["", *State, "people", "time"], [*rows, ["all", *totals.values(), "", clock(all_seconds)]])
        print_line()
        print_line("People and time count the accepted clips whose licence may ship.")
        print_line("Disk: " + ", ".join(f"{name} {size / 1e6:,.1f} MB" for name, size in found.disk_bytes.items()))
    next_step(_advice(totals, found.unscreened))


def _advice(totals: Mapping[State, int], unscreened: int) -> str:
    if unscreened:
        return f"`curator screen` measures {counted(unscreened, 'new clip')}."
    advice = {
        State.PENDING: "`curator review --as NAME`, once for each auditor.",
        State.DISPUTED: "`curator adjudicate --as NAME` settles the disputes.",
        State.CANDIDATE: "`curator fetch` downloads candidates.",
        State.ACCEPTED: "`curator export VERSION` writes a release.",
    }
    waiting = (words for state, words in advice.items() if totals[state])
    return next(waiting, "`curator search`, or `curator add` for your own files.")


@click.command("list")
@click.option("--language", "languages", multiple=True, metavar="CODE", help="Only this language. Repeatable.")
@click.option(
    "--state",
    "states",
    multiple=True,
    type=click.Choice([state.value for state in State], case_sensitive=False),
    help="Only clips in this state. Repeatable.",
)
@click.option("--person", metavar="PERSON", help="Only this person's clips, by id or name.")
@json_option
def list_command(languages: tuple[str, ...], states: tuple[str, ...], person: str | None, as_json: bool) -> None:
    """List the clips."""
    from curator.overview import clip_lines

    rows = clip_lines(open_project(), languages, states, person)
    if as_json:
        print_json_lines(row._asdict() for row in rows)
    else:
        cells = [
            (clip_id, language, state, seconds and clock(seconds), person_id, f"{name}  {title}" if title else name)
            for clip_id, name, language, person_id, seconds, state, _, title in rows
        ]
        print_table(["id", "lang", "state", "length", "person", "name and title"], cells)
    next_step("`curator status` shows what is left to do.")


def _complete_report(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from curator.catalog.reports import saved_queries

    return [name for name in saved_queries() if name.startswith(typed)]


@click.command()
@click.argument("name", required=False, shell_complete=_complete_report)
@json_option
def query(name: str | None, as_json: bool) -> None:
    """Run a saved report, or list the reports."""
    from curator import overview
    from curator.catalog import reports

    if name:
        header, rows = overview.run_report(open_project(), name)
    else:
        header = ["name", "question"]
        rows = [(known, reports.question_of(path)) for known, path in reports.saved_queries().items()]
    if as_json:
        print_json_lines(dict(zip(header, row, strict=True)) for row in rows)
    else:
        print_table(header, rows)
    next_step("`curator status` shows what is left to do." if name else "`curator query NAME` runs one.")
