"""Retrain the Whisper baseline's adapter: `python -m training.adapter AUDIO_FOLDER OUT.safetensors`."""

import random
from itertools import count
from pathlib import Path
from statistics import fmean

import click
import numpy as np
import torch
import transformers
from safetensors.torch import save_file

from baseline.features.encoder import find_encoder
from baseline.hardware import device_named, fast_dtype
from baseline.plan import DEFAULT_ENCODER
from curator.cli.terminal import next_step, say
from training import recordings
from training.adapter.fit import draw, fit
from training.adapter.network import adapter_of, with_adapter

# The paper's seven languages, and the seven on which benchmarks.baseline_languages tests the result.
LEFT_OUT = {"en", "es", "fr", "it", "ja", "ko", "zh", "ar", "cy", "eu", "hi", "id", "lv", "mn"}
SAVE_EVERY = 100


@click.command()
@click.argument("audio", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--updates", default=2_400, show_default=True, help="How many batches to learn from.")
@click.option("--batch", default=6, show_default=True, help="Chunks in a batch.")
def main(audio: Path, out: Path, updates: int, batch: int) -> None:
    """Train on the Common Voice sentences in AUDIO/voices."""
    device = device_named("auto")
    rows = [row for row in recordings.read_sentences(audio) if row["language"].split("-")[0] not in LEFT_OUT]
    sound = np.concatenate([sentence / sentence.std() for sentence in recordings.load(audio, rows).sentences])
    whole = transformers.WhisperModel.from_pretrained(find_encoder(DEFAULT_ENCODER).folder(), dtype=fast_dtype(device))
    filters = transformers.WhisperFeatureExtractor(feature_size=whole.config.num_mel_bins).mel_filters.T
    mel_filters, speech = (torch.from_numpy(each).float().to(device) for each in (filters, sound))
    torch.manual_seed(0)
    random.seed(0)
    original = whole.encoder.requires_grad_(False).to(device)
    adapted, losses = with_adapter(original), []
    for loss in fit(adapted, (draw(original, mel_filters, speech, batch) for _ in count()), updates):
        losses.append(loss)
        if len(losses) % SAVE_EVERY == 0 or len(losses) == updates:
            save_file(adapter_of(adapted), out)
            say(f"Update {len(losses)} of {updates}: loss {fmean(losses[-SAVE_EVERY:]):.3f}")
    next_step(f"put {out} in baseline/features/adapters/ under a new name, and name it in ADAPTERS in encoder.py.")


if __name__ == "__main__":
    main()
