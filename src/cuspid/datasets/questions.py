"""A benchmark's questions, whatever file they came from."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, Protocol

from cuspid.dental.conditions import Language
from cuspid.dental.geometry import Box
from cuspid.dental.report import Answer
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.files import read_json_values
from cuspid.imaging.load import load_image
from cuspid.imaging.picture import Picture, UnreadableImageError


class ImageSource(Protocol):
    """Where a question's images are. Sources that are equal hold the same images."""

    @property
    def name(self) -> str: ...

    def exists(self) -> bool: ...

    def digest(self) -> str:
        """Changes when the images' bytes do."""
        ...

    def load(self) -> list[Picture]:
        """Raises `UnreadableImageError`."""
        ...


@dataclass(frozen=True, slots=True)
class ImageFiles:
    folder: Path
    names: tuple[str, ...]
    """Relative to the folder, or else to its parent."""
    crop: Box | None = None
    """As fractions of the image."""

    @property
    def name(self) -> str:
        return ", ".join(self.names)

    def _paths(self) -> Iterable[Path]:
        for name in self.names:
            relative = PureWindowsPath(name).as_posix()
            places = (self.folder / relative, self.folder.parent / relative)
            yield next((path for path in places if _is_file(path)), places[0])

    def exists(self) -> bool:
        return all(map(_is_file, self._paths()))

    def digest(self) -> str:
        digests = []
        for path in filter(_is_file, self._paths()):
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        return digest_of([digests, self.crop])

    def load(self) -> list[Picture]:
        if not self.exists():
            raise UnreadableImageError("No such file.")
        return [self._cropped(load_image(path)) for path in self._paths()]

    def _cropped(self, picture: Picture) -> Picture:
        if self.crop is None:
            return picture
        x1, y1, x2, y2 = (round(f * n) for f, n in zip(self.crop, picture.size_wh * 2, strict=True))
        pixels = picture.pixels[y1:y2, x1:x2]
        return replace(picture, pixels=pixels) if pixels.size else picture


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a name that the file system cannot hold
        return False


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    truth: Answer
    cluster: str
    """The patient or image. Intervals resample these, not single questions."""
    images: ImageSource | None = None
    options: dict[str, str] = field(default_factory=dict)
    """From letter to text, for a closed question."""
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each way of breaking scores down, such as `task`, the groups that it is in."""
    task: str | None = None
    lang: Language = "en"
    view: View | None = None
    area: str | None = None
    """DentVLM's region phrases."""
    findings: tuple[str, ...] | None = None
    """MetaDent's meta-label items, where they are known."""
    doubted: tuple[str, ...] = ()
    """Meta-label items marked as uncertain. They count neither for nor against a model."""
    row: Any = None
    """As the authors' file has it."""


@dataclass(frozen=True)
class Benchmark:
    path: Path
    questions: list[Question]

    def __post_init__(self) -> None:
        if not self.questions:
            raise CuspidError(f"{self.path} holds no questions.")
        ((commonest, count),) = Counter(q.id for q in self.questions).most_common(1)
        if count > 1:
            raise CuspidError(f"{self.path} has the id '{commonest}' {count} times.")

    def digest(self, *, with_truth: bool) -> str:
        """Tells two builds of a benchmark apart."""
        return digest_of(
            [
                [q.id, q.text, q.options, with_truth and [q.truth, q.area, q.findings, q.doubted]]
                for q in sorted(self.questions, key=lambda question: question.id)
            ]
        )


def digest_of(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def text_of(value: Any) -> str:
    """A JSON field as text that any output can hold."""
    if value is not None and not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False)
    return str(value or "").encode(errors="replace").decode()


def load_by_image(path: Path) -> dict[str, Any]:
    """One object keyed by image, or JSON Lines of such objects. A later line wins."""
    values = read_json_values(path)
    if not all(isinstance(value, dict) for value in values):
        raise CuspidError(f"{path} should hold an object whose keys are the images' names.")
    return {text_of(stem): entry for value in values for stem, entry in value.items()}
