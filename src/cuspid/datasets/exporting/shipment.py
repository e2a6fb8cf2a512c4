"""What every exporter shares: clean copies of images, and text in the target's coordinates."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cuspid.datasets.format import Dataset, Item, Sample, Turn
from cuspid.dental.geometry import Box
from cuspid.imaging.picture import UnreadableImageError
from cuspid.imaging.raster import encoded
from cuspid.jobs.progress import Progress, silent
from cuspid.reading.evidence import masked
from cuspid.vlm.parsing.shapes import in_model_units, shapes_in
from cuspid.vlm.presets import Preset
from cuspid.vlm.protocol import Image

_LOSSY = (".jpg", ".jpeg", ".jfif", ".heic", ".heif", ".webp")


@dataclass
class Shipment:
    dataset: Dataset
    out: Path
    staging: Path
    """For images that have been encoded but not yet used."""
    family: Preset | None = None
    masks: Sequence[Box] = ()
    progress: Progress = silent
    problems: dict[str, str] = field(default_factory=dict)
    """By image."""
    left_out: Counter[str] = field(default_factory=Counter)
    written: dict[str, int] = field(default_factory=dict)
    """The rows of each file."""
    items: dict[str, Item] = field(default_factory=dict)
    samples: list[Sample] = field(default_factory=list)
    """These two are what has been exported so far."""
    suffix: str | None = None
    """The file type of every image, if not the one nearest to its source's."""
    _files: dict[str, Path] = field(default_factory=dict)
    """By image: where its clean copy is now."""

    def file_name(self, item: Item, stem: str = "") -> str:
        """A digest, since file names often hold a patient's name, or the class."""
        stem = stem or hashlib.sha256(ascii(item.image).encode()).hexdigest()[:16]
        return stem + (self.suffix or (".jpg" if item.image.lower().endswith(_LOSSY) else ".png"))

    def readable(self, item: Item) -> bool:
        """The first call for an image decodes it, and stages the copy that exporters then take."""
        if item.image not in self._files and item.image not in self.problems:
            try:
                self._stage(item)
            except UnreadableImageError as error:
                self.problems[item.image] = f"{self.dataset.path_of(item)}: {error}"
        return item.image in self._files

    def _stage(self, item: Item) -> None:
        """The upright pixels, encoded afresh, and resized if the family counts in those it sees."""
        picture, path = self.dataset.picture(item), self.staging / self.file_name(item)
        pixels = masked(picture.pixels, self.masks) if self.masks else picture.pixels
        if self.family and self.family.boxes == "seen":
            pixels = np.asarray(Image(pixels).resized(self.family.seen_size(picture.size_wh)))
        path.write_bytes(encoded(pixels, path.suffix))
        self._files[item.image] = path

    def content(self, item: Item) -> bytes:
        """A readable image, for a format that embeds it."""
        self.items[item.image] = item
        return self._files[item.image].read_bytes()

    def copy(self, item: Item, stem: str = "") -> str:
        """Put a readable image into the export, and give its path from the export's folder."""
        if item.image not in self.items:
            self.items[item.image] = item
            (folder := self.out / "images").mkdir(exist_ok=True)
            staged = self._files[item.image]
            self._files[item.image] = staged.rename(folder / self.file_name(item, stem))
        return f"images/{self._files[item.image].name}"

    def shown(self, sample: Sample) -> list[Item]:
        return [self.dataset.by_image[image] for image in sample.images]

    def each(self, samples: Iterable[Sample]) -> Iterator[Sample]:
        """Those whose images can be written."""
        waiting = list(samples)
        for n, sample in enumerate(waiting, 1):
            if not all(item.is_still for item in self.shown(sample)):
                self.left_out["imported conversations about a video or scan"] += 1
            elif self._points_at_mask(sample):
                self.left_out["samples about a masked place"] += 1
            elif all(map(self.readable, self.shown(sample))):
                self.samples.append(sample)
                yield sample
            self.progress("Exporting", n, len(waiting), 0)

    def _points_at_mask(self, sample: Sample) -> bool:
        if not (self.masks and sample.images):
            return False
        first = self.shown(sample)[0]
        shapes = (shape for turn in sample.turns for shape in shapes_in(turn.text))
        middles = (
            np.reshape(s.numbers, (-1, 2)).mean(0) / (first.width, first.height) for s in shapes
        )
        return any(m[0] <= x <= m[2] and m[1] <= y <= m[3] for x, y in middles for m in self.masks)

    def turns(self, sample: Sample) -> list[Turn]:
        turns = sample.conversation()
        if not (self.family and sample.images):
            return turns
        first = self.shown(sample)[0]
        canvas = self.family.canvas((first.width, first.height))
        return [Turn(role=turn.role, text=in_model_units(turn.text, canvas)) for turn in turns]
