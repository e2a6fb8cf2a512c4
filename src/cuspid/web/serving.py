"""Running the app on a socket."""

import errno
import logging
import socket
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from filelock import FileLock, Timeout

from cuspid.errors import CuspidError
from cuspid.files import read_text, write_text
from cuspid.web.guards import Exposure

_EVERYWHERE = ("0.0.0.0", "::")


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CuspidError(f"Port {port} is in use. Choose another with --port.") from None
        raise CuspidError(f"Cannot listen on {address}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def base_url(exposure: Exposure, port: int, *, secure: bool) -> str:
    host = next(iter(exposure.names), exposure.address)
    host = "localhost" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    return f"{'https' if secure else 'http'}://{host}:{port}"


def running_at(folder: Path) -> str | None:
    """The address of the server that has this workspace open, if one has."""
    try:
        with FileLock(folder / "serving.lock", timeout=0):
            return None
    except Timeout:
        return read_text(folder / "serving.txt")


@contextmanager
def announced(folder: Path, url: str) -> Iterator[None]:
    """While the block runs, `running_at` gives `url`, unless another server came first."""
    lock = FileLock(folder / "serving.lock", timeout=0)
    with suppress(Timeout):
        lock.acquire()
        write_text(folder / "serving.txt", url)
    try:
        yield
    finally:
        lock.release()


def run(
    app: FastAPI,
    listener: socket.socket,
    tls: tuple[Path, Path] | None,
    ready: Callable[[], object],
) -> None:
    # Addresses hold search words and readers' links, and libraries' warnings quote files' tags.
    warnings.simplefilter("ignore")
    for name in ("pydicom", "python_multipart"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=5,
        ssl_certfile=tls and str(tls[0]),
        ssl_keyfile=tls and str(tls[1]),
    )
    try:
        config.load()
    except OSError as error:
        raise CuspidError(f"Cannot load the certificate and its key: {error.strerror}.") from None
    ready()
    uvicorn.Server(config).run([listener])
