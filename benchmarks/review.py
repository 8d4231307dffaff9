"""Time the review screen in a real pseudo-terminal, on the large project.

Sound goes to miniaudio's null device, which asks for samples at a real one's pace. The time to sound is
the time until it is handed the new clip; a real device's buffer comes on top. Escape is sent in the Kitty
protocol's form; in other terminals Textual first waits 100 ms to tell it from the start of a sequence.
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import numpy as np
from sqlalchemy import delete, update

from benchmarks import large_project
from benchmarks.harness import report, scratch
from curator.catalog.schema.review import verdicts
from curator.catalog.schema.screening import analyses, screenings
from curator.project import ProjectFolder
from curator.review.project_assignment import ProjectAssignment
from curator.review.session import ReviewSession
from curator.rules.spans import RATE, complement, in_seconds
from curator.rules.verdicts import Decision
from curator.screening.results import Cut, Proposal, Screening
from curator.screening.stage import unscreened

_WITH_NULL_DEVICE = """
import os, sys, time, miniaudio
from curator.audio.playback import Run
from curator.cli.main import main

device, take, log = miniaudio.PlaybackDevice, Run.take, int(sys.argv.pop(1))
miniaudio.PlaybackDevice = lambda **options: device(**options | {"backends": [miniaudio.Backend.NULL]})

def logged(run, wanted):
    sound = take(run, wanted)
    if not hasattr(run, "logged"):
        run.logged = os.write(log, b"%f " % time.time())
    return sound

Run.take = logged
main()
"""
RIGHT, UP, DOWN, ESCAPE = "\x1b[C", "\x1b[A", "\x1b[B", "\x1b[27u"
CUTTING = [("]", "CUT"), ("t", "Restored"), ("t", "Cut "), ("<", "The cut starts")]


class Terminal:
    def __init__(self, project: Path, auditor: str, columns: int, rows: int) -> None:
        self.screen, child = pty.openpty()
        self.sound_log, log = os.pipe()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        command = [sys.executable, "-c", _WITH_NULL_DEVICE, str(log), "-C", str(project), "review", "--as", auditor]
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        environment |= {"COLUMNS": str(columns), "LINES": str(rows)}
        started = time.time()
        self.process = subprocess.Popen(
            command, stdin=child, stdout=child, stderr=child, env=environment, pass_fds=[log]
        )
        os.close(child)
        os.close(log)
        self.first_screen = self._painted(b"Whisper", quiet=0.03) - started

    def _painted(self, marker: bytes, quiet: float) -> float:
        """Return when the burst of output that holds the marker ended."""
        seen, last = b"", 0.0
        while select.select([self.screen], [], [], quiet if seen and marker in seen else 30)[0]:
            seen, last = seen + os.read(self.screen, 1 << 20), time.time()
        if not seen or marker not in seen:
            raise SystemExit(f"The screen never showed {marker!r}.")
        return last

    def press(self, keys: str, marker: str = "", quiet: float = 0.15) -> float:
        started = time.time()
        os.write(self.screen, keys.encode())
        return self._painted(marker.encode(), quiet) - started

    def open_clip(self, keys: str, marker: str) -> float:
        """Return the time until the clip is both shown and sounding, and leave it paused."""
        while select.select([self.sound_log], [], [], 0)[0]:
            os.read(self.sound_log, 1 << 16)
        started = time.time()
        shown = self.press(keys, marker, quiet=0.015)
        sounding = float(os.read(self.sound_log, 1 << 16).split()[0]) - started
        time.sleep(0.3)  # a clip that has not sounded can't be approved with one key
        self.press(" ", "Paused")
        return max(shown, sounding)

    def quit(self) -> None:
        self.press("q", "Next:", quiet=0)
        self.process.wait()
        os.close(self.screen)
        os.close(self.sound_log)


def report_latency(name: str, seconds: list[float], target: float) -> None:
    median, high = np.percentile(seconds, [50, 95]) * 1000
    figure = f"{high:.0f} ms at the 95th percentile, median {median:.0f} ms, of {len(seconds)}"
    report(name, figure, f"under {target * 1000:.0f} ms", bool(high < target * 1000))


def _time_keys(project: Path, size: tuple[int, int], where: str, rounds: int) -> None:
    terminal = Terminal(project, "a", *size)
    terminal.press(" ", "Paused")
    terminal.open_clip("u", "Saved")  # the first verdict of a session also backs the catalog up
    judged = [terminal.open_clip("v", "Saved") for _ in range(5 * rounds)]
    report_latency(f"review: verdict to next clip shown and sounding, {where}", judged, 0.15)
    long = []
    for _ in range(rounds):
        terminal.press("r", "newest")
        terminal.press(large_project.LONG_CLIP)
        long.append(terminal.open_clip("\r", "3:00:00"))
    report_latency(f"review: three-hour clip shown and sounding, {where}", long, 0.15)
    keys = [terminal.press(key) for key in [RIGHT, UP, "3", "3", "+", "-", "m", RIGHT, "m", "d"] * rounds]
    report_latency(f"review: key to paint on the three-hour clip, {where}", keys, 0.05)
    cutting = [terminal.press(key, marker, quiet=0.015) for key, marker in CUTTING * rounds]
    terminal.press(" ", "Paused")
    report_latency(f"review: key to paint and save a change of its 180 cuts, {where}", cutting, 0.05)
    dialogs = [terminal.press(key) for key in ["?", "?", "l", "e", DOWN, ESCAPE, "n", "a", ESCAPE] * rounds]
    report_latency(f"review: key to paint in dialogs, {where}", dialogs, 0.05)
    terminal.quit()


def _propose_cuts(project: ProjectFolder) -> None:
    """Give every clip a cut in each minute, and have `a` approve those of the three-hour one."""
    with project.writing() as db:
        for stored in db.scalars(screenings.select().with_only_columns(screenings.c.measurements).distinct()).all():
            screening = Screening.model_validate_json(stored)
            cuts = [Cut(start=at, end=at + 4, reason="voiced") for at in range(30, int(screening.seconds) - 30, 60)]
            keep = map(in_seconds, complement((cut.span for cut in cuts), round(screening.seconds * RATE)))
            proposal = Proposal(keep=tuple(keep), cuts=tuple(cuts), proposal_checks=("whisper",))
            changed = screening.with_proposal(proposal).model_dump_json()
            db.execute(update(screenings).filter_by(measurements=stored).values(measurements=changed))
        db.execute(delete(verdicts).filter_by(clip_id=large_project.LONG_CLIP))
    session = ReviewSession(ProjectAssignment(project, "a"))
    session.revisit(large_project.LONG_CLIP)
    session.decide(Decision.VALID, even_unheard=True)


def run(project: Path, rounds: int = 5) -> None:
    folder = ProjectFolder(project)
    _propose_cuts(folder)
    starts = []
    for _ in range(2 * rounds):
        terminal = Terminal(project, "b", 160, 48)
        starts.append(terminal.first_screen)
        terminal.quit()
    report_latency("review: first screen", starts, 1)
    _time_keys(project, (80, 24), "80x24", rounds)
    _time_keys(project, (160, 48), "160x48", rounds)

    # Half of what `a` has yet to answer loses its analyses, so that screening runs behind throughout.
    unanswered = ProjectAssignment(folder, "a").plan[::2]
    with folder.writing() as db:
        db.execute(delete(analyses).where(analyses.c.clip_id.in_(unanswered)))
    _time_keys(project, (160, 48), "160x48, screening behind", rounds)
    with folder.reading() as db:
        left = len(unscreened(db))
    report(
        "review: clips screened behind it",
        f"{len(unanswered) - left} of {len(unanswered)}",
        "some, not all",
        0 < left < len(unanswered),
    )


if __name__ == "__main__":
    with scratch() as folder:
        run(large_project.build(folder / "large").root)
