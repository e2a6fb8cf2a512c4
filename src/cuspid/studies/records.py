"""What a study stores."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import Field

from cuspid.dental.conditions import Language
from cuspid.studies.design import Arm, BilingualText, StudyModel

NONE = "none"
"""The answer that picks no option of a list."""
SEPARATOR = "|"


class ModelResponse(StudyModel):
    """One model's stored response to an item."""

    answer: str | None = None
    """In the form of `Item.truth`. None where the text states no answer, which counts as wrong."""
    text: str = ""
    """As readers may see it: without tags or the model's name."""


class StudyItem(StudyModel):
    id: str
    case: str
    """The patient or image. Intervals treat a case's items as related."""
    task: str
    question: BilingualText
    options: dict[str, BilingualText] = Field(default_factory=dict)
    """By key. An item without any is open, and its responses can only be rated."""
    multiple: bool = False
    truth: str
    """An option's key; for a list, the keys joined in their order, or `NONE`."""
    images: list[str] = Field(default_factory=list)
    """File names in the study's own folder."""
    replies: dict[str, ModelResponse] = Field(default_factory=dict)

    def answer_of(self, keys: list[str]) -> str | None:
        """The stored form of a choice; None if the item does not allow it."""
        if not set(keys) <= self.options.keys() or not (self.multiple or len(keys) == 1):
            return None
        return SEPARATOR.join(key for key in self.options if key in keys) or NONE

    def keys_of(self, answer: str) -> list[str]:
        return [key for key in answer.split(SEPARATOR) if key in self.options]

    def hit_rate(self, answer: str | None) -> float:
        """DentVLM's part credit for a list: the share found, or 0 if any pick is false."""
        said, true = set(self.keys_of(answer or "")), set(self.keys_of(self.truth))
        if answer is None or not said <= true:
            return 0.0
        return len(said) / len(true) if true else 1.0


@dataclass(frozen=True)
class StudyReader:
    name: str
    level: str
    language: Language = "en"


class Slot(NamedTuple):
    """One showing of an item. Readers and items go by their places in the study's lists."""

    reader: int
    arm: Arm
    item: int
    repeat: bool


@dataclass(frozen=True, slots=True)
class ReaderResponse:
    """What a reader gave at one showing."""

    answer: str | None = None
    """None in the rating arm."""
    first_answer: str | None = None
    """The one given before the help was shown, where the design asks for it."""
    confidence: int | None = None
    complexity: int | None = None
    seconds: float | None = None
    ratings: dict[str, dict[str, int]] = field(default_factory=dict)
    """By model and dimension."""
    comments: dict[str, str] = field(default_factory=dict)
    """By model."""
    source: str = field(default="web", compare=False)
    """`web`, `imported` or `simulated`."""
