"""Cuspid's dataset format: a folder with `dataset.json` and `items.jsonl`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from cuspid.dental.geometry import Box, Point
from cuspid.dental.teeth import PERMANENT, PRIMARY
from cuspid.dental.views import View
from cuspid.errors import CuspidError, first_fault
from cuspid.files import read_text, write_text

Split = Literal["train", "val", "test"]


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)


class Label(_Record):
    """One thing that a labeller said of an image, or of a part of it."""

    name: str
    """The class as the source spells it."""
    condition: str | None = None
    """The class in our vocabulary; None if it is unmapped or names only a tooth."""
    tooth: str | None = None
    """FDI number."""
    box: Box | None = None
    outline: list[Point] | None = None

    @field_validator("tooth")
    @classmethod
    def _is_fdi(cls, tooth: str | None) -> str | None:
        if tooth is not None and tooth not in PERMANENT + PRIMARY:
            raise ValueError(f"{tooth!r} is not an FDI tooth number")
        return tooth


class Item(_Record):
    """One image with its labels, in pixels of the upright image."""

    image: str
    """Path from the dataset's folder, with forward slashes."""
    width: int = Field(gt=0)
    height: int = Field(gt=0)
    split: Split = "train"
    view: View | None = None
    patient: str | None = None
    pixel_mm: float | None = Field(None, gt=0)
    labels: list[Label] = []
    absent: list[str] = []
    """Conditions that the labeller ruled out in this image."""
    landmarks: dict[str, Point] = {}


class Header(_Record):
    """What holds for every item."""

    format: Literal[1] = 1
    name: str
    source: str = "not stated"
    licence: str = "none stated"
    labelled_by: str = "not stated"
    exhaustive: list[str] = []
    """Conditions labelled wherever they occur. Any other is unknown where it has no label."""
    upright: bool = True
    """False if some radiographs are stored sideways or upside down."""


@dataclass(frozen=True)
class Dataset:
    folder: Path
    header: Header
    items: list[Item]

    def path_of(self, item: Item) -> Path:
        return Path(os.path.normpath(self.folder.resolve() / item.image))

    def state(self, item: Item, condition: str) -> bool | None:
        """Whether an image shows a condition; None if nobody said."""
        if any(label.condition == condition for label in item.labels):
            return True
        return False if condition in item.absent + self.header.exhaustive else None

    def save(self) -> None:
        lines = (item.model_dump_json(exclude_none=True) + "\n" for item in self.items)
        write_text(self.folder / "items.jsonl", "".join(lines))
        write_text(self.folder / "dataset.json", self.header.model_dump_json(indent=2) + "\n")


def load_dataset(folder: Path) -> Dataset:
    if not (folder / "dataset.json").is_file():
        raise CuspidError(
            f"{folder} is not a Cuspid dataset: it has no dataset.json. "
            "Make one with 'cuspid data import'."
        )
    place = str(folder / "dataset.json")
    try:
        header = Header.model_validate_json(read_text(folder / "dataset.json"))
        items = []
        for number, line in enumerate(read_text(folder / "items.jsonl").split("\n"), start=1):
            place = f"{folder / 'items.jsonl'}, line {number}"
            if line.strip():
                items.append(Item.model_validate_json(line))
    except ValidationError as error:
        raise CuspidError(f"{place}: {first_fault(error)}") from None
    return Dataset(folder, header, items)
