"""The learned part of the detector: a small convolutional network that decides once a step."""

import torch
from torch import Tensor, nn

from training.features import MEL_BANDS, PITCH_FEATURES, TONE_FEATURES, Features, mean_over_time

WIDTH, MUSIC_WIDTH = 96, 48


def _plane(inputs: int, outputs: int, size: int, stride: tuple[int, int]) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def _line(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Module:
    """A convolution over time alone, written in two dimensions because both runtimes are quicker with those."""
    padding = (0, dilation * (size - stride) // 2)
    convolution = nn.Conv2d(inputs, outputs, (1, size), (1, stride), padding, (1, dilation), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class _Context(nn.Module):
    def __init__(self, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_line(width, width, dilation=dilation) for dilation in dilations)

    def forward(self, values: Tensor) -> Tensor:
        for layer in self.layers:
            values = values + layer(values)
        return values


class Network(nn.Module):
    """Return four logits a step: no speech, whisper and voiced, which exclude each other, and music."""

    def __init__(self) -> None:
        super().__init__()
        self.formants = nn.Sequential(_plane(2, 16, 5, (2, 2)), _plane(16, 32, 3, (2, 1)), _plane(32, 32, 3, (2, 2)))
        self.pitch = _line(PITCH_FEATURES, 16, 8, 4)
        self.syllables = nn.Sequential(
            _line(32 * MEL_BANDS // 8 + 16, WIDTH, 1), _Context(WIDTH, (1, 2)), _line(WIDTH, WIDTH, 4, 2)
        )
        self.tones = _line(TONE_FEATURES, MUSIC_WIDTH)
        self.tones_for_speech = _line(MUSIC_WIDTH, WIDTH, 1)
        self.syllables_for_music = _line(WIDTH, 16, 1)
        self.speech = nn.Sequential(_Context(WIDTH, (1, 2, 4)), nn.Conv2d(WIDTH, 3, 1))
        self.music = nn.Sequential(
            _line(MUSIC_WIDTH + 16, MUSIC_WIDTH), _Context(MUSIC_WIDTH, (2, 4, 8)), nn.Conv2d(MUSIC_WIDTH, 1, 1)
        )

    def forward(self, mel: Tensor, pitch: Tensor, tones: Tensor) -> Tensor:
        # Less its running mean, the spectrogram shows movement and not the microphone.
        slow = mean_over_time(mel.reshape(mel.shape[0], MEL_BANDS, -1, 8).mean(3), 5)
        moving = mel - slow[..., None].expand(-1, -1, -1, 8).reshape(mel.shape)
        formants = self.formants(torch.stack([mel, 2 * moving], 1)).flatten(1, 2)[:, :, None]
        syllables = self.syllables(torch.cat([formants, self.pitch(pitch[:, :, None])], 1))
        held = self.tones(tones[:, :, None])
        speech = self.speech(syllables + self.tones_for_speech(held))
        music = self.music(torch.cat([held, self.syllables_for_music(syllables)], 1))
        return torch.cat([speech, music], 1)[:, :, 0]


class Detector(nn.Module):
    """What ships: magnitudes in, and for each step the probabilities of whisper, voiced speech and music out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.features, self.network = Features(), network

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        logits = self.network(*self.features(coarse, fine))
        return torch.cat([logits[:, :3].softmax(1)[:, 1:], logits[:, 3:].sigmoid()], 1).transpose(1, 2)
