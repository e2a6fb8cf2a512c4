"""Cephalometric landmarks and what is measured from them.

Every measure is the same for a rotated or mirrored image.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from cuspid.dental.geometry import Point

# In the order of the ISBI 2015 challenge, with the short labels used on tracings.
LANDMARKS = {
    "Sella": "S",
    "Nasion": "N",
    "Orbitale": "Or",
    "Porion": "Po",
    "A-point": "A",
    "B-point": "B",
    "Pogonion": "Pog",
    "Menton": "Me",
    "Gnathion": "Gn",
    "Gonion": "Go",
    "Lower Incisor Tip": "LIT",
    "Upper Incisor Tip": "UIT",
    "Labrale superius": "Ls",
    "Labrale inferius": "Li",
    "Subnasale": "Sn",
    "Soft Tissue Pogonion": "Pog'",
    "Posterior Nasal Spine": "PNS",
    "Anterior Nasal Spine": "ANS",
    "Articulare": "Ar",
}

# The ten more that OralGPT-Omni places, after the Aariz dataset.
FURTHER_LANDMARKS = {
    "Pronasale": "Pn",
    "Ramus": "R",
    "Condylion": "Co",
    "Lower 2nd PM Cusp Tip": "LPM",
    "Lower Molar Cusp Tip": "LMT",
    "Upper 2nd PM Cusp Tip": "UPM",
    "Upper Incisor Apex": "UIA",
    "Upper Molar Cusp Tip": "UMT",
    "Lower Incisor Apex": "LIA",
    "Soft Tissue Nasion": "N'",
}

SHORT_LABELS = LANDMARKS | FURTHER_LANDMARKS

PIXEL_MM_RANGE = (0.005, 5)

ScaleBasis = Literal["calibrated", "estimated", "at detector", "given", "ruler"]
Unit = Literal["deg", "mm", "%"]


class Scale(BaseModel):
    """The size of a pixel, and how far it can be trusted."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    pixel_mm: float
    basis: ScaleBasis
    """`estimated` is the detector's spacing over the stated magnification; `at detector` is
    still magnified; `given` came from the user; `ruler` was read from the image."""
    marks: tuple[Point, ...] = ()
    """The ruler's marks that were used, or the two ends of a scale bar."""
    mark_mm: float | None = None
    """From one mark to the next."""
    plausible: bool = True
    """False if the scale gives the head a size that no head has."""


Face = Mapping[str, complex]
"""Points by short label, as x + iy, mirrored if need be so that the head faces right."""


def _between(u: complex, v: complex) -> float:
    return abs(_turn(u, v))


def _turn(u: complex, v: complex) -> float:
    """Degrees from u to v, clockwise on the image."""
    ratio = v / u
    return math.degrees(math.atan2(ratio.imag, ratio.real))


def _along(vector: complex, axis: complex) -> complex:
    """A vector's part along an axis (real) and clockwise of it (imaginary)."""
    return vector / (axis / abs(axis))


def _at_nasion(f: Face, point: str) -> float:
    return _between(f["S"] - f["N"], f[point] - f["N"])


def _incisors(f: Face) -> complex:
    """Upper tip from lower tip: forward (real) and downward (imaginary).

    The cusps are only estimated, so the bisector of the palatal and mandibular
    planes stands in for the occlusal plane.
    """
    palate, mandible = f["ANS"] - f["PNS"], f["Me"] - f["Go"]
    return _along(f["UIT"] - f["LIT"], palate / abs(palate) + mandible / abs(mandible))


def _ahead_of(f: Face, point: str, top: str, bottom: str) -> float:
    return -_along(f[point] - f[top], f[bottom] - f[top]).imag


def _wits(f: Face) -> float:
    """A ahead of B, along the plane from between the molar cusps to between the premolar cusps."""
    return _along(f["A"] - f["B"], f["UPM"] + f["LPM"] - f["UMT"] - f["LMT"]).real


def _occlusal(f: Face) -> complex:
    """The plane of Downs and Steiner: from between the molar cusps to between the incisor tips."""
    return f["UIT"] + f["LIT"] - f["UMT"] - f["LMT"]


@dataclass(frozen=True)
class Measure:
    unit: Unit
    formula: Callable[[Face], float]


MEASURES: dict[str, Measure] = {
    "SNA": Measure("deg", lambda f: _at_nasion(f, "A")),
    "SNB": Measure("deg", lambda f: _at_nasion(f, "B")),
    "ANB": Measure("deg", lambda f: _at_nasion(f, "A") - _at_nasion(f, "B")),
    "Facial angle": Measure("deg", lambda f: _between(f["Po"] - f["Or"], f["Pog"] - f["N"])),
    "Convexity": Measure("deg", lambda f: _turn(f["A"] - f["N"], f["Pog"] - f["A"])),
    "A-B plane": Measure("deg", lambda f: _turn(f["B"] - f["A"], f["Pog"] - f["N"])),
    "FMA": Measure("deg", lambda f: _between(f["Or"] - f["Po"], f["Me"] - f["Go"])),
    "SN-GoGn": Measure("deg", lambda f: _between(f["N"] - f["S"], f["Gn"] - f["Go"])),
    "PP-MP": Measure("deg", lambda f: _between(f["ANS"] - f["PNS"], f["Me"] - f["Go"])),
    "Y-axis": Measure("deg", lambda f: _between(f["Or"] - f["Po"], f["Gn"] - f["S"])),
    "Gonial angle": Measure("deg", lambda f: _between(f["Ar"] - f["Go"], f["Me"] - f["Go"])),
    "Jarabak ratio": Measure("%", lambda f: 100 * abs(f["Go"] - f["S"]) / abs(f["Me"] - f["N"])),
    "Lower face height": Measure(
        "%",
        lambda f: 100 * _along(f["Me"] - f["ANS"], f["Me"] - f["N"]).real / abs(f["Me"] - f["N"]),
    ),
    "S-N": Measure("mm", lambda f: abs(f["N"] - f["S"])),
    "Overjet": Measure("mm", lambda f: _incisors(f).real),
    "Overbite": Measure("mm", lambda f: _incisors(f).imag),
    "U1-NA": Measure("mm", lambda f: _ahead_of(f, "UIT", "N", "A")),
    "L1-NB": Measure("mm", lambda f: _ahead_of(f, "LIT", "N", "B")),
    "U1-APog": Measure("mm", lambda f: _ahead_of(f, "UIT", "A", "Pog")),
    "Pog-NB": Measure("mm", lambda f: _ahead_of(f, "Pog", "N", "B")),
    "Upper lip": Measure("mm", lambda f: _ahead_of(f, "Ls", "Sn", "Pog'")),
    "Lower lip": Measure("mm", lambda f: _ahead_of(f, "Li", "Sn", "Pog'")),
}

# These need some of the further landmarks.
FURTHER_MEASURES: dict[str, Measure] = {
    "U1-SN": Measure("deg", lambda f: _between(f["S"] - f["N"], f["UIT"] - f["UIA"])),
    "IMPA": Measure("deg", lambda f: _between(f["Go"] - f["Me"], f["LIT"] - f["LIA"])),
    "Interincisal angle": Measure(
        "deg", lambda f: _between(f["UIA"] - f["UIT"], f["LIA"] - f["LIT"])
    ),
    "FMIA": Measure("deg", lambda f: _between(f["Or"] - f["Po"], f["LIT"] - f["LIA"])),
    "U1-NA angle": Measure("deg", lambda f: _turn(f["UIT"] - f["UIA"], f["A"] - f["N"])),
    "L1-NB angle": Measure("deg", lambda f: _turn(f["N"] - f["B"], f["LIT"] - f["LIA"])),
    "L1-OP": Measure("deg", lambda f: 90 - _between(_occlusal(f), f["LIT"] - f["LIA"])),
    "OP-SN": Measure("deg", lambda f: _turn(f["N"] - f["S"], _occlusal(f))),
    "OP-FH": Measure("deg", lambda f: _turn(f["Or"] - f["Po"], _occlusal(f))),
    "Wits": Measure("mm", _wits),
}
ALL_MEASURES = MEASURES | FURTHER_MEASURES


def measure(landmarks: Mapping[str, Point], pixel_mm: float | None) -> dict[str, float]:
    """Every measure that the landmarks support. Without a scale there are no millimetres."""
    face = _face(landmarks, pixel_mm or 1)
    if _is_mirrored(face):
        face = {label: -point.conjugate() for label, point in face.items()}
    values = {}
    for name, definition in ALL_MEASURES.items():
        if definition.unit != "mm" or pixel_mm:
            try:
                values[name] = definition.formula(face)
            except (KeyError, ZeroDivisionError):  # a landmark is out of view, or two coincide
                continue
    return values


def faces_left(landmarks: Mapping[str, Point]) -> bool:
    """Whether the head would face left once it is turned upright."""
    return _is_mirrored(_face(landmarks, 1))


def _face(landmarks: Mapping[str, Point], pixel_mm: float) -> Face:
    return {
        SHORT_LABELS[name]: complex(x, y) * pixel_mm
        for name, (x, y) in landmarks.items()
        if name in SHORT_LABELS
    }


def _is_mirrored(face: Face) -> bool:
    """On a head that faces right, the chin lies clockwise of any line from back to front."""
    for back, front in (("S", "N"), ("PNS", "ANS"), ("Po", "Or")):
        for below in ("Me", "B", "LIT", "A"):
            if {back, front, below} <= face.keys() and face[back] != face[front]:
                return _turn(face[front] - face[back], face[below] - face[back]) < 0
    return "Sn" in face and "A" in face and face["Sn"].real < face["A"].real
