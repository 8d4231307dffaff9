"""Fit the network, score it on scenes from held-out recordings, and export it."""

import math
import warnings
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from curator.audio.spectrum import HOP
from curator.files import replacing
from curator.progress import say
from curator.screening.detector import FINE_BINS
from training.examples import Examples
from training.features import FRAMES_A_STEP, MEL_BANDS
from training.network import Detector, Network
from training.scenes import IGNORED, NO_SPEECH, VOICED, WHISPER

BATCH = 32
INPUTS = ("mel", "pitch", "tones")


def _disturbed(mel: Tensor) -> Tensor:
    """Recolour, stretch and partly hide each spectrogram, so that none is seen twice."""
    count, bands = len(mel), torch.arange(MEL_BANDS)[None, :, None]
    source = (bands + (torch.rand(count, 1, 1) - 0.5) * 3).clamp(0, MEL_BANDS - 1.001)
    below = source.long().expand_as(mel)
    mel = torch.lerp(mel.gather(1, below), mel.gather(1, below + 1), source.frac())
    mean = mel.mean(2, keepdim=True)
    hidden = (bands - torch.randint(MEL_BANDS, (count, 1, 1))).abs() < torch.randint(-3, 5, (count, 1, 1))
    contrast = (0.8 + 0.4 * torch.rand(count, 1, 1)) * ~hidden
    tint = functional.interpolate(torch.randn(count, 1, 7), MEL_BANDS, mode="linear").transpose(1, 2)
    return mean + (mel - mean) * contrast + 0.15 * tint


def _loss(logits: Tensor, speech: Tensor, music: Tensor) -> Tensor:
    spoken = functional.cross_entropy(logits[:, :3], speech, ignore_index=IGNORED, label_smoothing=0.02)
    known = music != IGNORED
    return spoken + 0.7 * functional.binary_cross_entropy_with_logits(logits[:, 3][known], music[known] * 0.98 + 0.01)


def fit(learned: Examples, held_out: Examples, epochs: int) -> Network:
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    count = len(learned["mel"])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, total_steps=epochs * math.ceil(count / BATCH), pct_start=0.1
    )
    halved = torch.cpu._is_avx512_bf16_supported()
    for epoch in range(1, epochs + 1):
        network.train()
        for rows in torch.randperm(count).split(BATCH):
            mel, pitch, tones = (learned[name][rows].float() for name in INPUTS)
            mel = _disturbed(mel)
            with torch.autocast("cpu", torch.bfloat16, enabled=halved):
                logits = network(mel, pitch, tones)
            optimiser.zero_grad()
            _loss(logits.float(), learned["speech"][rows], learned["music"][rows]).backward()
            optimiser.step()
            schedule.step()
        say(f"Epoch {epoch} of {epochs}, on held-out scenes: {_report(network.eval(), held_out)}")
    return network


@torch.no_grad()
def _report(network: Network, examples: Examples) -> str:
    batches = zip(*(examples[name].split(BATCH) for name in INPUTS), strict=True)
    logits = torch.cat([network(*(part.float() for part in batch)) for batch in batches])
    whisper, music = logits[:, :3].argmax(1) == WHISPER, logits[:, 3] > 0
    shares = {
        "whisper found": whisper[examples["speech"] == WHISPER],
        "voiced called whisper": whisper[examples["speech"] == VOICED],
        "other called whisper": whisper[examples["speech"] == NO_SPEECH],
        "music found": music[examples["music"] == 1],
        "music imagined": music[examples["music"] == 0],
    }
    return ", ".join(f"{name} {steps.float().mean():.1%}" for name, steps in shares.items())


def export(network: Network, path: Path) -> None:
    example = (torch.rand(1, 64 * FRAMES_A_STEP, HOP), torch.rand(1, 64, FINE_BINS))
    with replacing(path) as scratch, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Detector(network).eval(),
            example,
            str(scratch),
            input_names=["coarse", "fine"],
            output_names=["probabilities"],
            dynamic_axes={"coarse": {1: "frames"}, "fine": {1: "steps"}, "probabilities": {1: "steps"}},
            opset_version=18,
            dynamo=False,
        )
