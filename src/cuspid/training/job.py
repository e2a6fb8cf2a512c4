"""What a specialist's trainer is given, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from pydantic import BaseModel, ConfigDict
from torch import Tensor, nn

from cuspid.datasets.format import Dataset, Item, Split
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.imaging.load import load_image
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.runtime import Specialists
from cuspid.specialists.view import Pose, guess_view
from cuspid.stats.intervals import Estimate
from cuspid.training.loop import Draw, Stage, fit
from cuspid.training.networks import start_from_imagenet

Specialist = Literal["view", "teeth", "dentition", "tooth-findings", "landmarks"]


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    trains: Specialist
    seed: int = 0
    stages: dict[str, Stage]
    conditions: list[str] = []
    """What a classifier learns to find."""
    purpose: str = ""
    method: str = ""
    known_failures: list[str] = []
    """These three go into the model card."""


class Figure(BaseModel):
    """One row of a model card."""

    measure: str
    data: str
    estimate: Estimate | None


@dataclass(frozen=True)
class Entry:
    dataset: Dataset
    item: Item

    def picture(self) -> Picture:
        path = self.dataset.path_of(self.item)
        try:
            picture = load_image(path)
        except UnreadableImageError as error:
            raise CuspidError(f"{path}: {error}") from None
        if picture.size_wh != (self.item.width, self.item.height):
            raise CuspidError(f"{path} has changed size since its import. Import it again.")
        return picture

    def grey(self, longest: int) -> tuple[Array, float]:
        """The image, shrunk to keep a training set in memory, and the zoom that this took."""
        grey = fit_within(self.picture().grey(), longest)
        return grey, grey.shape[1] / self.item.width


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    datasets: list[Dataset]
    out: Path

    def entries(self, split: Split, *views: View) -> list[list[Entry]]:
        """The items of a split that have one of these views, grouped by dataset."""
        groups = (
            [Entry(dataset, i) for i in dataset.items if i.split == split and i.view in views]
            for dataset in self.datasets
        )
        return [group for group in groups if group]

    def specialists(self) -> Specialists:
        """Those already trained into this folder; the shipped ones for the rest."""
        return Specialists(self.out if any(self.out.glob("*.onnx")) else None)

    def stage(self, name: str) -> Stage:
        if name not in self.recipe.stages:
            raise CuspidError(f"A '{self.recipe.trains}' recipe needs a stage named '{name}'.")
        return self.recipe.stages[name]

    def checkpoint(self, stage: str, suffix: str = ".pt") -> Path:
        return self.out / "checkpoints" / f"{self.recipe.trains}-{stage}{suffix}"

    def start(self, build: Callable[[], nn.Module]) -> nn.Module:
        torch.manual_seed(self.recipe.seed)
        network = build()
        start_from_imagenet(network)
        return network

    def fit(self, stage: str, network: nn.Module, draw: Draw, loss: Callable[..., Tensor]) -> None:
        seed = self.recipe.seed * 10 + list(self.recipe.stages).index(stage)
        fit(network, draw, loss, self.stage(stage), self.checkpoint(stage), seed)


def pose_of(entry: Entry, grey: Array, specialists: Specialists) -> Pose:
    """How a radiograph is stored. Only a dataset that says so is checked for turned images."""
    if entry.dataset.header.upright:
        return Pose()
    return Pose(guess_view(grey, specialists["view"]).pose.turns)


def named(entries: list[Entry]) -> str:
    """How a model card names a set of images."""
    return f"{entries[0].dataset.header.name} {entries[0].item.split}, {len(entries)} images"
