"""`verdicts` and `agreement`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.output import json_option, print_json, print_line, print_table
from curator.cli.review_options import A_FILE, as_option, chosen_language, language_option
from curator.progress import Failures, next_step, say
from curator.review.auditors import auditor_name
from curator.text import counted

if TYPE_CHECKING:
    from curator.review.agreement import Figures


@click.group()
def verdicts() -> None:
    """Bring in verdicts from a table or a returned packet."""


@verdicts.command("import")
@click.argument("file", type=A_FILE)
@as_option
@click.option("--scripted", is_flag=True, help="A program made this table, not a listener. Datasheets say so.")
def import_(file: Path, name: str, scripted: bool) -> None:
    """Record the verdicts in a table, or in the file that a packet's auditor sent back.

    A table has the columns clip and verdict (valid, invalid or unsure), and optionally reason, language and note.
    A bad table changes nothing, and neither does importing a file twice.
    """
    from curator.review.importing import import_verdicts
    from curator.review.verdict_table import import_table

    auditor, project, failures = auditor_name(name), open_project(), Failures()
    if scripted:
        imported = import_table(project, file, auditor, "scripted")
    else:
        imported = import_verdicts(project, file, auditor, failures)
    if imported.new:
        project.back_up()
    passed_over = {"already on record": imported.known, "blank": imported.blank, "withdrawn": imported.withdrawn}
    remarks = [f"{number:,} {kind}" for kind, number in passed_over.items() if number]
    say("; ".join([f"Recorded {counted(imported.new, 'verdict')} by {auditor}", *remarks]) + ".")
    if imported.older_criteria:
        say("The criteria have changed since the packet was made. A new packet will hold the clips that this reopens.")
    next_step("`curator status` shows what is left to judge, and `curator agreement` how far the auditors agree.")
    failures.raise_if_any()


@click.command()
@language_option
@json_option
def agreement(language: str | None, as_json: bool) -> None:
    """Show how far the auditors agree.

    It counts the clips that two have decided, by the verdicts as they stood before either could see the other's.
    """
    from curator.review.agreement import agreement_of

    project = open_project()
    found = agreement_of(project, chosen_language(project, language))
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
