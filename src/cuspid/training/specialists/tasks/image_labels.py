"""What the datasets say of a whole photo or slide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuspid.datasets.format import Dataset
from cuspid.training.specialists.job import Entry, Job, labelled_in

UNCERTAIN = 0.5
"""The target for a label that is marked uncertain."""
PRESUMED_WEIGHT = 0.15
"""Of a negative that no labeller stated."""


@dataclass(frozen=True)
class ImageLabels:
    job: Job

    @cached_property
    def _sorted_by(self) -> dict[str, set[str]]:
        """For each dataset of class folders, its conditions."""
        return {d.header.name: labelled_in(d) for d in self.job.datasets if _is_class_folders(d)}

    def stated(self, entry: Entry, task: str) -> float | None:
        """The images outside a class folder count as its negatives."""
        if (state := entry.state(task)) is not None:
            return float(state)
        if entry.labels(task):
            return UNCERTAIN
        return 0.0 if task in self._sorted_by.get(entry.source, ()) else None

    def target(self, entries: list[Entry], task: str) -> tuple[float, float]:
        """The mean of what is said, and its weight. A folder's negative yields to any label."""
        explicit = [e for e in entries if e.labels(task) or e.state(task) is not None]
        said = [own for e in explicit or entries if (own := self.stated(e, task)) is not None]
        if said:
            return float(np.mean(said)), 1.0
        return 0.0, PRESUMED_WEIGHT if task in self.job.recipe.rare else 0.0


def _is_class_folders(dataset: Dataset) -> bool:
    located = any(label.box for item in dataset.items for label in item.labels)
    return not (located or dataset.header.exhaustive or any(i.absent for i in dataset.items))
