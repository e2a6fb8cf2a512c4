"""What people enter about a case and its images. Coordinates are pixels of the image as shown."""

import datetime
import math
from collections.abc import Container
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from cuspid.datasets.format import Sex
from cuspid.dental.cephalometry import FURTHER_LANDMARKS, LANDMARKS, PIXEL_MM_RANGE
from cuspid.dental.conditions import conditions
from cuspid.dental.teeth import PERMANENT, PRIMARY
from cuspid.dental.views import View


def _among(known: Container[str], what: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in known:
            raise ValueError(f"{value[:40]!r} is not {what}")
        return value

    return AfterValidator(check)


def _has_area(box: tuple[float, ...]) -> tuple[float, ...]:
    if box[0] >= box[2] or box[1] >= box[3]:
        raise ValueError("a box is left, top, right, bottom, and must not be empty")
    return box


Line = Annotated[str, Field(max_length=200)]
Prose = Annotated[str, Field(max_length=20_000)]
Fdi = Annotated[str, _among(PERMANENT + PRIMARY, "an FDI tooth number")]
Permanent = Annotated[str, _among(PERMANENT, "the FDI number of a permanent tooth")]
Landmark = Annotated[str, _among(LANDMARKS | FURTHER_LANDMARKS, "a landmark")]
Pixel = Annotated[float, Field(ge=-1e5, le=1e5)]
Share = Annotated[float, Field(ge=0, le=1)]
Spot = tuple[Pixel, Pixel]
Frame = Annotated[tuple[Pixel, Pixel, Pixel, Pixel], AfterValidator(_has_area)]
Mask = Annotated[tuple[Share, Share, Share, Share], AfterValidator(_has_area)]


class WorkspaceModel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)


class Details(WorkspaceModel):
    name: Line = ""
    patient: Line = ""
    """The clinic's id of the patient. Cases that share one are visits of one person."""
    patient_name: Line = ""
    age: float | None = Field(default=None, ge=0, le=130)
    sex: Sex | None = None
    date: datetime.date | None = None
    note: Prose = ""


class Setup(WorkspaceModel):
    """How a file is shown to the dentist and to the models: first flipped, then turned."""

    flipped: bool = False
    turns: int = Field(default=0, ge=0, le=3)
    """Quarter turns clockwise."""
    view: View | None = None
    """None leaves it to the reader."""
    mirrored: bool | None = None
    """Whether a photo, as shown, is a mirror image. None leaves it to the file and the reader."""
    pixel_mm: float | None = Field(default=None, gt=0)
    """For a file that has no scale of its own."""

    @property
    def is_turned(self) -> bool:
        return self.flipped or bool(self.turns)


class Ruler(WorkspaceModel):
    start: Spot
    end: Spot
    mm: float = Field(gt=0)

    @property
    def pixel_mm(self) -> float:
        return self.mm / math.dist(self.start, self.end)

    @model_validator(mode="after")
    def _is_plausible(self) -> Self:
        low, high = PIXEL_MM_RANGE
        if self.start == self.end or not low <= self.pixel_mm <= high:
            raise ValueError(f"a pixel should measure {low} to {high} mm. Check the length")
        return self


class LabelSite(WorkspaceModel):
    tooth: Fdi | None = None
    box: Frame | None = None


class Review(WorkspaceModel):
    """The dentist's word on one task."""

    verdict: Literal["accepted", "rejected", "edited"]
    """`edited` also adds a finding that the model did not give."""
    answer: Line
    places: list[LabelSite] = Field(default=[], max_length=200)
    """An acceptance holds only while the model's answer and teeth are these."""
    note: Prose = ""


class Corrections(WorkspaceModel):
    reviews: dict[Line, Review] = Field(default={}, max_length=500)
    """By task."""
    numbers: dict[Permanent, Permanent | None] = {}
    """The right number for each that the model got wrong; None for what is not a tooth."""
    landmarks: dict[Landmark, Spot] = {}
    """Those moved or added."""
    ruler: Ruler | None = None
    masks: list[Mask] = Field(default=[], max_length=100)
    """As fractions of the image."""


def answers_to(task: str) -> tuple[str, ...]:
    """What a dentist may answer; nothing for an unknown task, or one with no closed answers."""
    known = conditions().get(task)
    return (*known.choices, "uncertain") if known and known.choices else ()
