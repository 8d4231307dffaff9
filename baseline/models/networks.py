"""The paper's CNN and LSTM, and the bidirectional LSTM that it proposes. Each maps chunks of frames to logits."""

from itertools import pairwise

import torch
from torch import Tensor, nn

KERNEL = 5
CHANNELS = (1, 16, 32)
LSTM_UNITS = 64
DENSE_UNITS = (64, 128, 256, 127, 64)  # as printed, 127 included


class Cnn(nn.Module):
    def __init__(self, frames: int, values: int, classes: int) -> None:
        super().__init__()
        stages: list[nn.Module] = []
        for inputs, outputs in pairwise(CHANNELS):
            # Pooling before the ReLU gives the same result from a quarter of the values.
            stages += [nn.Conv2d(inputs, outputs, KERNEL), nn.MaxPool2d(2), nn.ReLU()]
            frames, values = (frames - KERNEL + 1) // 2, (values - KERNEL + 1) // 2
        self.stages = nn.Sequential(*stages).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.dense = nn.Linear(frames * values * CHANNELS[-1], classes)

    def forward(self, chunks: Tensor) -> Tensor:
        maps = self.stages(chunks.unsqueeze(3).permute(0, 3, 1, 2))
        return self.dense(maps.permute(0, 2, 3, 1).flatten(1))


class Lstm(nn.Module):
    def __init__(self, values: int, classes: int, *, bidirectional: bool) -> None:
        super().__init__()
        self.lstm = nn.LSTM(values, LSTM_UNITS, batch_first=True, bidirectional=bidirectional)
        sizes = (LSTM_UNITS * (1 + bidirectional), *DENSE_UNITS)
        hidden = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
        self.dense = nn.Sequential(*hidden, nn.Linear(sizes[-1], classes))

    def forward(self, chunks: Tensor) -> Tensor:
        _, (last_outputs, _) = self.lstm(chunks)  # each direction's, once it has read the whole chunk
        return self.dense(last_outputs.transpose(0, 1).flatten(1))


class Scaled(nn.Module):
    """A network behind the training split's mean and deviation, which are saved with it."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, model: str, frames: int, values: int, classes: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(values))
        self.register_buffer("deviation", torch.ones(values))
        self.network = (
            Cnn(frames, values, classes) if model == "cnn" else Lstm(values, classes, bidirectional=model == "bilstm")
        )

    def forward(self, chunks: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        scaled = (chunks.float() - self.mean).div_(self.deviation).to(dtype)
        with torch.autocast(chunks.device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            return self.network(scaled).float()
