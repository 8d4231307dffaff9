"""Run CAM++, which turns two seconds of speech into a vector that depends on the speaker."""

from collections.abc import Sequence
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
BATCH = 8
_LEVEL = 0.1  # keeps a quiet recording above the filter bank's floor


def filter_banks(samples: Floats) -> Floats:
    """Return Kaldi's log filter banks less their mean, as the model was trained on."""
    import kaldi_native_fbank as kaldi

    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, BANDS
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(RATE, memoryview(samples * np.float32(_LEVEL / (samples.std() + 1e-9))))
    frames = np.stack([bank.get_frame(index) for index in range(bank.num_frames_ready)])
    return frames - frames.mean(axis=0)


@cache
def session(model: Path) -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # recordings run side by side instead
    options.log_severity_level = 4
    wanted = ("CUDAExecutionProvider", "CPUExecutionProvider")
    providers = [provider for provider in wanted if provider in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(model, options, providers=providers)


def embed(model: Path, sounds: Sequence[Floats]) -> Floats:
    """Return a vector of length 1 for each sound of SAMPLES samples."""
    network = session(model)
    features = np.stack([filter_banks(sound) for sound in sounds])
    return unit(network.run(None, {network.get_inputs()[0].name: features})[0])


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
