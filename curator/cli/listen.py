"""`people listen`."""

import click

from curator.cli.context import open_project
from curator.cli.review_options import need_terminal
from curator.cli.terminal import next_step, say
from curator.text import counted


@click.command()
def listen() -> None:
    """Hear each pair of people who sound alike, and say whether they are one person or two."""
    from curator.people.listening import VoicePairSession
    from curator.screening.similar import find_similar

    session = VoicePairSession(open_project())
    if session.open is None:
        if unheard := find_similar(session.project).unheard:
            say(f"There is no pair to hear yet, but the voice check has not run on {counted(unheard, 'clip')}.")
        else:
            say("No two people sound alike.")
        next_step("`curator screen`." if unheard else "`curator review --as NAME`.")
        return
    need_terminal("settle each pair of `curator people similar` with `people merge` or `people differ`")
    from curator.audio.playback import Player
    from curator.tui.app import run_screen
    from curator.tui.voices_screen import VoicesScreen

    run_screen(VoicesScreen(session, Player()))
    say(f"You settled {counted(session.settled, 'pair')}; {session.left:,} left.")
    next_step("`curator export VERSION --dry-run` shows the effect on a release.")
