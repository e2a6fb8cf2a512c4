"""Saving a PyTorch network as a small ONNX file that is checked against its source."""

import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from cuspid.errors import CuspidError
from cuspid.files import replacing
from cuspid.specialists.network import Network

_WORTH_PACKING = 30_000
_LARGEST_FILE = 49 * 10**6
_SENSITIVE = ("positions", "embed.weight")
"""Rounding errors in an encoder's first layer grow in every later one."""
_TOLERANCE = 0.25
"""Of an export's error, as a share of the size of its source's output."""


def export(network: nn.Module, examples: tuple[Tensor, ...], path: Path) -> Network:
    """Write a network with 8-bit weights. `examples` are real batches of at least two inputs."""
    model = _converted(network, examples, any_batch=True)
    _pack_weights(model.graph)
    with replacing(path) as scratch:
        scratch.write_bytes(model.SerializeToString())
    return _checked(Network(path), network, examples)


def export_encoder(network: nn.Module, example: Tensor, path: Path) -> Network:
    """Write a transformer that takes one canvas, and multiplies in whole numbers for speed."""
    model = _converted(network, (example,), any_batch=False)
    del model.graph.value_info[:]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, path.name)
        constants = {tensor.name for tensor in model.graph.initializer}
        products = [n for n in model.graph.node if n.op_type == "MatMul"]
        # With seven bits, the sums cannot saturate on processors that lack VNNI.
        quantize_dynamic(
            model,
            scratch,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            nodes_to_quantize=[n.name for n in products if n.input[1] in constants],
        )
        model = onnx.load(scratch)
    _pack_weights(model.graph, spare=_SENSITIVE)
    _save_in_parts(model, path)
    return _checked(Network(path), network, (example,))


def _converted(
    network: nn.Module, examples: tuple[Tensor, ...], *, any_batch: bool
) -> onnx.ModelProto:
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    batch = torch.export.Dim("batch")
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            network.eval().to(memory_format=torch.contiguous_format),  # type: ignore[call-overload]
            examples,
            dynamic_shapes=[{0: batch} for _ in examples] if any_batch else None,
            opset_version=20,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    graph = model.graph
    # The exporter notes the path of the source file behind every node.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")
    model.ir_version = 10  # the newest that the oldest supported ONNX Runtime reads
    return model


def _checked(exported: Network, source: nn.Module, examples: tuple[Tensor, ...]) -> Network:
    with torch.no_grad():
        wanted = source(*examples)
    outputs = exported.outputs(*(example.numpy() for example in examples))
    for got, own in zip(outputs, wanted if isinstance(wanted, tuple) else [wanted], strict=True):
        error = np.linalg.norm(got - own.numpy()) / (np.linalg.norm(own.numpy()) + 1e-6)
        if not error <= _TOLERANCE:
            raise CuspidError(f"{exported.path} differs from its source by {error:.0%}.")
    return exported


def _save_in_parts(model: onnx.ModelProto, path: Path) -> None:
    """Put the weights into files beside the graph, each small enough for a repository."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for old in path.parent.glob(f"{path.stem}.*.bin"):
        old.unlink()
    part, filled = 1, 0
    for tensor in model.graph.initializer:
        if (size := len(tensor.raw_data)) > _WORTH_PACKING:
            if filled + size > _LARGEST_FILE:
                part, filled = part + 1, 0
            set_external_data(tensor, f"{path.stem}.{part}.bin")
            filled += size
    onnx.save(model, path)
    for written in path.parent.glob(f"{path.stem}.*.bin"):
        written.chmod(path.stat().st_mode)


def _pack_weights(graph: onnx.GraphProto, spare: tuple[str, ...] = ()) -> None:
    """Store large weights as bytes with a scale per channel.

    ONNX Runtime folds the unpacking when it loads the file, so the arithmetic stays float32 and
    gives the same result on every processor.
    """
    unpack = []
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype != np.float32 or weights.size < _WORTH_PACKING or name in spare:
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
