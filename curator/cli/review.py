"""`review` and `adjudicate`."""

import gc
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import language_codes, open_project
from curator.cli.dashes import DashTolerant
from curator.cli.output import print_table
from curator.cli.review_options import A_FILE, as_option, languages_option, need_terminal
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.rules.names import auditor_name
from curator.text import counted

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.review.adjudication import Dispute
    from curator.review.session import ReviewSession


@click.command()
@click.argument("packet_file", metavar="[PACKET]", required=False, type=A_FILE)
@as_option
@languages_option
@click.option("--unassisted", is_flag=True, help="Judge whole clips, with no proposed cut, flags or captions.")
def review(packet_file: Path | None, name: str, languages: tuple[str, ...], unassisted: bool) -> None:
    """Listen to clips and approve what to keep, unseen by the other auditor.

    With a PACKET it needs no project, and saves the verdicts in a file beside it. Press ? on the screen for the keys.
    """
    gc.set_threshold(20_000)  # the imports leave little garbage, and looking for it delays the first screen
    if packet_file:
        _review_packet(packet_file, auditor_name(name), languages, not unassisted)
        return
    from curator.review.reviewing import reviewing

    project = open_project()
    with reviewing(project, name, language_codes(project, languages), not unassisted, TerminalReporter()) as session:
        _show(session)
    next_step("`curator status` shows what is left, and what to do about it.")


def _review_packet(path: Path, auditor: str, languages: tuple[str, ...], assisted: bool) -> None:
    from curator.review.packets.assignment import packet_assignment
    from curator.review.session import ReviewSession

    with packet_assignment(path, auditor, languages, TerminalReporter()) as assignment:
        session = ReviewSession(assignment, assisted)
        session.advance()
        _show(session)
        session.save_heard()
    if assignment.answers:
        command = f"curator verdicts import {shlex.quote(assignment.path.name)} --as {shlex.quote(auditor)}"
        say(f"Next: send {assignment.path} back. In the project, `{command}` takes it in.")
    fail_if_any(assignment.failures, "Ask for the packet again; your verdicts on the other clips are kept.")


def _show(session: "ReviewSession") -> None:
    auditor = session.assignment.auditor
    if not session.queue and not session.assignment.answers:
        say(f"No clip waits for {auditor}.")
        return
    need_terminal("give verdicts as a table with `curator verdicts import`")
    from curator.audio.playback import Player
    from curator.review.captions import live_captions
    from curator.tui.app import run_screen
    from curator.tui.review_screen import ReviewScreen

    with live_captions() as captions:
        run_screen(ReviewScreen(session, Player(), captions))
    left = len(session.queue) + session.skipped
    say(f"{auditor} answered {counted(session.answered_now, 'clip')} in this session; {left:,} left.")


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
    from curator.review.auditors import admit_auditor
    from curator.rules.languages import language_code

    if (accept is None and (reason or language)) or (accept is not None and not (clip and reason)):
        raise click.UsageError("To sign with no screen, give a CLIP, --accept or --reject, and --reason.")
    project = open_project()
    signer = admit_auditor(project, name)
    disputes = [adjudication.find_dispute(project, clip)] if clip else adjudication.open_disputes(project, signer)
    if accept is not None:
        named = [*project.settings.languages, *(side.language for side in disputes[0].sides)]
        code = language and language_code(language, dict.fromkeys(named))
        say(str(adjudication.sign(project, disputes[0], signer, accept, reason or "", code)))
    elif not disputes:
        say("No clip is in dispute.")
    elif listing:
        _print_disputes(disputes)
        if short := sum(dispute.too_short for dispute in disputes):
            say(
                f"{counted(short, 'clip keeps', 'clips keep')} too little to be accepted. {adjudication.WHEN_TOO_SHORT}"
            )
        next_step(f"`curator adjudicate --as {shlex.quote(signer)}` plays them.")
        return
    else:
        need_terminal("use --list, and then CLIP with --accept or --reject and --reason")
        _show_disputes(project, signer, [dispute.clip.info.id for dispute in disputes])
    next_step("`curator status` shows what is left, and `curator export VERSION` writes a release.")


def _print_disputes(disputes: "list[Dispute]") -> None:
    from curator.review.adjudication import describe_cuts

    rows: list[list[object]] = []
    for dispute in disputes:
        info = dispute.clip.info
        for side in dispute.sides:
            excluded = describe_cuts(side, info.samples)
            details = "; ".join(filter(None, [", ".join(side.failed), side.note, *excluded, "revised" * side.revised]))
            rows.append([info.id, info.name, side.auditor, side.decision, side.language, details])
        if all(side.decision == "valid" for side in dispute.sides):
            rows.append([info.id, info.name, None, "disputed", None, dispute.cause])
        for each in dispute.signatures.values():
            ruling = "signed accept" if each.accept else "signed reject"
            rows.append([info.id, info.name, each.signer, ruling, each.language, each.reason])
    print_table(["clip", "name", "by", "verdict", "language", "why"], rows)


def _show_disputes(project: "ProjectFolder", signer: str, clip_ids: list[str]) -> None:
    from curator.audio.playback import Player
    from curator.review.adjudication_session import AdjudicationSession
    from curator.review.captions import live_captions
    from curator.tui.adjudication_screen import AdjudicationScreen
    from curator.tui.app import run_screen

    session = AdjudicationSession(project, signer, clip_ids)
    session.move()
    with live_captions() as captions:
        run_screen(AdjudicationScreen(session, Player(), captions))
    say(f"{signer} gave {counted(session.signed, 'signature')}.")
