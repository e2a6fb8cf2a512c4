"""MetaDent's 18 classes."""

from dataclasses import dataclass
from functools import cache

from cuspid.dental.conditions import packaged


@dataclass(frozen=True)
class PhotoClass:
    name: str
    scope: str
    conditions: list[str]


@cache
def photo_classes() -> dict[str, PhotoClass]:
    """By id, from C1 to C18."""
    return {key: PhotoClass(**fields) for key, fields in packaged("photo_classes.yaml").items()}


def class_of(condition: str) -> str | None:
    return next((key for key, c in photo_classes().items() if condition in c.conditions), None)
