"""Workers on a Ray cluster that the user has started."""

import logging
import os
import pickle
import socket
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
import ray
from ray import exceptions

from cuspid.errors import CuspidError
from cuspid.jobs.workers import R, S, T, Workers

RETRIES = 3
QUEUED_PER_WORKER = 4
CONNECT_SECONDS = 10

_INHERITED = ("CUSPID_CACHE", "CUSPID_CONDITIONS", "OPENAI_API_KEY", "OPENAI_BASE_URL")
_DIED = (
    exceptions.WorkerCrashedError,
    exceptions.NodeDiedError,
    exceptions.LocalRayletDiedError,
    exceptions.OutOfMemoryError,
    exceptions.ObjectLostError,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Setup:
    """The settings that a worker's process takes over from the driver."""

    job: str
    version: str
    folder: str
    environment: tuple[tuple[str, str], ...]
    needs: tuple[Path, ...]
    build: bytes


class Cluster(Workers[S]):
    """Each item is a task, so Ray repeats it if its worker dies, and uses nodes as they join."""

    def __init__(
        self, build: Callable[[], S], address: str, *, gpu: bool, needs: Sequence[Path]
    ) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment["OPENCV_FOR_THREADS_NUM"] = "1"  # Ray limits only OpenMP
        if not gpu:
            environment["CUDA_VISIBLE_DEVICES"] = ""
        self._address, self._gpu, self._connected = address, gpu, False
        self._setup = _Setup(
            uuid.uuid4().hex,
            version("cuspid"),
            str(Path.cwd()),
            tuple(environment.items()),
            tuple(path for path in needs if path.exists()),
            pickle.dumps(build),
        )

    def __enter__(self) -> Self:
        if not ray.is_initialized():
            _check_reachable(self._address)
            try:
                # What workers print would land among the JSON on standard output.
                ray.init(self._address, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, ImportError, RuntimeError, ValueError, exceptions.RayError) as error:
                raise CuspidError(f"Cannot join Ray at {self._address}: {_cause(error)}") from None
            self._connected = True
            # So would the news of a dead worker, for which Ray has no public switch.
            ray._private.worker._worker_logs_enabled = False
        if not self._capacity():
            log.warning("The cluster has no %s yet. Waiting for a node with one.", self._resource)
        return self

    def __exit__(self, *_: object) -> None:
        if self._connected:
            ray.shutdown()
            ray._private.worker._worker_logs_enabled = True

    @property
    def _resource(self) -> str:
        return "GPU" if self._gpu else "CPU"

    def _capacity(self) -> int:
        return int(ray.cluster_resources().get(self._resource, 0))

    def map(
        self, work: Callable[[S, T], R], items: Iterable[T], lost: Callable[[T], R]
    ) -> Iterator[R]:
        # Without max_calls, Ray ends a GPU worker after each task, and the model with it.
        task = ray.remote(num_cpus=1, num_gpus=int(self._gpu), max_retries=RETRIES, max_calls=0)(
            _run
        )
        waiting, running = iter(items), deque[tuple[T, Any]]()
        done, room = 0, 0
        while True:
            if done % max(room, 1) == 0:
                room = QUEUED_PER_WORKER * max(self._capacity(), 1)
            for item in islice(waiting, max(room - len(running), 0)):
                running.append((item, task.remote(self._setup, pickle.dumps((work, item)))))
            if not running:
                return
            item, pending = running.popleft()
            try:
                result = ray.get(pending)
            except _DIED:
                result = lost(item)
            except exceptions.RayTaskError as error:
                if isinstance(error.cause, CuspidError):
                    raise error.cause from None
                raise CuspidError(
                    f"A worker failed: {_cause(error.cause)} Every node needs this version of "
                    "Cuspid, with the same extras."
                ) from None
            except exceptions.RayError as error:
                raise CuspidError(f"Ray failed: {_cause(error)} Repeat to resume.") from None
            done += 1
            yield result


def _run(setup: _Setup, task: bytes) -> Any:
    """The task stays pickled until the environment is set, as libraries read it on import."""
    state = _state(setup)
    work, item = pickle.loads(task)
    return work(state, item)


@lru_cache(maxsize=1)
def _state(setup: _Setup) -> Any:
    node = f"The node {socket.gethostname()}"
    if (own := version("cuspid")) != setup.version:
        raise CuspidError(f"{node} has Cuspid {own}, and this machine {setup.version}.")
    os.environ.update(setup.environment)
    with suppress(OSError):  # it matters only to relative paths, which are checked next
        os.chdir(setup.folder)
    if unseen := next((path for path in setup.needs if not path.exists()), None):
        raise CuspidError(f"{node} cannot see {unseen}. Mount it at the same path on every node.")
    return pickle.loads(setup.build)()


def _check_reachable(address: str) -> None:
    """Ray would keep trying a wrong address for minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError
        socket.create_connection((parts.hostname, parts.port), CONNECT_SECONDS).close()
    except ValueError:
        raise CuspidError("--ray takes HOST:PORT of a running cluster's head, or auto.") from None
    except OSError:
        raise CuspidError(
            f"Nothing answers at {address}. Start a cluster with 'ray start --head'."
        ) from None


def _cause(error: BaseException) -> str:
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return lines[-1][:600].rstrip(".") + "."
