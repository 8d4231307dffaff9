"""A copy of Whisper's encoder whose early layers each have a low-rank change to learn (Hu et al., 2021)."""

import copy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

RANK = 16
ADAPTED_LAYERS = 8  # the later ones say which language it is, and must not lean toward those of the training
STRENGTH = 0.7  # so much of the change does as well on simulated whisper as all of it, and better on real whisper


class LowRank(nn.Module):
    """A frozen layer as if `up @ down` were added to its weight, but with no gradient as large as that weight."""

    def __init__(self, layer: nn.Linear | nn.Conv1d) -> None:
        super().__init__()
        self.layer, self.bias, inputs = layer, layer.bias, layer.weight[0].numel()
        self.up = nn.Parameter(torch.zeros(len(layer.weight), RANK))
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)

    def forward(self, inputs: Tensor) -> Tensor:
        layer, up, down = self.layer, self.up.to(inputs.dtype), self.down.to(inputs.dtype)
        if isinstance(layer, nn.Linear):
            return layer(inputs) + inputs @ down.T @ up.T
        kernels = down.unflatten(1, layer.weight.shape[1:])
        return layer(inputs) + up @ functional.conv1d(inputs, kernels, None, layer.stride, layer.padding)


def with_adapter(frozen: Any) -> Any:
    encoder = copy.deepcopy(frozen)
    late = set(encoder.layers[ADAPTED_LAYERS:].modules())
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, nn.Linear | nn.Conv1d) and layer not in late:
            encoder.set_submodule(name, LowRank(layer))
    return encoder.to(frozen.device)


def adapter_of(encoder: Any) -> dict[str, Tensor]:
    """Return `LAYER.up` and `LAYER.down` for each adapted layer."""
    learned = {name: value.detach().half().cpu() for name, value in encoder.named_parameters() if value.requires_grad}
    return {name: value * STRENGTH if name.endswith(".up") else value for name, value in learned.items()}
