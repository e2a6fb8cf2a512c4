"""Loading and running one ONNX file."""

import hashlib
import os
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from cuspid.errors import CuspidError
from cuspid.specialists.frames import Array

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

_Version = tuple[tuple[Path, int, int], ...]
"""Each file with its size and time of change."""


class WeightsFile:
    """A file, with the `NAME.N.bin` files beside it that may hold more of its weights."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def files(self) -> list[Path]:
        return [self.path, *sorted(self.path.parent.glob(f"{self.path.stem}.*.bin"))]

    @cached_property
    def _version(self) -> _Version:
        try:
            return tuple((f.absolute(), f.stat().st_size, f.stat().st_mtime_ns) for f in self.files)
        except OSError as error:
            raise CuspidError(f"Cannot load the model {self.path}: {error.strerror}.") from None

    @cached_property
    def digest(self) -> str:
        return _digest(self._version)


class Network(WeightsFile):
    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        return _session(self._version)

    def outputs(self, *inputs: Array) -> list[Array]:
        names = (entry.name for entry in self.session.get_inputs())
        feed = {n: np.ascontiguousarray(x, np.float32) for n, x in zip(names, inputs, strict=False)}
        try:
            return list(self.session.run(None, feed))
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise CuspidError(f"The model {self.path} does not fit its manifest: {error}") from None

    def __call__(self, *inputs: Array) -> Array:
        """The first output."""
        return self.outputs(*inputs)[0]


@lru_cache(maxsize=24)
def _session(version: _Version) -> onnxruntime.InferenceSession:
    """Shared by every reader in the process, so that only the first one waits for it."""
    path = version[0][0]
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
    # Idle threads of one network must not spin while another works.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise CuspidError(f"Cannot load the model {path}: {error}") from None


@lru_cache(maxsize=64)
def _digest(version: _Version) -> str:
    digest = hashlib.sha256()
    for path, _, _ in version:
        with path.open("rb") as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()[:16]
