"""FDI tooth numbers, their names and regions, and the notations used at the edges."""

from collections.abc import Iterable
from typing import Literal, get_args

Notation = Literal["fdi", "universal", "palmer"]
Region = Literal[
    "upper_right_posterior",
    "upper_anterior",
    "upper_left_posterior",
    "lower_right_posterior",
    "lower_anterior",
    "lower_left_posterior",
]
REGIONS: tuple[Region, ...] = get_args(Region)


def _row(right: int, left: int, length: int) -> tuple[str, ...]:
    positions = range(1, length + 1)
    return (*(f"{right}{p}" for p in reversed(positions)), *(f"{left}{p}" for p in positions))


# Rows run as on a chart or a panoramic: from the patient's right to the patient's left.
UPPER = _row(1, 2, 8)
LOWER = _row(4, 3, 8)
PERMANENT = UPPER + LOWER
PRIMARY = _row(5, 6, 5) + _row(8, 7, 5)

_UNIVERSAL = {fdi: str(n) for n, fdi in enumerate(UPPER + LOWER[::-1], start=1)} | dict(
    zip(PRIMARY[:10] + PRIMARY[:9:-1], "ABCDEFGHIJKLMNOPQRST", strict=True)
)


def is_upper(fdi: str) -> bool:
    return fdi[0] in "1256"


def is_right(fdi: str) -> bool:
    """Whether the tooth is on the patient's right."""
    return fdi[0] in "1458"


def is_third_molar(fdi: str) -> bool:
    return fdi[1] == "8"


def arch_of(fdi: str) -> tuple[str, ...]:
    """The permanent teeth of this tooth's jaw, in chart order."""
    return UPPER if is_upper(fdi) else LOWER


def either_side(fdi: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The other permanent teeth of its jaw, to the right and to the left, the nearest first."""
    arch = arch_of(fdi)
    index = arch.index(fdi)
    return arch[:index][::-1], arch[index + 1 :]


def mirrored(fdi: str) -> str:
    """The same tooth on the other side."""
    return "21436587"[int(fdi[0]) - 1] + fdi[1]


def region_of(fdi: str) -> Region:
    """DentVLM's region of a tooth. Incisors and canines are anterior."""
    column = 1 if int(fdi[1]) <= 3 else 0 if is_right(fdi) else 2
    return REGIONS[column + (0 if is_upper(fdi) else 3)]


def regions_of(teeth: Iterable[str]) -> list[Region]:
    found = {region_of(fdi) for fdi in teeth}
    return [region for region in REGIONS if region in found]


def to_notation(fdi: str, notation: Notation) -> str:
    """Write a tooth in a notation. Palmer uses the typed form, such as UR6 or LLE."""
    if notation == "universal":
        return _UNIVERSAL[fdi]
    if notation == "palmer":
        position = "ABCDE"[int(fdi[1]) - 1] if fdi in PRIMARY else fdi[1]
        return ("U" if is_upper(fdi) else "L") + ("R" if is_right(fdi) else "L") + position
    return fdi


def from_notation(text: str, notation: Notation) -> str | None:
    """The FDI number of a tooth written in a declared notation, or None if it names none."""
    wanted = text.strip().upper().removeprefix("#")
    return next((f for f in PERMANENT + PRIMARY if to_notation(f, notation) == wanted), None)
