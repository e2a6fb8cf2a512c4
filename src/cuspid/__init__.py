"""Cuspid reads dental images. The names here are its whole public Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cuspid.api import read, read_cases
    from cuspid.dental.report import Finding, Report
    from cuspid.errors import CuspidError

__all__ = ["CuspidError", "Finding", "Report", "read", "read_cases"]

_HOMES = {
    "CuspidError": "cuspid.errors",
    "Finding": "cuspid.dental.report",
    "Report": "cuspid.dental.report",
    "read": "cuspid.api",
    "read_cases": "cuspid.api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts without the model runtime."""
    if name not in _HOMES:
        raise AttributeError(f"module 'cuspid' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
