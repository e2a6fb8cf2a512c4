"""The authors' scoring rules, faults included, for comparison with their tables."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Published:
    summary: dict[str, Any]
    files: dict[str, Any]
    """By name, the content of the authors' score files: JSON, or the rows of a table."""
