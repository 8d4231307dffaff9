"""Whisper's forward pass on short chunks. The library's own takes only 30 s, which is 15 times the work for 2 s."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from baseline.chunks import RATE

LEVEL = 0.1  # Whisper's input depends on the level, and whisper is recorded at any
MAX_SAMPLES = 480_000
WINDOW, HOP = 400, 160
STATE_FRAMES = 2
PAUSE_POWER = 0.03  # of the chunk's mean


def mel_power(chunks: Tensor, mel_filters: Tensor, silence_seconds: float) -> Tensor:
    """Bring each chunk to one level, add silence, and return its power by band and frame."""
    levelled = chunks * (LEVEL / chunks.std(1, keepdim=True).clamp(min=1e-5))
    padded = functional.pad(levelled, (0, min(round(silence_seconds * RATE), MAX_SAMPLES - chunks.shape[1])))
    window = torch.hann_window(WINDOW, device=chunks.device)
    power = torch.stft(padded, WINDOW, HOP, window=window, return_complex=True)[..., :-1].abs().square()
    return mel_filters @ power.contiguous()


def stretched(power: Tensor, factor: float) -> Tensor:
    return functional.interpolate(power, scale_factor=factor, mode="linear")


def speech_shares(power: Tensor) -> Tensor:
    """Weigh each encoder state, so that a mean over time passes over the pauses."""
    loudness = functional.avg_pool1d(power.sum(1, keepdim=True), STATE_FRAMES, ceil_mode=True) + 1e-9
    weights = loudness / (loudness + PAUSE_POWER * loudness.mean(2, keepdim=True))
    return weights / weights.sum(2, keepdim=True)


def encode(encoder: Any, power: Tensor) -> list[Tensor]:
    """Return each layer's states."""
    bels = power.clamp(min=1e-10).log10()
    frames = (torch.maximum(bels, bels.amax((1, 2), keepdim=True) - 8) + 4) / 4
    states = functional.gelu(encoder.conv1(frames.to(encoder.conv1.bias.dtype)))
    states = functional.gelu(encoder.conv2(states)).mT.contiguous()
    states = states + encoder.embed_positions.weight[: states.shape[1]]
    layers = []
    for layer in encoder.layers:
        states = states + _attend(layer.self_attn, layer.self_attn_layer_norm(states))
        states = states + _feed_forward(layer, states)
        layers.append(states)
    return layers


def decode(decoder: Any, start_token: int, heard: Tensor) -> Tensor:
    """Return the decoder's first state, from which Whisper names the language."""
    state = (decoder.embed_tokens.weight[start_token] + decoder.embed_positions.weight[0]).expand(len(heard), -1)
    for layer in decoder.layers:
        own = layer.self_attn  # a lone token attends wholly to itself
        state = state + own.out_proj(own.v_proj(layer.self_attn_layer_norm(state)))
        state = state + _attend_once(layer.encoder_attn, layer.encoder_attn_layer_norm(state), heard)
        state = state + _feed_forward(layer, state)
    return decoder.layer_norm(state).float()


def _feed_forward(layer: Any, states: Tensor) -> Tensor:
    return layer.fc2(functional.gelu(layer.fc1(layer.final_layer_norm(states))))


def _attend(attention: Any, states: Tensor) -> Tensor:
    queries, keys, values = (
        project(states).unflatten(2, (attention.num_heads, -1)).transpose(1, 2)
        for project in (attention.q_proj, attention.k_proj, attention.v_proj)
    )
    if states.is_cpu:  # on so few states, two products take half the time of the fused kernel
        mixed = (queries * attention.scaling @ keys.mT).softmax(3) @ values
    else:
        mixed = functional.scaled_dot_product_attention(queries, keys, values)
    return attention.out_proj(mixed.transpose(1, 2).flatten(2))


def _attend_once(attention: Any, state: Tensor, heard: Tensor) -> Tensor:
    """For one query it is cheaper to project it and its result than every key and value."""
    keys, values = (
        each.weight.unflatten(0, (attention.num_heads, -1)) for each in (attention.k_proj, attention.v_proj)
    )
    queries = (attention.q_proj(state) * attention.scaling).unflatten(1, (attention.num_heads, -1)).transpose(0, 1)
    mixed = ((queries @ keys).transpose(0, 1) @ heard.mT).softmax(2) @ heard
    return attention.out_proj((mixed.transpose(0, 1) @ values.mT).transpose(0, 1).flatten(1) + attention.v_proj.bias)
