"""`verdicts` and `agreement`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import language_codes, open_project
from curator.cli.options import encoding_option
from curator.cli.output import json_option, print_json, print_json_lines, print_line, print_table
from curator.cli.review_options import A_FILE, as_option
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, pasteable, say
from curator.text import counted

if TYPE_CHECKING:
    from curator.review.agreement import Figures
    from curator.review.imports import Imported


@click.group()
def verdicts() -> None:
    """Import verdicts from a table or a returned packet, or retract an import."""


@verdicts.command("import")
@click.argument("file", type=A_FILE)
@as_option
@click.option("--scripted", is_flag=True, help="A program made this table, not a listener. Datasheets say so.")
@click.option("--rejudged", is_flag=True, help="Every row holds today, even one that repeats a reopened verdict.")
@encoding_option
def import_(file: Path, name: str, scripted: bool, rejudged: bool, encoding: str | None) -> None:
    """Record the verdicts in a table, or in the file that a packet's auditor sent back.

    A table has the columns clip and verdict (valid, invalid or unsure), and optionally reason, language, note,
    keep (all, proposed or ranges) and exclude (ranges). A bad table changes nothing, and neither does a second import.
    """
    from curator.review.importing import import_verdicts

    imported = import_verdicts(
        open_project(), file, name, scripted=scripted, rejudged=rejudged, encoding=encoding, reporter=TerminalReporter()
    )
    render_import(imported)


def render_import(imported: "Imported") -> None:
    signed = f" and {counted(imported.signatures, 'signature')}" if imported.signatures else ""
    passed_over = {"already on record": imported.known, "blank": imported.blank, "withdrawn": imported.withdrawn}
    remarks = [f"{number:,} {kind}" for kind, number in passed_over.items() if number]
    say("; ".join([f"Recorded {counted(imported.new, 'verdict')}{signed} by {imported.auditor}", *remarks]) + ".")
    if imported.outdated:
        say(
            f"Passed over {counted(imported.outdated, 'row')} older than the criteria, the audio or a later answer. "
            "If those clips were judged again, import it with --rejudged."
        )
    if imported.older_criteria:
        say("The criteria have changed since the packet was made. A new packet will hold the clips that this reopens.")
    if imported.also_imported_as:
        say(f"This very file is also on record as the verdicts of {' and '.join(imported.also_imported_as)}.")
    if imported.id:
        say(pasteable(f"If that was a mistake, `curator verdicts retract {imported.id}` takes it back."))
    next_step("`curator status` shows what is left to judge, and `curator agreement` how far the auditors agree.")
    fail_if_any(imported.failures)


@verdicts.command("imports")
@json_option
def list_command(as_json: bool) -> None:
    """List the imports, oldest first."""
    from curator.review.imports import list_imports

    found = list_imports(open_project())
    if as_json:
        print_json_lines(map(asdict, found))
    else:
        rows = [
            [
                each.id,
                each.imported_at[:16],
                "retracted" if each.retracted_at else each.verdicts,
                each.signatures or None,
                each.auditor,
            ]
            for each in found
        ]
        print_table(["import", "when (UTC)", "verdicts", "signatures", "by"], rows)
    next_step("`curator verdicts retract IMPORT` takes one back.")


@verdicts.command()
@click.argument("number", metavar="IMPORT", type=int)
def retract(number: int) -> None:
    """Take back all that one import recorded, as if it had never been made."""
    from curator.review.imports import retract_import

    clip_ids = retract_import(open_project(), number)
    say(f"Retracted import {number}: {counted(len(clip_ids), 'clip')} lost an answer. Releases stay as they are.")
    next_step("`curator status` shows what is left to judge.")


@click.command()
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="LANGUAGE",
    help="Only clips claimed to be in this language. Repeatable.",
)
@json_option
def agreement(languages: tuple[str, ...], as_json: bool) -> None:
    """Show how far the auditors agree.

    It counts the clips that two have decided, by the verdicts as they stood before either could see the other's.
    """
    from curator.review.agreement import agreement_of

    project = open_project()
    found = agreement_of(project, language_codes(project, languages))
    if as_json:
        print_json(asdict(found))
    elif not found.overall.clips:
        print_line("No clip has been decided by two auditors yet.")
    else:
        many = len(found.auditors) > 2
        rows = {"overall": found.overall}
        rows |= {f"criterion {name}": figures for name, figures in found.by_criterion.items()}
        rows |= {f"language {code}": figures for code, figures in found.by_language.items()}
        rows |= {"language named": found.on_language} | (found.by_pair if many else {})
        print_line(f"Auditors: {', '.join(found.auditors)}")
        header = ["", "clips", "raw", "kappa", "95% interval", "AC1", *(["alpha"] if many else [])]
        print_table(header, [[name, *_figure_cells(figures)][: len(header)] for name, figures in rows.items()])
        if any(figures.raw == 1 and figures.kappa is None and figures.alpha is None for figures in rows.values()):
            say("Kappa is undefined where all gave one and the same answer throughout: read raw agreement and AC1.")
    next_step(
        "`curator adjudicate --as NAME` settles disputes." if found.overall.clips else "`curator review --as NAME`."
    )


def _figure_cells(figures: "Figures") -> list[object]:
    def shown(value: float | None) -> str | None:
        return None if value is None else f"{value:5.2f}"

    if figures.raw is None:
        return [0, None, None, None, None, None]
    kappa = shown(figures.kappa) or ("undefined" if figures.alpha is None else None)
    interval = None if figures.kappa is None else f"{shown(figures.kappa_low)} to {figures.kappa_high:.2f}"
    return [figures.clips, f"{figures.raw:6.1%}", kappa, interval, shown(figures.ac1), shown(figures.alpha)]
