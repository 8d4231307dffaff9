"""`review`, `packet`, `verdicts`, `agreement` and `adjudicate`."""

import gc
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.output import json_option, print_json, print_line, print_table
from curator.errors import CuratorError
from curator.progress import Failures, next_step, say
from curator.review.auditors import auditor_name
from curator.text import clock, counted

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.review.adjudication import Dispute
    from curator.review.agreement import Figures
    from curator.review.cases import Desk

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

# Eager, so that `curator review ana` is told of --as, and not that there is no file ana.
as_option = click.option(
    "--as", "name", metavar="NAME", required=True, is_eager=True, help="Who is judging. Case does not matter."
)
language_option = click.option("--language", metavar="LANGUAGE", help="Only the clips claimed to be in this language.")


def _code(project: "ProjectFolder", language: str | None) -> str | None:
    from curator.rules.languages import language_code

    return language_code(language, project.settings.languages) if language else None


def _need_terminal(otherwise: str) -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise CuratorError("This screen needs a terminal.", f"Run it in one, or {otherwise}.")


@click.command()
@click.argument("packet_file", metavar="[PACKET]", required=False, type=A_FILE)
@as_option
@language_option
@click.option("--unassisted", is_flag=True, help="Hide the machine's whisper and flags.")
def review(packet_file: Path | None, name: str, language: str | None, unassisted: bool) -> None:
    """Listen to clips and judge them, unseen by the other auditor.

    With a PACKET it needs no project, and saves the verdicts in a file beside it. Press ? on the screen for the keys.
    """
    gc.set_threshold(20_000)  # the imports leave little garbage, and looking for it delays the first screen
    auditor = auditor_name(name)
    if packet_file:
        from curator.review.packet_desk import packet_desk

        failures = Failures()
        with packet_desk(packet_file, auditor, language, failures) as desk:
            _sit(desk, not unassisted)
        if desk.answers:
            command = f"curator verdicts import {shlex.quote(desk.path.name)} --as {shlex.quote(auditor)}"
            say(f"Next: send {desk.path} back. In the project, `{command}` takes it in.")
        failures.raise_if_any("Ask for the packet again; your verdicts on the other clips are kept.")
        return
    from curator.review.project_desk import screened_desk

    project = open_project()
    if _sit(screened_desk(project, auditor, _code(project, language)), not unassisted):
        project.back_up()
    next_step("`curator status` shows what is left, and what to do about it.")


def _sit(desk: "Desk", assisted: bool) -> bool:
    """Show the review screen, and say whether anything was saved."""
    if not desk.plan and not desk.answers:
        say(f"No clip waits for {desk.auditor}.")
        return False
    _need_terminal("give verdicts as a table with `curator verdicts import`")
    from curator.audio.playback import Player
    from curator.review.sitting import Sitting
    from curator.tui.app import run_screen
    from curator.tui.review_screen import ReviewScreen

    sitting = Sitting(desk, Player(), assisted)
    run_screen(ReviewScreen(sitting), sitting.player, sitting.advance)
    sitting.keep_listening()
    left = len(sitting.queue) + sitting.skipped
    say(f"{desk.auditor} answered {counted(sitting.answered_now, 'clip')} in this sitting; {left:,} left.")
    return sitting.changed


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--for", "name", metavar="NAME", required=True, help="The auditor who will judge it.")
@language_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N clips of their queue.")
def packet(out: Path, name: str, language: str | None, limit: int | None) -> None:
    """Write one file that lets an auditor work on another computer.

    It holds their clips, the measurements and the criteria, and nobody's verdicts. It leaves out the clips in their
    earlier packets, except that a packet replaces the one of the same name.
    """
    from curator.review.packing import pack
    from curator.rules.spans import RATE

    auditor, project, failures = auditor_name(name), open_project(), Failures()
    packed = pack(project, auditor, out, _code(project, language), limit, failures)
    length = clock(sum(facts.samples for facts in packed) / RATE)
    say(f"Wrote {out}: {counted(len(packed), 'clip')}, {length} of audio, {out.stat().st_size / 1e6:,.1f} MB.")
    say(f"Next: send it to {auditor}, who runs `curator review --as {shlex.quote(auditor)} {shlex.quote(out.name)}`.")
    failures.raise_if_any()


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
    found = agreement_of(project, _code(project, language))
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


@click.command(cls=DashTolerant)
@click.argument("clip", required=False)
@as_option
@click.option("--list", "listing", is_flag=True, help="Print both sides of each dispute, with no screen.")
@click.option("--accept/--reject", default=None, help="Sign this decision on CLIP, with no screen.")
@click.option("--reason", metavar="TEXT", help="Why; needed with --accept or --reject.")
@click.option("--language", metavar="LANGUAGE", help="With --accept, the language that the clip is in.")
def adjudicate(
    clip: str | None, name: str, listing: bool, accept: bool | None, reason: str | None, language: str | None
) -> None:
    """Hear both sides of each dispute and sign a decision.

    A dispute is settled when all its auditors sign the same decision, or when a third person signs one.
    Naming a CLIP also reopens one that is settled.
    """
    from curator.review import adjudication

    if (accept is None and (reason or language)) or (accept is not None and not (clip and reason)):
        raise click.UsageError("To sign with no screen, give a CLIP, --accept or --reject, and --reason.")
    signer, project = auditor_name(name), open_project()
    disputes = [adjudication.find_dispute(project, clip)] if clip else adjudication.open_disputes(project, signer)
    if accept is not None:
        say(adjudication.sign(project, disputes[0], signer, accept, reason or "", _code(project, language)))
        project.back_up()
    elif not disputes:
        say("No clip is in dispute.")
    elif listing:
        _print_disputes(disputes)
        next_step(f"`curator adjudicate --as {shlex.quote(signer)}` plays them.")
        return
    else:
        _need_terminal("use --list, and then CLIP with --accept or --reject and --reason")
        _hear(project, signer, [dispute.case.facts.id for dispute in disputes])
    next_step("`curator status` shows what is left, and `curator export VERSION` writes a release.")


def _print_disputes(disputes: "list[Dispute]") -> None:
    from curator.review.times import show_span

    rows: list[list[object]] = []
    for dispute in disputes:
        facts = dispute.case.facts
        for side in dispute.sides:
            excluded = [f"excluded {show_span(span)}" for span in side.excluded]
            details = "; ".join(filter(None, [", ".join(side.failed), side.note, *excluded, "revised" * side.revised]))
            rows.append([facts.id, facts.name, side.auditor, side.decision, side.language, details])
        for each in dispute.signatures.values():
            ruling = "signed accept" if each.accept else "signed reject"
            rows.append([facts.id, facts.name, each.signer, ruling, each.language, each.reason])
    print_table(["clip", "name", "by", "verdict", "language", "why"], rows)


def _hear(project: "ProjectFolder", signer: str, clip_ids: list[str]) -> None:
    from curator.audio.playback import Player
    from curator.review.hearing import Hearing
    from curator.tui.adjudication_screen import AdjudicationScreen
    from curator.tui.app import run_screen

    hearing = Hearing(project, signer, clip_ids, Player())
    run_screen(AdjudicationScreen(hearing), hearing.player, hearing.move)
    if hearing.signed:
        project.back_up()
    say(f"{signer} gave {counted(hearing.signed, 'signature')}.")
