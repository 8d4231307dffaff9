"""`add` beside bare ffmpeg on the practice corpus, and its memory on a three-hour recording."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import CURATOR, measure, practice_corpus, report, scratch
from curator.workers import core_count

FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]
ROUNDS = 2  # the quicker one counts, for both sides


def bare_ffmpeg_seconds(files: list[Path]) -> float:
    """Decode to 16 kHz mono on every core, and discard the output."""
    commands = [[*FFMPEG, "-i", str(file), "-ar", "16000", "-ac", "1", "-f", "null", "-"] for file in files]
    started = time.perf_counter()
    with ThreadPoolExecutor(core_count()) as threads:
        list(threads.map(subprocess.check_call, commands))
    return time.perf_counter() - started


def speed(corpus: Path) -> None:
    bare, first, again = [], [], []
    for _ in range(ROUNDS):
        bare.append(bare_ffmpeg_seconds(sorted(corpus.glob("*.webm"))))
        with scratch() as project:
            measure(*CURATOR, "init", project)
            for times in first, again:
                times.append(measure(*CURATOR, "-C", project, "add", corpus / "clips.csv").seconds)
    ratio = min(first) / min(bare)
    figure = f"{min(first):.1f} s, {ratio:.2f} times bare ffmpeg's {min(bare):.1f} s"
    report("`add`, practice corpus", figure, "1.5 times", ratio <= 1.5)
    report("`add`, the same again", f"{min(again):.1f} s")


def memory(source: Path) -> None:
    with scratch() as project:
        measure(*CURATOR, "init", project)
        for name, seconds in ("ten minutes", 600), ("three hours", 10_800):
            looped = project / f"{seconds}.webm"
            measure(*FFMPEG, "-stream_loop", -1, "-i", source, "-t", seconds, "-c", "copy", looped)
            run = measure(*CURATOR, "-C", project, "add", looped, "--language", "en")
            figure = f"{run.megabytes:.0f} MB, {run.seconds:.1f} s"
            report(f"`add`, {name} of stereo Opus", figure, "300 MB", run.megabytes < 300)


if __name__ == "__main__":
    corpus = practice_corpus()
    speed(corpus)
    memory(corpus / "en-1.webm")
