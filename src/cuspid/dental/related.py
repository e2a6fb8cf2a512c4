"""Conditions that look alike, overlap or are names for nearly the same thing."""

from functools import cache

from cuspid.dental.conditions import packaged
from cuspid.dental.photo_classes import photo_classes


@cache
def likeness() -> dict[tuple[str, str], float]:
    """How far naming one condition for another is right, from 0 to 1."""
    rows = sorted(packaged("related.yaml"), key=lambda row: row["credit"])
    return {(a, b): r["credit"] for r in rows for a in r["conditions"] for b in r["conditions"]}


@cache
def akin(condition: str) -> frozenset[str]:
    """A condition, and those that a labeller who names it may have meant as well."""
    classes = (c.conditions for c in photo_classes().values() if condition in c.conditions)
    near = {other for own, other in likeness() if own == condition}
    return frozenset({condition}.union(near, *classes))
