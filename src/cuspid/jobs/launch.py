"""Starting workers, in this process or on a Ray cluster."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from cuspid.errors import missing_extra
from cuspid.jobs.workers import S, Workers


def workers_for(
    build: Callable[[], S], ray: str | None, *, device: str | None, needs: Sequence[Path]
) -> Workers[S]:
    """`ray` is a cluster's address, and `needs` are paths that each of its nodes must see."""
    if ray is None:
        return Workers(build)
    if not find_spec("ray"):
        raise missing_extra("--ray", "ray")
    from cuspid.jobs.cluster import Cluster

    return Cluster(build, ray, gpu=(device or "").startswith("cuda"), needs=needs)
