"""The images of several datasets and benchmarks, as one list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cuspid.datasets.format import Dataset, Item
from cuspid.datasets.importers.intake import pictures_of
from cuspid.imaging.picture import Picture


@dataclass(frozen=True)
class Member:
    name: str
    load: Callable[[], Picture]
    dataset: Dataset | None = None
    item: Item | None = None
    """Both are None for a benchmark's image."""

    @property
    def split(self) -> str:
        return self.item.split if self.item else "benchmark"

    @property
    def patient(self) -> tuple[str, str] | None:
        """Two datasets may both have a patient 1."""
        if self.dataset and self.item and self.item.patient:
            return self.dataset.header.name, " ".join(self.item.patient.casefold().split())
        return None


def first_picture(path: Path) -> Picture:
    return pictures_of(path)[0]


def members_of(datasets: Sequence[Dataset], show: Callable[[Path], str] = str) -> list[Member]:
    return [
        Member(
            show(dataset.path_of(item)),
            partial(first_picture, dataset.path_of(item)),
            dataset,
            item,
        )
        for dataset in datasets
        for item in dataset.items
    ]
