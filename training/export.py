"""Write the detector as the ONNX file that screening runs."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from curator.audio.spectrum import HOP
from curator.files import replacing
from curator.screening.detector import FINE_BINS
from training.features import FRAMES_A_STEP
from training.network import DetectorNetwork


def _halve(graph: onnx.GraphProto) -> None:
    """Store the weights in 16 bits. The runtime widens them once, as it loads the file."""
    for weights in graph.initializer:
        name = weights.name
        weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half"))
        graph.node.insert(0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))


def export(detector: DetectorNetwork, path: Path) -> None:
    example, exported = (torch.rand(1, 64 * FRAMES_A_STEP, HOP), torch.rand(1, 64, FINE_BINS)), io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            detector.cpu().eval(),
            example,
            exported,  # type: ignore[arg-type]
            input_names=["coarse", "fine"],
            output_names=["probabilities"],
            dynamic_axes={"coarse": {1: "frames"}, "fine": {1: "steps"}, "probabilities": {1: "steps"}},
            opset_version=18,
            dynamo=False,
        )
    model = onnx.load_from_string(exported.getvalue())
    _halve(model.graph)
    with replacing(path) as scratch:
        scratch.write_bytes(model.SerializeToString())
