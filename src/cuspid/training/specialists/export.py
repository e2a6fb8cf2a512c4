"""Saving a trained network as a small ONNX file."""

import io
import json
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from torch import nn

from cuspid.files import replacing
from cuspid.specialists.runtime import MODEL_FORMAT, Network

_WORTH_PACKING = 30_000


def export(network: nn.Module, shape: tuple[int, ...], path: Path, **settings: Any) -> Network:
    """Write a network that takes batches of `shape` with 8-bit weights, and load it again."""
    model = _traced(network, shape, {0: "batch"})
    _pack_weights(model.graph)
    return _save(model, path, {"format": MODEL_FORMAT, **settings})


def export_backbone(network: nn.Module, path: Path) -> Network:
    """Write a transformer that takes any canvas, and multiplies in whole numbers for speed."""
    model = _traced(network, (3, 112, 70), {0: "batch", 2: "rows", 3: "columns"})
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, path.name)
        # With seven bits, the sums cannot saturate on processors that lack VNNI.
        quantize_dynamic(model, scratch, ["MatMul"], per_channel=True, reduce_range=True)
        model = onnx.load(scratch)
    _pack_weights(model.graph)
    return _save(model, path, {"format": MODEL_FORMAT})


def _traced(network: nn.Module, shape: tuple[int, ...], free: dict[int, str]) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter records no source paths in the file; the newer one does.
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, *shape),),
            buffer,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=["output"],
            dynamic_axes={"image": free, "output": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def with_settings(network: Network, **settings: Any) -> Network:
    """Store constants that could only be fitted once the network ran."""
    return _save(onnx.load(network.path), network.path, network.settings | settings)


def _save(model: onnx.ModelProto, path: Path, settings: dict[str, Any]) -> Network:
    helper.set_model_props(model, {"cuspid": json.dumps(settings)})
    with replacing(path) as scratch:
        scratch.write_bytes(model.SerializeToString())
    path.with_suffix(".json").unlink(missing_ok=True)  # it described the weights before these
    return Network(path)


def _pack_weights(graph: onnx.GraphProto) -> None:
    """Store large weights as bytes with a scale per channel.

    ONNX Runtime folds the unpacking when it loads the file, so the arithmetic stays float32 and
    gives the same result on every processor.
    """
    unpack = []
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype != np.float32 or weights.size < _WORTH_PACKING:
            continue
        largest = np.abs(weights).max(axis=tuple(range(1, weights.ndim)), keepdims=True)
        scale = np.maximum(largest / 127, 1e-12).astype(np.float32)
        packed = np.rint(weights / scale).astype(np.int8)
        graph.initializer.remove(tensor)
        graph.initializer.append(numpy_helper.from_array(packed, f"{name}.bytes"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        unpack += [
            helper.make_node(
                "Cast", [f"{name}.bytes"], [f"{name}.whole"], to=onnx.TensorProto.FLOAT
            ),
            helper.make_node("Mul", [f"{name}.whole", f"{name}.scale"], [name]),
        ]
    nodes = [*unpack, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
