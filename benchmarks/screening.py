"""Screening's speed beside Silero, and its memory on a long clip: `python -m benchmarks.screening`."""

import json
import sys
from importlib.util import find_spec
from itertools import cycle, islice

from benchmarks.harness import CURATOR, PEERS, measure, report, scratch
from benchmarks.screening_audio import practice_wavs
from curator.audio import wav
from curator.rules.spans import RATE

ROUNDS = 3


def speed() -> None:
    files = practice_wavs()
    ours = min((measure(*CURATOR, "inspect", "--json", *files) for _ in range(ROUNDS)), key=lambda run: run.seconds)
    report("`inspect --json`, practice corpus as WAV", f"{ours.seconds:.1f} s ({ours.cpu_seconds:.1f} s of CPU)")
    if not find_spec("silero_vad"):
        print("Skipped the peer: `pip install --no-deps silero-vad` provides it.")
        return
    peer = measure(sys.executable, PEERS / "silero_spans.py", *files)
    figure = f"{peer.seconds:.1f} s ({peer.cpu_seconds:.1f} s of CPU), {peer.seconds / ours.seconds:.1f} times ours"
    report("Silero with a pitch gate, same files", figure, "at least twice ours", peer.seconds >= 2 * ours.seconds)


def memory() -> None:
    once = wav.read_span(practice_wavs()[0], 0, 135 * RATE + 77)
    with scratch() as folder:
        wav.write_blocks(folder / "long.wav", islice(cycle([once]), 80))
        measure(*CURATOR, "init", folder)
        measure(*CURATOR, "-C", folder, "add", folder / "long.wav", "--language", "en", "--license", "CC0-1.0")
        run = measure(*CURATOR, "-C", folder, "screen", "--json")
    looped = sum(flag["end"] - flag["start"] for flag in json.loads(run.out)["flags"] if flag["kind"] == "loop")
    figure = f"{run.seconds:.1f} s, {run.megabytes:.0f} MB, {looped / 60:.0f} min flagged as a loop"
    report("`screen`, a three-hour loop", figure, "under 500 MB", run.megabytes < 500)


if __name__ == "__main__":
    speed()
    memory()
