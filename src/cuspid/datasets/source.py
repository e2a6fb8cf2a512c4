"""What every importer shares: finding images, naming classes and keeping track of faults."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from cuspid.datasets.format import Item, Label, Split
from cuspid.dental.conditions import condition_named, plain
from cuspid.dental.geometry import Box, Point, area
from cuspid.dental.teeth import Notation, from_notation
from cuspid.errors import CuspidError
from cuspid.imaging.load import IMAGE_SUFFIXES, files_under, load_image
from cuspid.imaging.picture import UnreadableImageError

_SPLITS: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}


class UndeclaredNotationError(CuspidError):
    """Concerns the whole import, not one row."""


def split_named(name: str) -> Split | None:
    return _SPLITS.get(name.strip().casefold())


def images_under(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if path.suffix.lower() in IMAGE_SUFFIXES]


@dataclass
class Intake:
    """Collects the items of one import."""

    root: Path
    """The folder being imported."""
    out: Path
    notation: Notation | None = None
    renamed: dict[str, str] = field(default_factory=dict)
    """The user's own map from class names to conditions."""
    items: dict[Path, Item | None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    unmapped: Counter[str] = field(default_factory=Counter)
    _meanings: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)

    def split_of(self, path: Path) -> Split | None:
        """The split that a file's own name, or its nearest folder's, states."""
        below = Path(os.path.relpath(path, self.root))
        names = (below.stem, *reversed(below.parent.parts), self.root.resolve().name)
        return next(filter(None, map(split_named, names)), None)

    def item(self, image: Path) -> Item | None:
        """The item for an image, made on first use. None if the image cannot be read."""
        if image not in self.items:
            try:
                picture = load_image(image)
            except UnreadableImageError as error:
                self.problems.append(f"{image}: {error}")
                self.items[image] = None
                return None
            self.items[image] = Item(
                image=Path(os.path.relpath(image.resolve(), self.out.resolve())).as_posix(),
                width=picture.size_wh[0],
                height=picture.size_wh[1],
                split=self.split_of(image) or "train",
                view=picture.view,
                pixel_mm=picture.scale.pixel_mm if picture.scale else None,
            )
        return self.items[image]

    def add_label(
        self,
        item: Item,
        name: str,
        place: str,
        box: Box | None = None,
        outline: list[Point] | None = None,
        tooth: str | None = None,
    ) -> None:
        """Add a label. `place` names its origin in messages."""
        if box is not None:
            x1, y1, x2, y2 = (round(side, 2) for side in box)
            box = (max(x1, 0), max(y1, 0), min(x2, item.width), min(y2, item.height))
            if not area(box):
                self.problems.append(f"{place}: the box is empty or outside the image; left out.")
                return
        condition, named_tooth = self.meaning(name)
        tooth = tooth or named_tooth
        if not condition and not named_tooth:
            self.unmapped[name] += 1
        item.labels.append(
            Label(name=name, condition=condition, tooth=tooth, box=box, outline=outline)
        )

    def meaning(self, name: str) -> tuple[str | None, str | None]:
        """The condition and the tooth that a class name stands for."""
        if name not in self._meanings:
            self._meanings[name] = self._interpret(name)
        return self._meanings[name]

    def _interpret(self, name: str) -> tuple[str | None, str | None]:
        own = {plain(theirs): ours for theirs, ours in self.renamed.items()}
        if condition := own.get(plain(name)) or condition_named(name):
            return condition, None
        if numbered := re.fullmatch(r"(?i)(?:tooth|t)?[ _#-]*(\d\d?)", name.strip()):
            return None, self.tooth(numbered[1])
        if self.notation and (tooth := self.tooth(name)):
            return None, tooth
        # A condition with a tooth, after an optional class index: "caries 26", "1-caries-26".
        if both := re.fullmatch(r"(?:\d+[ _-]+)?(\D+?)[ _#-]+(\d\d?)", name.strip()):
            condition = own.get(plain(both[1])) or condition_named(both[1])
            if condition:
                return condition, self.tooth(both[2])
        return None, None

    def tooth(self, text: str) -> str | None:
        """The FDI number of a tooth in the declared notation."""
        if self.notation:
            return from_notation(text, self.notation)
        if from_notation(text, "fdi"):
            raise UndeclaredNotationError(
                f"'{text}' looks like a tooth number. FDI and Universal share many numbers, so "
                "declare one with --notation fdi, universal or palmer."
            )
        return None
