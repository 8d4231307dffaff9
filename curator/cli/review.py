"""`review` and `adjudicate`."""

import gc
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import open_project
from curator.cli.dashes import DashTolerant
from curator.cli.output import print_table
from curator.cli.review_options import A_FILE, as_option, chosen_language, language_option
from curator.errors import CuratorError
from curator.progress import Failures, next_step, say
from curator.rules.names import auditor_name
from curator.text import counted

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.review.adjudication import Dispute
    from curator.review.assignment import Assignment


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
        from curator.review.packets.assignment import packet_assignment

        failures = Failures()
        with packet_assignment(packet_file, auditor, language, failures) as assignment:
            _sit(assignment, not unassisted)
        if assignment.answers:
            command = f"curator verdicts import {shlex.quote(assignment.path.name)} --as {shlex.quote(auditor)}"
            say(f"Next: send {assignment.path} back. In the project, `{command}` takes it in.")
        failures.raise_if_any("Ask for the packet again; your verdicts on the other clips are kept.")
        return
    from curator.review.project_assignment import screened_assignment

    project = open_project()
    if _sit(screened_assignment(project, auditor, chosen_language(project, language)), not unassisted):
        project.back_up()
    next_step("`curator status` shows what is left, and what to do about it.")


def _sit(assignment: "Assignment", assisted: bool) -> bool:
    """Show the review screen, and say whether anything was saved."""
    if not assignment.plan and not assignment.answers:
        say(f"No clip waits for {assignment.auditor}.")
        return False
    _need_terminal("give verdicts as a table with `curator verdicts import`")
    from curator.audio.playback import Player
    from curator.review.session import ReviewSession
    from curator.tui.app import run_screen
    from curator.tui.review_screen import ReviewScreen

    session = ReviewSession(assignment, Player(), assisted)
    run_screen(ReviewScreen(session), session.player, session.advance)
    session.keep_listening()
    left = len(session.queue) + session.skipped
    say(f"{assignment.auditor} answered {counted(session.answered_now, 'clip')} in this session; {left:,} left.")
    return session.changed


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
        say(adjudication.sign(project, disputes[0], signer, accept, reason or "", chosen_language(project, language)))
        project.back_up()
    elif not disputes:
        say("No clip is in dispute.")
    elif listing:
        _print_disputes(disputes)
        next_step(f"`curator adjudicate --as {shlex.quote(signer)}` plays them.")
        return
    else:
        _need_terminal("use --list, and then CLIP with --accept or --reject and --reason")
        _hear(project, signer, [dispute.clip.info.id for dispute in disputes])
    next_step("`curator status` shows what is left, and `curator export VERSION` writes a release.")


def _print_disputes(disputes: "list[Dispute]") -> None:
    from curator.review.times import show_span

    rows: list[list[object]] = []
    for dispute in disputes:
        info = dispute.clip.info
        for side in dispute.sides:
            excluded = [f"excluded {show_span(span)}" for span in side.excluded]
            details = "; ".join(filter(None, [", ".join(side.failed), side.note, *excluded, "revised" * side.revised]))
            rows.append([info.id, info.name, side.auditor, side.decision, side.language, details])
        for each in dispute.signatures.values():
            ruling = "signed accept" if each.accept else "signed reject"
            rows.append([info.id, info.name, each.signer, ruling, each.language, each.reason])
    print_table(["clip", "name", "by", "verdict", "language", "why"], rows)


def _hear(project: "ProjectFolder", signer: str, clip_ids: list[str]) -> None:
    from curator.audio.playback import Player
    from curator.review.adjudication_session import AdjudicationSession
    from curator.tui.adjudication_screen import AdjudicationScreen
    from curator.tui.app import run_screen

    session = AdjudicationSession(project, signer, clip_ids, Player())
    run_screen(AdjudicationScreen(session), session.player, session.move)
    if session.signed:
        project.back_up()
    say(f"{signer} gave {counted(session.signed, 'signature')}.")
