"""Loading and running the specialists' networks."""

import hashlib
import json
import os
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

SHIPPED = Path(__file__).parent / "weights"
MODEL_FORMAT = 1
NETWORKS = ("view", "teeth", "dentition", "tooth-findings", "landmarks", "landmarks-fine")


class Network:
    """One ONNX file. Its labels and fitted constants travel inside it, as `settings`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seconds = 0.0
        """Time spent in passes so far."""

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
        # Idle threads of one network must not spin while another works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(self.path, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise CuspidError(f"Cannot load the model {self.path}: {error}") from None

    @cached_property
    def settings(self) -> dict[str, Any]:
        stored = self._session.get_modelmeta().custom_metadata_map.get("cuspid", "{}")
        settings: dict[str, Any] = json.loads(stored)
        if settings.get("format") != MODEL_FORMAT:
            raise CuspidError(f"{self.path} was not made by this version's 'cuspid train'.")
        return settings

    def __call__(self, batch: Array) -> Array:
        """Run on batch x channels x rows x columns."""
        session, feed = self._session, {"image": np.ascontiguousarray(batch, np.float32)}
        started = time.perf_counter()
        (output,) = session.run(None, feed)
        self.seconds += time.perf_counter() - started
        return np.asarray(output)


class Specialists:
    """The networks by name. Those in `folder` take the place of the shipped ones."""

    def __init__(self, folder: Path | None = None) -> None:
        own = {path.stem: path for path in folder.glob("*.onnx")} if folder else {}
        self.replaced = sorted(own.keys() & set(NETWORKS))
        if folder and not self.replaced:
            raise CuspidError(f"{folder} holds none of {', '.join(f'{n}.onnx' for n in NETWORKS)}.")
        self.networks = {n: Network(own.get(n, SHIPPED / f"{n}.onnx")) for n in NETWORKS}

    def __getitem__(self, name: str) -> Network:
        return self.networks[name]

    def digest(self) -> str:
        """Changes with any of the weights."""
        weights = (network.path.read_bytes() for network in self.networks.values())
        return hashlib.sha256(b"".join(weights)).hexdigest()[:16]


def sigmoid(logits: Array) -> Array:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def softmax(logits: Array, axis: int = -1) -> Array:
    raised = np.exp(logits - logits.max(axis, keepdims=True))
    return np.asarray(raised / raised.sum(axis, keepdims=True))
