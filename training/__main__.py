"""Retrain the detector: `python -m training AUDIO_FOLDER`."""

from pathlib import Path

import click
import torch

from curator.progress import next_step, track
from curator.screening.detector import WEIGHTS
from training import examples, fit, recordings

HELD_OUT_SHARDS = 3


@click.command()
@click.argument("audio", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS, help="Default: the package's own weights.")
@click.option("--work", type=click.Path(path_type=Path), default="build/training", help="Keeps the generated scenes.")
@click.option("--shards", default=120, show_default=True, help="How much to generate; a shard is 32 minutes.")
@click.option("--epochs", default=14, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(audio: Path, out: Path, work: Path, shards: int, epochs: int, seed: int) -> None:
    """Train on the rows of AUDIO/manifest.csv that say open=yes, and on generated sound."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the network is too small to gain from more
    work.mkdir(parents=True, exist_ok=True)
    sides = []
    for side, rows in enumerate(recordings.split(recordings.read_manifest(audio))):
        bank, count = recordings.load(audio, rows, seed + side), (shards, HELD_OUT_SHARDS)[side]
        numbers = track(range(count), "Generating scenes", count)
        sides.append(examples.joined([examples.shard(bank, [seed, side, number], work) for number in numbers]))
    network = fit.fit(sides[0], sides[1], epochs)
    torch.save(network.state_dict(), work / "network.pt")
    fit.export(network, out)
    next_step(
        "raise VERSION in analyses/whisper.py, and run `python -m benchmarks.screening_quality`."
    )


if __name__ == "__main__":
    main()
