"""Estimating the incisor apices and the cusps from the landmarks that a network placed.

Points are complex numbers, x + iy. Each estimate is a weighted sum of the landmarks' offsets from
their centre, so it follows any shift, turn or zoom of the head. scripts/fit_tracing.py fits the
weights, and measures the errors that are stored with them.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from cuspid.dental.cephalometry import faces_left
from cuspid.dental.geometry import Point
from cuspid.dental.report import Performance

FIT_FILE = Path(__file__).with_name("tracing_fit.json")
INPUTS = (
    "Upper Incisor Tip",
    "Lower Incisor Tip",
    "A-point",
    "B-point",
    "Pogonion",
    "Menton",
    "Gonion",
    "Anterior Nasal Spine",
    "Posterior Nasal Spine",
)
_CUSP_OFFSET = 0.15
"""Upper and lower cusps are set this share of the molar-premolar distance behind and ahead of
where they meet. That keeps them apart on a tracing, and says nothing of the molar relation."""

ComplexPoints = NDArray[np.complex128]


class TracingFit(BaseModel):
    weights: list[list[complex]]
    """For each of INPUTS: the upper apex, the lower apex, the molars, the premolars."""
    errors: dict[str, float] = {}
    """Each measure's mean absolute error."""
    performance: dict[str, Performance] = {}
    """Of the findings that rest on the incisors."""


@cache
def shipped_fit() -> TracingFit:
    return TracingFit.model_validate_json(FIT_FILE.read_bytes())


def inputs_and_anchors(landmarks: Mapping[str, Point]) -> tuple[ComplexPoints, ComplexPoints]:
    """For a head that faces right: the offsets, and the point that each estimate starts from."""
    points = np.array([complex(*landmarks[name]) for name in INPUTS])
    upper, lower = points[:2]
    return points - points.mean(), np.array([upper, lower, *[(upper + lower) / 2] * 2])


def named_points(estimates: ComplexPoints) -> dict[str, Point]:
    upper_apex, lower_apex, molars, premolars = estimates.tolist()
    forward = _CUSP_OFFSET * (premolars - molars)
    points = {
        "Upper Incisor Apex": upper_apex,
        "Lower Incisor Apex": lower_apex,
        "Upper Molar Cusp Tip": molars - forward,
        "Lower Molar Cusp Tip": molars + forward,
        "Upper 2nd PM Cusp Tip": premolars - forward,
        "Lower 2nd PM Cusp Tip": premolars + forward,
    }
    return {name: (point.real, point.imag) for name, point in points.items()}


def tooth_landmarks(landmarks: Mapping[str, Point], fit: TracingFit) -> dict[str, Point]:
    """Nothing if one of INPUTS lies outside the image."""
    if not landmarks.keys() >= set(INPUTS):
        return {}
    facing = -1 if faces_left(landmarks) else 1
    inputs, anchors = inputs_and_anchors({n: (facing * x, y) for n, (x, y) in landmarks.items()})
    points = named_points(anchors + inputs @ np.array(fit.weights))
    return {name: (round(facing * x, 1), round(y, 1)) for name, (x, y) in points.items()}
