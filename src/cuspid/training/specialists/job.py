"""What a specialist's trainer is given, and what it reports."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from cuspid.datasets.format import Dataset, Item, Split
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.runtime import Network, Specialists
from cuspid.specialists.view import Pose, guess_view
from cuspid.stats.intervals import Estimate
from cuspid.training.specialists.features import Remembered
from cuspid.training.specialists.loop import Draw, Stage, fit
from cuspid.training.specialists.networks import start_from_imagenet

log = logging.getLogger(__name__)

Specialist = Literal[
    "view",
    "teeth",
    "dentition",
    "tooth-findings",
    "landmarks",
    "tooth-conditions",
    "photo-view",
    "photo-findings",
    "mucosa",
    "histology",
    "bite",
]
PHOTO_SIDE = 640


class Kernel(BaseModel):
    """The settings of a head."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    components: int = Field(256, ge=2)
    """Principal components that are kept of the features."""
    channels: int | None = Field(None, ge=1, le=384)
    """If given, each token is first reduced to this many principal components."""
    centres: int = Field(1500, ge=2)
    """Training samples that a new one is compared with."""
    gamma: float = Field(0.4, gt=0)
    """How fast likeness falls with the mean squared difference of standardised features."""
    ridge: float = Field(0.5, gt=0)
    copies: int = Field(3, ge=1)
    """Of each training image: itself, then altered ones."""


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    trains: Specialist
    seed: int = 0
    stages: dict[str, Stage] = {}
    """For a network that is trained by descent."""
    heads: dict[str, Kernel] = {}
    """For heads that are solved on the frozen backbone."""
    conditions: list[str] = []
    """What a classifier learns to find."""
    rare: list[str] = []
    """Of photos: conditions taken as absent from the datasets that label none of the conditions.

    Of teeth: conditions that labellers often overlook, so that an unboxed tooth counts little.
    """
    purpose: str = ""
    method: str = ""
    known_failures: list[str] = []
    """These three go into the model card."""


class Figure(BaseModel):
    """One row of a model card."""

    measure: str
    data: str
    estimate: Estimate | None
    cell: tuple[str, str] | None = None
    """Its task and its column, if it belongs in the card's table of findings."""


class Case(NamedTuple):
    """One image or tooth whose truth is known, for one task."""

    task: str
    source: str
    """The name of the dataset that gives the truth."""
    image: str
    truth: bool
    score: float | None
    """None for a labelled case that the reader never looked at, which is a miss."""


@dataclass(frozen=True)
class Entry:
    dataset: Dataset
    item: Item

    def picture(self) -> Picture:
        try:
            return self.dataset.picture(self.item)
        except UnreadableImageError as error:
            raise CuspidError(f"{self.dataset.path_of(self.item)}: {error}") from None

    def grey(self, longest: int) -> tuple[Array, float]:
        """The image, shrunk to keep a training set in memory, and the zoom that this took."""
        grey = fit_within(self.picture().grey(), longest)
        return grey, grey.shape[1] / self.item.width

    def pixels(self) -> Array:
        return fit_within(self.picture().pixels, PHOTO_SIDE)

    def mentions(self, task: str) -> bool:
        return any(label.condition == task for label in self.item.labels)

    def case(self, task: str, truth: bool, score: float | None = None) -> Case:
        image = str(self.dataset.path_of(self.item))
        return Case(task, self.dataset.header.name, image, truth, score)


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

    def remembering(self, name: str) -> Network:
        """A frozen network whose outputs are kept, so that a stopped run goes on where it was."""
        return Remembered(self.specialists()[name].path, self.out / "checkpoints" / "features")

    def progress(self, groups: list[list[Entry]]) -> Iterator[list[Entry]]:
        for entries in groups:
            log.info("Encoding %s", named(entries))
            yield entries

    def kernel(self, name: str) -> Kernel:
        if name not in self.recipe.heads:
            raise CuspidError(f"A '{self.recipe.trains}' recipe needs a head named '{name}'.")
        return self.recipe.heads[name]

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


def labelled_in(dataset: Dataset) -> set[str]:
    """The conditions that its labellers looked for, as far as its train and val labels show."""
    labels = (label for item in dataset.items if item.split != "test" for label in item.labels)
    return {label.condition for label in labels if label.condition} | {*dataset.header.exhaustive}


def named(entries: list[Entry]) -> str:
    """How a model card names a set of images."""
    return f"{entries[0].dataset.header.name} {entries[0].item.split}, {len(entries)} images"
