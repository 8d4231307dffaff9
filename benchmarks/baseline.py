"""Speed and memory of `curator baseline`, beside the plain script.

Usage: python -m benchmarks.baseline [cell] [table] [memory] [--epochs N] [--release FOLDER]
`memory` always trains for one epoch: memory does not grow with them.
"""

import argparse
import json
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

from baseline.plan import Cell, Settings
from benchmarks.harness import CURATOR, PEERS, Measured, measure, practice_corpus, report, scratch
from curator.audio import wav
from curator.files import sha256_of
from curator.rules.spans import RATE

PAPER_HOURS, PAPER_CLIPS, LONGEST_MINUTES = 10.6, 38, 239


def practice_release(folder: Path) -> Path:
    corpus, project = practice_corpus(), folder / "project"
    measure(*CURATOR, "init", project)
    measure(*CURATOR, "-C", project, "add", corpus / "clips.csv")
    for auditor in "ab":
        measure(*CURATOR, "-C", project, "verdicts", "import", corpus / f"{auditor}.csv", "--as", auditor)
    measure(*CURATOR, "-C", project, "export", "1.0")
    return project / "releases" / "1.0"


def from_cold(release: Path, *options: object) -> Measured:
    with scratch() as folder:
        return measure(*CURATOR, "baseline", release, "--cache", folder, "--out", folder, "--json", *options)


def _options(cell: Cell) -> list[object]:
    return ["--model", cell.model, "--features", cell.features, "--seconds", cell.seconds]


def race(name: str, release: Path, cells: list[Cell], epochs: int, times: float, points: float) -> None:
    ours = from_cold(release, "--epochs", epochs, *(_options(cells[0]) if len(cells) == 1 else []))
    our_uar = fmean(cell["uar"] for cell in json.loads(ours.out)["cells"])
    plain = [
        measure(sys.executable, PEERS / "plain_baseline.py", release, *_options(cell), "--epochs", epochs)
        for cell in cells
    ]
    seconds, uar = sum(run.seconds for run in plain), fmean(json.loads(run.out)["uar"] for run in plain)
    name = f"baseline, {name}, {epochs} epochs"
    figure = f"{ours.seconds:.1f} s against {seconds:.1f} s: {seconds / ours.seconds:.1f} times"
    report(f"{name}, from a cold cache", figure, f"{times:g} times", seconds >= times * ours.seconds)
    figure = f"{our_uar:.1%} against {uar:.1%}"
    report(f"{name}, mean UAR", figure, f"at most {points:g} points lower", our_uar >= uar - points / 100)


def paper_sized(release: Path, folder: Path) -> Path:
    """Repeat the practice audio to the paper's size, with one clip as long as its statistics allow."""
    rows = [json.loads(line) for line in (release / "manifest.jsonl").read_text("utf-8").splitlines()]
    needed = {(row["split"] != "train", row["split"], row["language"]): row for row in rows}
    chosen = [needed[key] for key in sorted(needed)]
    chosen += [row for row in rows if row not in chosen][: PAPER_CLIPS - len(chosen)]
    usual = (PAPER_HOURS * 60 - LONGEST_MINUTES) / (len(chosen) - 1)
    folder.mkdir()
    (folder / "release.json").write_bytes((release / "release.json").read_bytes())
    with (folder / "manifest.jsonl").open("w", encoding="utf-8") as manifest:
        for number, row in enumerate(chosen):
            seconds, path = round(60 * (usual if number else LONGEST_MINUTES)), folder / row["path"]
            path.parent.mkdir(parents=True, exist_ok=True)
            blocks = [block for block in wav.read_blocks(release / row["path"], size=RATE) if len(block) == RATE]
            wav.write_blocks(path, islice(cycle(blocks), seconds))
            print(json.dumps(row | {"seconds": seconds, "sha256": sha256_of(path)}), file=manifest)
    return folder


def parse_parts(usage: str, parts: list[str], **numbers: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--release", type=Path, help="instead of exporting the practice corpus")
    for name, default in numbers.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}")
    return arguments


def main() -> None:
    arguments = parse_parts(__doc__, ["cell", "table", "memory"], epochs=10)
    with scratch() as folder:
        release = arguments.release or practice_release(folder)
        if "cell" in arguments.parts:
            race("CNN on MFCC at 2 s", release, [Cell("cnn", "mfcc", 2)], arguments.epochs, times=2, points=2)
        if "table" in arguments.parts:
            race("the paper's table", release, Settings().cells, arguments.epochs, times=3, points=2)
        if "memory" in arguments.parts:
            run = from_cold(paper_sized(release, folder / "large"), "--epochs", 1)
            figure = f"{run.megabytes:,.0f} MB, {run.seconds:.0f} s"
            report(f"baseline, the paper's table at {PAPER_HOURS} h, 1 epoch", figure, "3,000 MB", run.megabytes < 3000)


if __name__ == "__main__":
    main()
