"""Run CAM++, which turns two seconds of speech into a vector that depends on the speaker."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from curator.audio.spectrum import Floats
from curator.rules.spans import RATE

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# The network pools over 200 frames at a time, and exported copies differ in what they make of a remainder.
FRAMES = 200
SAMPLES = (FRAMES - 1) * 160 + 400
BANDS = 80
SPACE = Path(__file__).with_name("voice_space.npz")  # made by training/voice_space.py
_LEVEL = 0.1  # keeps a quiet recording above the filter bank's floor


def filter_banks(samples: Floats) -> Floats:
    """Return Kaldi's log filter banks less their mean, as the model was trained on."""
    import kaldi_native_fbank as kaldi

    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, BANDS
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(RATE, (samples * np.float32(_LEVEL / (samples.std() + 1e-9))).data)
    frames = np.stack([bank.get_frame(index) for index in range(bank.num_frames_ready)])
    return frames - frames.mean(axis=0)


def _load(model: Path, providers: Sequence[str]) -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # recordings run side by side instead
    options.log_severity_level = 4
    present = [provider for provider in providers if provider in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(model, options, providers=present)


@cache
def _session(model: Path) -> "InferenceSession":
    return _load(model, ["CUDAExecutionProvider", "CPUExecutionProvider"])


def _vectors(network: "InferenceSession", features: Floats) -> Floats:
    return unit(network.run(None, {network.get_inputs()[0].name: features})[0])


def embed(model: Path, sounds: Iterable[Floats]) -> Floats:
    """Return a vector of length 1 for each sound of SAMPLES samples."""
    return _vectors(_session(model), np.stack([filter_banks(sound) for sound in sounds]))


def probe(model: Path) -> Floats:
    """Return the model's answer to a fixed input. It stays off the GPU, which a forked worker could then not use."""
    features = np.sin(np.outer(np.arange(FRAMES), np.arange(BANDS)) / 70, dtype=np.float32)
    return _vectors(_load(model, ["CPUExecutionProvider"]), features[None])[0]


def is_campplus(model: Path) -> bool:
    """Say whether a file holds the published weights, however it was exported."""
    try:
        return bool(probe(model) @ _space()["probe"] > 0.95)
    except Exception:  # onnxruntime's errors share no other base
        return False


@cache
def _space() -> dict[str, Floats]:
    with np.load(SPACE) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


def offsets(vectors: Floats) -> Floats:
    """Take away what all whisper shares and what rooms and sounds add. A distinctive voice has a long offset."""
    return (vectors - _space()["mean"]) @ _space()["projection"]


def projected(vectors: Floats) -> Floats:
    """Return the offsets' directions, so that the cosine compares voices."""
    return unit(offsets(vectors))


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
