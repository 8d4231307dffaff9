"""The Whisper baseline's pass over 2 s chunks, beside stock `transformers` on the same unpadded chunks, on one core.

Usage: python -m benchmarks.baseline_whisper [ENCODER]
"""

import sys
import time
from collections.abc import Callable

import torch
import transformers

from baseline.chunks import RATE
from baseline.features.encoder import Encoder, find_encoder
from baseline.features.whisper import Whisper, batch_size
from baseline.hardware import fast_dtype
from baseline.plan import DEFAULT_ENCODER
from benchmarks.harness import report

CPU = torch.device("cpu")
LENGTH, STATES = 2 * RATE, 100
BATCHES = 4

Pass = Callable[[torch.Tensor], object]


def stock(encoder: Encoder, dtype: torch.dtype) -> Pass:
    """The library's own features and forward pass, told that Whisper's window is 2 s long."""
    model = transformers.WhisperForConditionalGeneration.from_pretrained(encoder.folder(), dtype=dtype).eval()
    inner = model.model.encoder
    inner.embed_positions = torch.nn.Embedding.from_pretrained(inner.embed_positions.weight[:STATES])
    inner.config.max_source_positions = STATES
    features = transformers.WhisperFeatureExtractor(feature_size=model.config.num_mel_bins)

    @torch.no_grad()
    def hear(chunks: torch.Tensor) -> object:
        frames = features(list(chunks.numpy()), sampling_rate=RATE, max_length=LENGTH, return_tensors="pt")
        start = torch.full((len(chunks), 1), model.config.decoder_start_token_id)
        return model(frames.input_features.to(dtype), decoder_input_ids=start, output_hidden_states=True)

    return hear


def seconds_a_chunk(hear: Pass, chunks: torch.Tensor) -> float:
    hear(chunks)
    started = time.process_time()
    for _ in range(BATCHES):
        hear(chunks)
    return (time.process_time() - started) / BATCHES / len(chunks)


def share_in_products(hear: Pass, chunks: torch.Tensor) -> float:
    with torch.profiler.profile() as profile:
        hear(chunks)
    times = {event.key: event.self_cpu_time_total for event in profile.key_averages()}
    return sum(time for name, time in times.items() if name.endswith(("mm", "convolution"))) / sum(times.values())


def main(name: str = DEFAULT_ENCODER) -> None:
    torch.set_num_threads(1)
    encoder = find_encoder(name)
    hear = Whisper(encoder.adapted(), CPU).rows
    chunks = torch.randn(batch_size(encoder, LENGTH, CPU), LENGTH)  # the time does not depend on the sound
    ours = seconds_a_chunk(hear, chunks)
    report(f"{name}, share of our time in matrix products", f"{share_in_products(hear, chunks):.0%}")
    for dtype in dict.fromkeys([torch.float32, fast_dtype(CPU)]):
        theirs = seconds_a_chunk(stock(encoder, dtype), chunks)
        figure = f"{1000 * ours:.0f} ms a chunk against {1000 * theirs:.0f} ms: {theirs / ours:.1f} times"
        target = ("2 times", theirs >= 2 * ours) if dtype == torch.float32 else ()
        report(f"{name}, beside stock transformers in {str(dtype).removeprefix('torch.')}", figure, *target)


if __name__ == "__main__":
    main(*sys.argv[1:])
