"""Retrain the detector: `python -m training AUDIO_FOLDER`."""

from pathlib import Path

import click
import torch

from curator.cli.terminal import TerminalReporter, next_step, say
from curator.screening.detector import WEIGHTS
from training import fit, recordings, stems
from training.export import export
from training.network import DetectorNetwork, Network
from training.scenes import Mixer

HELD_OUT_SHARE = 0.05


@click.command()
@click.argument("audio", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS, help="Default: the package's own weights.")
@click.option("--work", type=click.Path(path_type=Path), default="build/training", help="Keeps the generated stems.")
@click.option("--shards", default=260, show_default=True, help="How much to generate; a shard is 12 minutes, 23 MB.")
@click.option("--updates", default=3400, show_default=True, help="How many batches to learn from.")
@click.option("--batch", default=96, show_default=True, help="Scenes in a batch.")
@click.option("--seed", default=0, show_default=True)
def main(audio: Path, out: Path, work: Path, shards: int, updates: int, batch: int, seed: int) -> None:
    """Train on AUDIO/voices, on the rows of AUDIO/manifest.csv that say open=yes, and on generated sound."""
    reporter, device = TerminalReporter(), "cuda" if torch.cuda.is_available() else "cpu"
    learned, held_out = recordings.split(recordings.read_manifest(audio) + recordings.read_sentences(audio))
    folder = stems.folder_for(work, audio, learned + held_out)
    sides = [
        stems.generate(recordings.load(audio, rows), [seed, side], count, folder, reporter)
        for side, (rows, count) in enumerate([(learned, shards), (held_out, max(1, int(shards * HELD_OUT_SHARE)))])
    ]
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    learning, scoring = (Mixer(stems.read_shards(paths, device), batch, seed + n) for n, paths in enumerate(sides))
    detector = DetectorNetwork(Network()).to(device)
    fit.fit(detector, learning, updates, reporter)
    shares = fit.score(detector, scoring)
    say("On scenes from held-out recordings: " + ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))
    export(detector, out)
    next_step("raise VERSION in screening/analyses/whisper.py, and run `python -m benchmarks.screening_quality`.")


if __name__ == "__main__":
    main()
