"""Score the release that untidy clips give when two scripted auditors approve each as proposed.

`python -m benchmarks.release_quality SEED` takes another seed. The whisper is mostly simulated.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import CURATOR, PEERS, measure, report, scratch
from benchmarks.screening import messy_corpus
from curator.release import layout

SEED = 7


def approve_as_proposed(root: Path, truth: dict) -> None:
    """The auditors name the true language. Some clips have under a minute of whisper, so the floor is lowered."""
    settings = root / "curator.toml"
    settings.write_text(settings.read_text("utf-8").replace("min_seconds = 120", "min_seconds = 10"), "utf-8")
    rows = "".join(f"{name},valid,proposed,{clip['language']}\n" for name, clip in truth.items())
    for auditor in "ab":
        (table := root / f"{auditor}.csv").write_text(f"clip,verdict,keep,language\n{rows}")
        measure(*CURATOR, "-C", root, "verdicts", "import", table, "--as", auditor, "--scripted")


def score(root: Path, corpus: Path) -> None:
    truth = json.loads((corpus / "truth.json").read_text())
    approve_as_proposed(root, truth)
    voices = defaultdict(set)
    for clip in truth.values():
        voices[clip["language"]].add(clip["voice"])
    without = [f"--without={language}" for language in voices if len(voices[language]) < 3]
    export = measure(*CURATOR, "-C", root, "export", "1", *without)
    release = root / "releases/1"
    scores = json.loads(measure(sys.executable, PEERS / "score_cuts.py", corpus / "truth.json", release).out)
    entries, splits = layout.read_manifest(release), defaultdict(set)
    for entry in entries:
        splits[truth[entry.name]["voice"]].add(entry.split)
    crossing = sum(len(each) > 1 for each in splits.values())
    report("release purity, messy clips", f"{scores['purity']:.1%}", "98.5%", scores["purity"] >= 0.985)
    report("release yield, messy clips", f"{scores['yield']:.1%}", "90%", scores["yield"] >= 0.9)
    report("voices in two splits", f"{crossing} of {len(splits)}", "none", not crossing)
    figure = f"{export.seconds:.1f} s ({export.cpu_seconds:.1f} s of CPU)"
    report("export, messy clips", f"{figure} for {len(entries)} WAVs of {len(layout.by_clip(entries))} clips")


def main() -> None:
    corpus = messy_corpus(int(sys.argv[1]) if sys.argv[1:] else SEED)
    with scratch() as folder:
        root = folder / "project"
        measure(*CURATOR, "init", root)
        measure(*CURATOR, "-C", root, "add", corpus / "clips.csv")
        measure(*CURATOR, "-C", root, "screen")
        score(root, corpus)


if __name__ == "__main__":
    main()
