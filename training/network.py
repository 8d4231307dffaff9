"""The learned part of the detector: a small convolutional network that decides once a step."""

import torch
from torch import Tensor, nn

from training.features import FRAMES_A_STEP, MEL_BANDS, PITCH_FEATURES, TONE_VIEWS, Features, mean_over_time

WIDTH, MUSIC_WIDTH = 128, 64
_TONE_BANDS = 8


def _conv2d(
    inputs: int, outputs: int, size: tuple[int, int], stride: tuple[int, int], dilation: tuple[int, int] = (1, 1)
) -> nn.Module:
    padding = (size[0] // 2 * dilation[0], size[1] // 2 * dilation[1])
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def _conv1d(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Module:
    """A convolution over time alone, written in two dimensions because both runtimes are quicker with those."""
    padding = (0, dilation * (size - stride) // 2)
    convolution = nn.Conv2d(inputs, outputs, (1, size), (1, stride), padding, (1, dilation), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class _Residual(nn.ModuleList):
    def forward(self, values: Tensor) -> Tensor:
        for layer in self:
            values = values + layer(values)
        return values


def _context(width: int, dilations: tuple[int, ...]) -> nn.Module:
    return _Residual(nn.Sequential(_conv1d(width, width, dilation=gap), nn.Dropout(0.1)) for gap in dilations)


class Network(nn.Module):
    """Return four logits a step: no speech, whisper and voiced, which exclude each other, and music."""

    def __init__(self) -> None:
        super().__init__()
        self.formants = nn.Sequential(  # over (band, frame)
            _conv2d(2, 32, (5, 3), (2, 1)),
            _conv2d(32, 32, (3, 3), (1, 2)),
            _conv2d(32, 48, (3, 3), (2, 1)),
            _Residual(_conv2d(48, 48, (3, 3), (1, 1)) for _ in range(2)),
            _conv2d(48, 64, (3, 3), (2, 2)),
            _Residual(_conv2d(64, 64, (3, 3), (1, 1)) for _ in range(3)),
        )
        self.pitch = _conv1d(PITCH_FEATURES, 16, 8, 4)
        self.syllables = nn.Sequential(
            _conv1d(64 * MEL_BANDS // 8 + 16, WIDTH, 1), _context(WIDTH, (1, 2, 4)), _conv1d(WIDTH, WIDTH, 4, 2)
        )
        self.notes = nn.Sequential(  # over (step, bin); the same at every pitch, so that no tune is learned by heart
            _conv2d(TONE_VIEWS, 16, (3, 5), (1, 2)),
            nn.MaxPool2d((1, 2)),
            _conv2d(16, 32, (3, 3), (1, 2)),
            _conv2d(32, 32, (3, 3), (1, 2), dilation=(3, 1)),
            nn.AvgPool2d((1, 40 // _TONE_BANDS)),
        )
        self.tones = _conv1d(32 * _TONE_BANDS, MUSIC_WIDTH, 1)
        self.tones_for_speech = _conv1d(MUSIC_WIDTH, WIDTH, 1)
        self.syllables_for_music = _conv1d(WIDTH, 16, 1)
        self.speech = nn.Sequential(_context(WIDTH, (1, 2, 4, 8, 1)), nn.Conv2d(WIDTH, 3, 1))
        self.music = nn.Sequential(
            _conv1d(MUSIC_WIDTH + 16, MUSIC_WIDTH), _context(MUSIC_WIDTH, (2, 4, 8, 1)), nn.Conv2d(MUSIC_WIDTH, 1, 1)
        )

    def forward(self, mel: Tensor, pitch: Tensor, tones: Tensor) -> Tensor:
        # Less its running mean, the spectrogram shows movement and not the microphone.
        slow = mean_over_time(mel.reshape(mel.shape[0], MEL_BANDS, -1, FRAMES_A_STEP).mean(3), 5)
        moving = mel - slow[..., None].expand(-1, -1, -1, FRAMES_A_STEP).reshape(mel.shape)
        formants = self.formants(torch.stack([mel, 2 * moving], 1)).flatten(1, 2)[:, :, None]
        syllables = self.syllables(torch.cat([formants, self.pitch(pitch[:, :, None])], 1))
        held = self.tones(self.notes(tones).transpose(2, 3).flatten(1, 2)[:, :, None])
        speech = self.speech(syllables + self.tones_for_speech(held))
        music = self.music(torch.cat([held, self.syllables_for_music(syllables)], 1))
        return torch.cat([speech, music], 1)[:, :, 0]


class DetectorNetwork(nn.Module):
    """What ships: magnitudes in, and for each step the probabilities of whisper, voiced speech and music out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.features, self.network = Features(), network

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        logits = self.network(*self.features(coarse, fine))
        return torch.cat([logits[:, :3].softmax(1)[:, 1:], logits[:, 3:].sigmoid()], 1).transpose(1, 2)
