"""Time each command on 1, 10 and 100 hours of generated sound; the last project also has 100,000 sources.

Usage: python -m benchmarks.commands      It needs 40 GB of free disk.
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import large_project
from benchmarks.harness import CURATOR, Measured, measure, report, scratch
from curator.audio import wav
from curator.rules.spans import RATE
from curator.tables import write_csv
from curator.workers import pool

LANGUAGES = ("zh", "en", "fr", "it", "ja", "ko", "es")
CLIPS_BY_HOURS = {1: 28, 10: 30, 100: 300}
STREAMING = ("add", "screen", "export", "verify")
SYLLABLE = 3200  # samples
LINEAR, FLAT = 1.15, 1.25  # the most that time an hour, and memory, may grow from 10 hours to 100


def write_syllables(path: Path, seconds: int) -> None:
    """Write noise through three formants that change five times a second. No stretch of it recurs."""
    rng = np.random.default_rng([seconds, int(path.stem)])
    hertz, swell = np.fft.rfftfreq(SYLLABLE, 1 / RATE).astype("f4"), np.hanning(SYLLABLE).astype("f4")

    def second() -> wav.Pcm:
        formants = rng.uniform((400, 1000, 2300), (1000, 2300, 4500), (5, 3)).astype("f4")[..., None]
        envelopes = (1 / (1 + ((hertz - formants) / 150) ** 2)).sum(axis=1) * rng.random((5, 1), "f4")
        spectra = envelopes * (rng.random((5, 2 * len(hertz)), "f4") - 0.5).view("c8")
        return (np.fft.irfft(spectra, norm="ortho") * swell * 9000).astype(np.int16).ravel()

    wav.write_blocks(path, (second() for _ in range(seconds)))


def write_corpus(folder: Path, hours: int) -> list[Path]:
    files = [folder / f"{number}.wav" for number in range(CLIPS_BY_HOURS[hours])]
    with pool() as executor:
        list(executor.map(write_syllables, files, [hours * 3600 // len(files)] * len(files)))
    rows = [[file.name, LANGUAGES[number % 7], "CC0", f"voice {number}"] for number, file in enumerate(files)]
    write_csv(folder / "clips.csv", ["file", "language", "license", "person"], rows)
    write_csv(folder / "verdicts.csv", ["clip", "verdict"], [[file.name, "valid"] for file in files])
    return files


def every_command(folder: Path, hours: int) -> dict[str, Measured]:
    files, root, runs = write_corpus(folder, hours), folder / "project", {}

    def timed(name: str, *arguments: object) -> Measured:
        runs[name] = measure(*CURATOR, "-C", root, *name.split(), *arguments)
        return runs[name]

    if hours == max(CLIPS_BY_HOURS):
        large_project.build(root, fetched=0)
    else:
        timed("init")
    timed("add", folder / "clips.csv")
    timed("screen")
    timed("inspect", files[0])
    timed("packet --limit 3", "--for", "b", folder / "b.packet")
    for auditor in "ab":
        timed("verdicts import", folder / "verdicts.csv", "--as", auditor)
    for name in ("status", "list", "people list", "query speakers", "agreement"):
        timed(name)
    timed("adjudicate --list", "--as", "a")
    for name in ("search --dry-run", "clean", "backup", "doctor"):
        timed(name)
    timed("export --dry-run", "1")
    timed("export", "1")
    timed("verify", "1")
    timed("export --no-audio", "2")
    if hours == min(CLIPS_BY_HOURS):
        release = root / "releases" / "1"
        timed("rebuild", root / "releases" / "2", folder / "rebuilt")
        timed("baseline --model cnn --features mfcc --seconds 2 --epochs 1", release)
        timed("predict", release, files[0])
        rows = [json.loads(line) for line in (release / "manifest.jsonl").read_text("utf-8").splitlines()]
        guesses = [[row["path"], "en"] for row in rows if row["split"] == "test"]
        write_csv(folder / "guesses.csv", ["path", "prediction"], guesses)
        timed("score", release, folder / "guesses.csv")
    timed("withdraw --yes", "voice 0")
    return runs


def quick_commands() -> None:
    with scratch() as folder:
        root = large_project.build(folder).root
        for command, target in {"--help": 0.2, "status": 0.6, "list": 0.6, "list --json": 0.6}.items():
            seconds = float(np.median([measure(*CURATOR, "-C", root, *command.split()).seconds for _ in range(5)]))
            name = f"`{command}`, 100,000 sources and 30,000 clips"
            report(name, f"{seconds:.2f} s", f"under {target} s", seconds < target)


def main() -> None:
    quick_commands()
    runs: dict[str, dict[int, Measured]] = defaultdict(dict)
    for hours in CLIPS_BY_HOURS:
        with scratch() as folder:
            for name, run in every_command(folder, hours).items():
                runs[name][hours] = run
    for name, by_hours in runs.items():
        figures = [f"{hours} h: {run.seconds:.1f} s, {run.megabytes:.0f} MB" for hours, run in by_hours.items()]
        if name in STREAMING:
            small, large = by_hours[10], by_hours[100]
            met = large.seconds <= LINEAR * 10 * small.seconds and large.megabytes <= FLAT * small.megabytes
            report(f"`{name}`", "; ".join(figures), "linear time, flat memory", met)
        else:
            report(f"`{name}`", "; ".join(figures))


if __name__ == "__main__":
    main()
