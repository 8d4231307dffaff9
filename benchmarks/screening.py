"""The proposal's purity, and screening's speed and memory: `python -m benchmarks.screening [PART]... [SEED]...`.

The parts are `proposal`, `speed` and `memory`. Seeds 0 to 3 of the messy corpus were tuned on. Set
CURATOR_VOICE_MODEL where the speaker model can't be downloaded.
"""

import json
import sys
import tempfile
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import CURATOR, PEERS, measure, report, scratch
from benchmarks.screening_audio import rows
from curator.audio import wav
from curator.reporting import SILENT
from curator.rules.spans import RATE
from curator.screening.analyses import ANALYSES, voice

SEEDS = (7, 8)
LONG_HOURS = 6


def messy_corpus(seed: int) -> Path:
    """Return clips as untidy as ASMR videos, with the truth about every second, built once for each seed."""
    rows()  # ends the benchmark where the recordings are missing
    folder = Path(tempfile.gettempdir()) / f"curator-messy-{seed}"
    if not (folder / "clips.csv").exists():
        measure(sys.executable, PEERS / "messy_corpus.py", folder, "--seed", seed)
    return folder


def _add(project: Path, *what: object) -> None:
    """Make a project, and download the models now so that no timing includes that."""
    measure(*CURATOR, "init", project)
    measure(*CURATOR, "-C", project, "add", *what)
    for analysis in ANALYSES.values():
        if analysis.model:
            analysis.model(SILENT)


def proposal(seeds: list[int]) -> None:
    for seed in seeds:
        corpus = messy_corpus(seed)
        with scratch() as project:
            _add(project, corpus / "clips.csv")
            found = json.loads(measure(sys.executable, PEERS / "score_cuts.py", corpus / "truth.json", project).out)
        (named, clips), (paired, pairs) = found["languages_named"], found["second_channels_found"]
        kept = ", ".join(f"{kind} {share:.1%}" for kind, share in found["kept"].items())
        name = f"Messy corpus {seed}"
        report(f"{name}, purity", f"{found['purity']:.1%} (kept: {kept})", "98.5%", found["purity"] >= 0.985)
        report(f"{name}, yield", f"{found['yield']:.1%}", "92%", found["yield"] >= 0.92)
        report(f"{name}, main languages named", f"{named} of {clips}", "all", named == clips)
        figure = f"{paired} of {pairs}, with {found['false_pairs']} false pairs"
        met = paired >= 0.9 * pairs and found["false_pairs"] <= 3
        report(f"{name}, second channels found", figure, "90%, at most 3 false", met)


def speed(seeds: list[int]) -> None:
    """Both sides get the same 16 kHz WAV files and every core."""
    with scratch() as project:
        _add(project, messy_corpus(seeds[0]) / "clips.csv")
        files = sorted((project / "audio").glob("*.wav"))
        hours = sum(map(wav.sample_count, files)) / RATE / 3600
        ours = measure(*CURATOR, "-C", project, "screen")
        figure = f"{ours.seconds:.1f} s ({ours.cpu_seconds:.1f} s of CPU), {ours.megabytes:.0f} MB"
        report(f"`screen` with every analysis, {hours:.1f} h of messy clips", figure)
        if not (find_spec("sherpa_onnx") and find_spec("faster_whisper")):
            print("Skipped the peer: `pip install sherpa-onnx faster-whisper` provides it.")
            return
        wav.write_blocks(project / "short.wav", wav.read_blocks(files[0], 0, 2 * RATE))
        measure(sys.executable, PEERS / "plain_transcripts.py", project / "short.wav")  # converts the peer's model
        peer = measure(sys.executable, PEERS / "plain_screening.py", voice.find_model(SILENT), *files)
    figure = f"{peer.seconds:.1f} s ({peer.cpu_seconds:.1f} s of CPU), {peer.seconds / ours.seconds:.1f} times ours"
    report("faster-whisper and sherpa-onnx, same files", figure, "3 times ours", peer.seconds >= 3 * ours.seconds)


def memory(seeds: list[int]) -> None:
    """Join the messy clips end to end: many voices and languages, so that every analysis has to look closely."""
    with scratch() as parts, scratch() as project:
        _add(parts, messy_corpus(seeds[0]) / "clips.csv")
        blocks = (
            block for path in cycle(sorted(parts.glob("audio/*.wav"))) for block in wav.read_blocks(path, size=RATE)
        )
        wav.write_blocks(parts / "long.wav", islice(blocks, round(LONG_HOURS * 3600)))
        _add(project, parts / "long.wav", "--language", "en", "--license", "CC0-1.0")
        run = measure(*CURATOR, "-C", project, "screen")
    figure = f"{run.seconds:.0f} s, {run.megabytes:.0f} MB"
    report(f"`screen` with every analysis, one clip of {LONG_HOURS} h", figure, "under 2 GB", run.megabytes < 2000)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (proposal, speed, memory)}
    for name in [word for word in sys.argv[1:] if not word.isdigit()] or parts:
        parts[name]([int(word) for word in sys.argv[1:] if word.isdigit()] or list(SEEDS))
