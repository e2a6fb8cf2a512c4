"""Rotated boxes, which labelling tools store as an upright box and an angle."""

import math
from collections.abc import Mapping
from typing import Any

from cuspid.dental.geometry import Box, Point, centre
from cuspid.errors import CuspidError

_ANGLE_FIELDS = ("rotation", "rotate", "angle", "theta", "direction")


def rotated_corners(box: Box, degrees: Any) -> list[Point] | None:
    """A box turned clockwise about its centre, as CVAT means it. None if it is not turned."""
    try:
        angle = math.radians(float(degrees or 0) % 360)
    except (TypeError, ValueError, OverflowError):
        angle = math.nan
    if not math.isfinite(angle):
        raise CuspidError(f"a rotation should be a number of degrees, not '{str(degrees)[:40]}'.")
    if not angle:
        return None
    (x1, y1, x2, y2), middle = box, complex(*centre(box))
    turn = complex(math.cos(angle), math.sin(angle))
    corners = (complex(x1, y1), complex(x2, y1), complex(x2, y2), complex(x1, y2))
    turned = (middle + (corner - middle) * turn for corner in corners)
    return [(corner.real, corner.imag) for corner in turned]


def unknown_rotation(fields: Mapping[str, Any]) -> str | None:
    """The fault of a box that has an angle in a field whose unit and pivot no format defines."""
    for name, value in fields.items():
        if name.lower() in _ANGLE_FIELDS and str(value or "").strip("+-0., "):
            return f"the box has a field '{name}', whose unit and pivot are unknown"
    return None
