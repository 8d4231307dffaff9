"""Run a frozen Whisper over chunks, and sum up each in one row."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from baseline.chunks import RATE
from baseline.errors import BaselineError
from baseline.examples import Floats
from baseline.features.encoder import ADVICE, Encoder, EncoderSummaries
from baseline.features.forward import decode, encode, mel_power, speech_shares, stretched
from baseline.hardware import fast_dtype, working_on

MIDDLE_LAYERS = (0.5, 0.85)  # these tell languages apart better than the last
BATCH_SAMPLES = {"cpu": 20 * RATE, "cuda": 256 * RATE, "mps": 64 * RATE}  # with the silence that follows each chunk

_LOADING = threading.Lock()


def summarise(extractor: EncoderSummaries, signal: Floats) -> Floats:
    chunks = torch.from_numpy(signal).unfold(0, extractor.span, extractor.hop)
    with working_on(extractor.device, extractor.lanes) as (device, each):
        with _LOADING:
            whisper = _load(extractor.encoder, device)
        rows = each(whisper.rows, chunks.split(batch_size(extractor.encoder, extractor.span, device)))
        return np.concatenate(list(rows))


def batch_size(encoder: Encoder, length: int, device: torch.device) -> int:
    return max(1, BATCH_SAMPLES[device.type] // (length + round(encoder.silence_seconds * RATE)))


class Whisper:
    def __init__(self, encoder: Encoder, device: torch.device) -> None:
        self.device, self.dtype = device, fast_dtype(device)
        whole = _pretrained(encoder, self.dtype)
        if encoder.adapter:
            _add_adapter(whole.model.encoder, load_file(encoder.adapter_file()))
        whole.to(device).eval()
        self.stretches, self.silence_seconds = encoder.stretches, encoder.silence_seconds
        self.encoder, self.decoder = whole.model.encoder, whole.model.decoder
        self.start_token = whole.config.decoder_start_token_id
        tokens = [whole.generation_config.lang_to_id[f"<|{language}|>"] for language in encoder.languages]
        self.language_vectors = whole.proj_out.weight[tokens].detach().float()
        filters = transformers.WhisperFeatureExtractor(feature_size=whole.config.num_mel_bins).mel_filters
        self.mel_filters = torch.from_numpy(filters.T).float().to(device)

    @torch.no_grad()
    def rows(self, chunks: Tensor) -> Floats:
        power = mel_power(chunks.to(self.device), self.mel_filters, self.silence_seconds)
        return torch.stack([self._hear(stretched(power, factor)) for factor in self.stretches]).mean(0).cpu().numpy()

    def _hear(self, power: Tensor) -> Tensor:
        layers = encode(self.encoder, power)
        decoded = decode(self.decoder, self.start_token, self.encoder.layer_norm(layers[-1]))
        first, last = (round(share * len(layers)) for share in MIDDLE_LAYERS)
        shares = speech_shares(power)
        middle = [shares @ functional.layer_norm(states.float(), states.shape[2:]) for states in layers[first:last]]
        return torch.cat([decoded @ self.language_vectors.T, decoded, torch.cat(middle, 1).mean(1)], 1)


_load = lru_cache(maxsize=1)(Whisper)


@torch.no_grad()
def _add_adapter(encoder: Any, adapter: dict[str, Tensor]) -> None:
    """Merge it into the weights, so that it costs no time."""
    for layer in {name.rpartition(".")[0] for name in adapter}:
        weight = encoder.get_submodule(layer).weight
        weight.add_((adapter[f"{layer}.up"].float() @ adapter[f"{layer}.down"].float()).view_as(weight))


def _pretrained(encoder: Encoder, dtype: torch.dtype) -> Any:
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    load: Any = transformers.WhisperForConditionalGeneration.from_pretrained
    folder = encoder.folder()
    try:
        whole, loading = load(folder, dtype=dtype, use_safetensors=True, output_loading_info=True)
    except Exception as error:  # a damaged folder fails in many ways, none of them ours
        raise BaselineError(f"{encoder.label} cannot be loaded ({error}).", ADVICE) from None
    if loading["missing_keys"]:  # they would be filled with random numbers
        raise BaselineError(f"{encoder.label} lacks some of its weights.", ADVICE)
    return whole
