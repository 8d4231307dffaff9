"""What the baselines find on the practice corpus of simulated whisper, and what their controls find.

Usage: python -m benchmarks.baseline_quality [whisper] [real] [encoders] [shuffled] [hum] [alone] [--release FOLDER]
"""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np

from baseline.examples import positions_in
from baseline.plan import DEFAULT_ENCODER
from baseline.release import read_release
from benchmarks.baseline import parse_parts, practice_release
from benchmarks.baseline_real import report_on_real_whisper
from benchmarks.harness import CURATOR, measure, report, scratch
from curator.audio import wav
from curator.files import sha256_of
from curator.rules.spans import RATE

HUM_HERTZ, HUM_DECIBELS, HUM_LANGUAGE = 100, -35, "fr"
ENCODERS, CHUNKS_A_RECORDING = (DEFAULT_ENCODER, "openai/whisper-large-v3-turbo"), 12
WHISPERS = ["--model", "whisper", "--model", "whisper-zero-shot", "--seconds", 2, "--folds", 5]
QUICK = ["--model", "lstm", "--features", "mfcc", "--seconds", 2, "--epochs", 1]


def scores_of(release: Path, *options: object) -> dict[str, Any]:
    return json.loads(measure(*CURATOR, "baseline", release, "--json", *options).out)


def _with_interval(scores: dict[str, Any]) -> str:
    return f"{scores['uar']:.1%} ({scores['interval'][0]:.1%} to {scores['interval'][1]:.1%})"


def whisper(release: Path, folder: Path, target: float = 0.91) -> list[dict[str, Any]]:
    options = [*WHISPERS, "--whisper-only", "--cache", folder / "cache", "--out", folder]
    head, peer = scores_of(release, *options)["cells"]
    plain = scores_of(release, *options, "--no-adapter")["cells"][0]
    report("whisper, UAR at 2 s in 5 folds, whisper only", _with_interval(head), f"{target:.0%}", head["uar"] >= target)
    report("whisper --no-adapter, the same", _with_interval(plain), "under whisper", plain["uar"] < head["uar"])
    report("whisper-zero-shot, the same", _with_interval(peer), "under whisper", peer["uar"] < head["uar"])
    named = head["recordings"]["accuracy"]
    report("whisper, whole recordings", f"{named:.1%}", "95%", named >= 0.95)
    return [head, plain, peer]


def real(release: Path, folder: Path) -> None:
    """Learn from simulated whisper, and name the language of real whisper."""
    for name, cell in zip(("whisper", "--no-adapter", "zero-shot"), whisper(release, folder), strict=True):
        report_on_real_whisper(name, Path(cell["saved_model"]))


def _sample_of(release: Path, folder: Path) -> Path:
    """Make a release of a few whispered chunks of each recording, evenly spread, each in a WAV of its own."""
    whole, rows = read_release(release), []
    for index, source in enumerate(whole.wavs):
        starts = positions_in(whole, [index], 2 * RATE, whisper_only=True).starts
        for start in starts[np.linspace(0, len(starts) - 1, CHUNKS_A_RECORDING, dtype=int)].tolist():
            path = folder / source.split / f"{index}-{start}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            wav.write_blocks(path, [wav.read_span(release / source.path, start, start + 2 * RATE)])
            row = {"path": f"{source.split}/{path.name}", "clip": str(index), "sha256": sha256_of(path)}
            rows.append(row | {"language": source.language, "person": source.person, "split": source.split})
    (folder / "release.json").write_text('{"format": 1}')
    (folder / "manifest.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def encoders(release: Path, folder: Path) -> None:
    sample = _sample_of(release, folder / "sample")
    for encoder in ENCODERS:
        for model in ("whisper", "whisper-zero-shot"):
            options = [
                "--model",
                model,
                "--encoder",
                encoder,
                "--seconds",
                2,
                "--folds",
                5,
                "--cache",
                folder / "cache",
            ]
            run = measure(*CURATOR, "baseline", sample, "--json", *options)
            figure = f"{_with_interval(json.loads(run.out)['cells'][0])}; {run.seconds:.0f} s, {run.megabytes:.0f} MB"
            report(f"{model} on {encoder}, {CHUNKS_A_RECORDING} chunks a recording", figure)


def shuffled(release: Path, folder: Path) -> None:
    names = ("cnn", "lstm", "bilstm", "ivector", "whisper", "whisper-zero-shot")
    models = [part for name in names for part in ("--model", name)]
    scores = scores_of(
        release, *models, "--features", "mfcc", "--seconds", 2, "--epochs", 5, "--folds", 5, "--controls"
    )
    for control in scores["controls"]:
        if control["control"] == "shuffled labels":
            name = f"{control['model']} on shuffled labels"
            report(name, _with_interval(control), "not above chance", not control["alarm"])


def hum(release: Path, folder: Path) -> None:
    planted = shutil.copytree(release, folder / "hum", ignore=shutil.ignore_patterns("scores"))
    rows = [json.loads(line) for line in (planted / "manifest.jsonl").read_text("utf-8").splitlines()]
    for row in rows:
        if row["language"] == HUM_LANGUAGE:
            path = planted / row["path"]
            samples = np.concatenate(list(wav.read_blocks(path))).astype(float)
            tone = np.sqrt(2) * np.sin(2 * np.pi * HUM_HERTZ * np.arange(len(samples)) / RATE)
            samples += tone * samples.std() * 10 ** (HUM_DECIBELS / 20)
            path.unlink()
            wav.write_blocks(path, [samples.round().clip(-wav.FULL_SCALE, wav.FULL_SCALE - 1).astype(np.int16)])
            row["sha256"] = sha256_of(path)
    (planted / "manifest.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    clean, humming = (
        scores_of(each, *QUICK, "--controls", "--cache", folder / "cache", "--out", folder)["controls"][-1]
        for each in (release, planted)
    )
    report("pauses alone", f"{_with_interval(clean)}; alarm: {clean['alarm']}")
    figure = f"{_with_interval(humming)}; alarm: {humming['alarm']}"
    report(
        f"pauses alone, hum in {HUM_LANGUAGE}",
        figure,
        "an alarm",
        HUM_LANGUAGE in re.findall(r"\w+", humming["alarm"] or ""),
    )


def alone(release: Path, folder: Path) -> None:
    """Run the release's own copy in a new environment that holds only its requirements."""
    python = folder / "environment" / "bin" / "python"
    measure(sys.executable, "-m", "venv", folder / "environment")
    measure(python, "-m", "pip", "install", "--no-compile", "-r", release / "baseline" / "requirements.txt")
    options = [*QUICK, "--model", "cnn", "--model", "ivector", "--out", folder]
    theirs = json.loads(
        measure(python, "-m", "baseline", ".", *options, "--cache", folder / "a", "--json", cwd=release).out
    )
    ours = scores_of(release, *options, "--cache", folder / "b")
    first, second = ([(cell["confusion"], cell["trials"]) for cell in each["cells"]] for each in (ours, theirs))
    report(
        "a release's own runner, without curator", "equal" if first == second else "differs", "equal", first == second
    )


def main() -> None:
    parts = {part.__name__: part for part in (whisper, real, encoders, shuffled, hum, alone)}
    arguments = parse_parts(__doc__, list(parts))
    with scratch() as folder:
        release = (arguments.release or practice_release(folder)).resolve()
        for name in arguments.parts:
            parts[name](release, folder)


if __name__ == "__main__":
    main()
