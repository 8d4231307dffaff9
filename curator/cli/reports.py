"""`status`, `list` and `query`."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from curator.cli.context import language_codes, open_project
from curator.cli.output import json_option, print_json, print_json_lines, print_line, print_table
from curator.cli.terminal import next_step
from curator.rules.consensus import State
from curator.text import clock, counted


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show each language's progress, and the disk space in use."""
    from curator.catalog import reports

    project = open_project()
    settings = project.settings
    goal = settings.review.people_goal
    with project.reading() as db:
        languages = reports.progress_by_language(db, list(settings.languages), settings.release.extra_licenses)
        unscreened = reports.unscreened_count(db)
    parts = project.audio, project.releases, project.cache, project.backups, project.catalog.path
    disk = {part.stem: _bytes_in(part) for part in parts}
    totals = {state: round(sum(counts[state] for counts in languages.values())) for state in State}
    if as_json:
        print_json({"languages": languages, "people_goal": goal, "unscreened": unscreened, "disk_bytes": disk})
    else:
        rows = [
            [code, *(counts[state] for state in State), f"{counts['people']} of {goal}", clock(counts["seconds"])]
            for code, counts in languages.items()
        ]
        all_seconds = sum(counts["seconds"] for counts in languages.values())
        print_table(["", *State, "people", "time"], [*rows, ["all", *totals.values(), "", clock(all_seconds)]])
        print_line()
        print_line("People and time count the accepted clips whose licence may ship.")
        print_line("Disk: " + ", ".join(f"{name} {size / 1e6:,.1f} MB" for name, size in disk.items()))
    next_step(_advice(totals, unscreened))


def _bytes_in(path: Path) -> int:
    total = path.stat().st_size if path.is_file() else 0
    for folder, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):  # another command's scratch file
                total += os.lstat(f"{folder}/{name}").st_size
    return total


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
    from curator.catalog import people, reports

    project = open_project()
    codes = language_codes(project, languages)
    with project.reading() as db:
        whose = person and people.merged_id(db, people.find_person(db, person))
        rows: list[Any] = reports.list_clips(db, codes, states, whose)
    if as_json:
        keys = rows[0]._fields if rows else ()
        print_json_lines(dict(zip(keys, row, strict=True)) for row in rows)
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
    from curator.catalog import reports

    if name:
        with open_project().reading() as db:
            header, found = reports.run_query(db, name)
        rows = [tuple(row) for row in found]
    else:
        header = ["name", "question"]
        rows = [(known, reports.question_of(path)) for known, path in reports.saved_queries().items()]
    if as_json:
        print_json_lines(dict(zip(header, row, strict=True)) for row in rows)
    else:
        print_table(header, rows)
    next_step("`curator status` shows what is left to do." if name else "`curator query NAME` runs one.")
