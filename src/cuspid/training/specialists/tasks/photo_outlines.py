"""The labelled outlines on a photo."""

from cuspid.datasets.format import Label
from cuspid.training.specialists.photos import LabelledPhoto


def tooth_outlines(photo: LabelledPhoto) -> list[Label]:
    labels = (label for entry in photo.entries for label in entry.item.labels)
    return [label for label in labels if label.outline and not label.condition]


def lesion_outlines(photo: LabelledPhoto, name: str) -> list[Label]:
    return [label for entry in photo.entries for label in entry.labels(name) if label.outline]
