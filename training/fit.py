"""Fit the network to an endless stream of scenes, and score it on scenes from held-out recordings."""

import torch
from torch import Tensor
from torch.nn import functional

from curator.reporting import Reporter
from training.features import MEL_BANDS, spectra
from training.network import DetectorNetwork
from training.scenes import Mixer
from training.stems import IGNORED, NO_SPEECH, VOICED, WHISPER

LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.08
SCORED_BATCHES = 8


def _disturbed(mel: Tensor) -> Tensor:
    """Shift each spectrogram, change its contrast and hide some bands, so that no one cue is leaned on."""
    bands = torch.arange(MEL_BANDS, device=mel.device)[None, :, None]
    shift, middle, width, contrast = torch.rand(4, len(mel), 1, 1, device=mel.device)
    source = (bands + (shift - 0.5) * 3).clamp(0, MEL_BANDS - 1.001)
    below = source.long().expand_as(mel)
    mel = torch.lerp(mel.gather(1, below), mel.gather(1, below + 1), source.frac())
    mean = mel.mean(2, keepdim=True)
    hidden = (bands - middle * MEL_BANDS).abs() < width * 10 - 4
    return mean + (mel - mean) * (0.8 + 0.4 * contrast) * ~hidden


def _loss(logits: Tensor, speech: Tensor, music: Tensor) -> Tensor:
    spoken = functional.cross_entropy(logits[:, :3], speech, ignore_index=IGNORED, label_smoothing=0.02)
    playing = functional.binary_cross_entropy_with_logits(logits[:, 3], music * 0.98 + 0.01, weight=music != IGNORED)
    return spoken + 0.7 * playing


def fit(detector: DetectorNetwork, mixer: Mixer, updates: int, reporter: Reporter) -> None:
    network = detector.network.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=updates, pct_start=0.06)
    for _ in reporter.track(range(updates), "Learning", updates):
        scenes = mixer.batch()
        mel, pitch, tones = detector.features(*spectra(scenes.samples))
        with torch.autocast(mel.device.type, torch.bfloat16, enabled=mel.is_cuda):
            logits = network(_disturbed(mel), pitch, tones)
        optimiser.zero_grad()
        _loss(logits.float(), scenes.speech, scenes.music).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()


@torch.no_grad()
def score(detector: DetectorNetwork, mixer: Mixer) -> dict[str, float]:
    """Return shares of steps, each of those that have the label."""
    detector.eval()
    batches = (mixer.batch() for _ in range(SCORED_BATCHES))
    judged = [(detector(*spectra(scenes.samples)), scenes.speech, scenes.music) for scenes in batches]
    probabilities, speech, playing = (torch.cat(parts) for parts in zip(*judged, strict=True))
    whisper, voiced, music = (probabilities > 0.5).unbind(2)
    shares = {
        "whisper found": whisper[speech == WHISPER],
        "voiced found": voiced[speech == VOICED],
        "voiced called whisper": whisper[speech == VOICED],
        "other called whisper": whisper[speech == NO_SPEECH],
        "music found": music[playing == 1],
        "music imagined": music[playing == 0],
    }
    return {name: steps.float().mean().item() for name, steps in shares.items()}
