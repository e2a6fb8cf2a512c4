"""The short file that describes a study. docs/study.md lists its keys."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    ValidationError,
    field_validator,
    model_validator,
)

from cuspid.dental.conditions import Language, plain
from cuspid.dental.geometry import Box
from cuspid.errors import CuspidError, first_fault
from cuspid.files import read_yaml

Arm = Literal["alone", "answer", "rationale", "rating"]
ARMS: dict[Arm, str] = {
    "alone": "Dentist alone",
    "answer": "With the answer",
    "rationale": "With answer and rationale",
    "rating": "Rating responses",
}
"""In the order of how much they show."""

SCALE = range(1, 6)
"""Of confidence and of complexity."""
MAX_READERS = 1000
ALL_LEVELS = "all"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _listed(value: Any) -> Any:
    """A list, with or without its brackets. A number is not a list of one name."""
    if isinstance(value, str) and not value.strip().isdigit():
        return [part.strip() for part in re.split("[,，、]", value) if part.strip()]
    return value


Name = Annotated[str, Field(min_length=1, max_length=200)]
Names = Annotated[list[Name], BeforeValidator(_as_list), Field(max_length=MAX_READERS)]
Level = (
    Annotated[int, Field(ge=1, le=MAX_READERS)]
    | Annotated[list[Name], BeforeValidator(_listed), Field(min_length=1, max_length=MAX_READERS)]
)
"""How many readers, or their names."""
FileName = Annotated[str, AfterValidator(os.path.expanduser)]


class StudyModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
    )


class BilingualText(StudyModel):
    """A text for readers. One string stands for both languages."""

    en: str
    zh: str

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return dict.fromkeys(("en", "zh"), next(iter(value.values()), "")) | value
        return {"en": value, "zh": value} if isinstance(value, str) else value

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(en=text, zh=text)


_KNOWN_DIMENSIONS = {
    "accuracy": ("准确性", "Is the answer right?", "结论是否正确？"),
    "reasoning": ("推理", "Does the reasoning support the answer?", "推理能否支持结论？"),
    "completeness": ("完整性", "Does it cover all that matters?", "是否涵盖了全部要点？"),
    "faithfulness": ("忠实性", "Does it keep to what the image shows?", "是否忠于影像所见？"),
    "usefulness": ("实用性", "Would it help you in the clinic?", "对临床工作是否有帮助？"),
}
_COLUMNS = {"reader", "level", "arm", "item", "repeat", "step", "model", "dimension", "comment"}
_COLUMNS |= {"answer", "confidence", "complexity", "seconds", "source", "simulated"}


class Dimension(StudyModel):
    """One thing that responses are rated on."""

    name: Name
    label: BilingualText
    question: BilingualText = BilingualText.of("")
    scale: tuple[int, int] = (1, 5)
    """The worst mark and the best."""

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, value: Any) -> Any:
        fields = {"name": value} if isinstance(value, str) else value
        if not (isinstance(fields, dict) and isinstance(name := fields.get("name"), str)):
            return fields
        usual: dict[str, Any] = {"label": name[:1].upper() + name[1:]}
        if known := _KNOWN_DIMENSIONS.get(name.lower()):
            usual["label"] = {"en": usual["label"], "zh": known[0]}
            usual["question"] = {"en": known[1], "zh": known[2]}
        return usual | fields

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if plain(name) in _COLUMNS:
            raise ValueError(f"tables of answers have a column '{name}' already; choose another")
        return name

    @field_validator("scale", mode="wrap")
    @classmethod
    def _check_scale(cls, value: Any, read: Callable[[Any], tuple[int, int]]) -> tuple[int, int]:
        with suppress(ValidationError):
            worst, best = read(value)
            if 1 <= best - worst <= 10:
                return worst, best
        raise ValueError("give the worst mark and the best, at most 10 apart, such as [1, 5]")

    @property
    def marks(self) -> range:
        return range(self.scale[0], self.scale[1] + 1)


class Design(StudyModel):
    title: Name = "Reader study"
    """For the organiser and the report. Readers never see it."""
    items: FileName
    suite: str | None = None
    only: dict[str, Names] = {}
    sample: int | None = Field(None, ge=1)
    models: dict[Name, FileName] = Field({}, max_length=8)
    """From a name to its stored answers. The first one gives the help."""
    drop_incomplete: bool = False
    """Whether to leave out items that lack an image file or a stored answer."""
    readers: dict[Name, Level] | Annotated[FileName, Strict()]
    """By level, or else as a table."""
    arms: list[Arm] = Field(list(ARMS), min_length=1)
    counterbalance: bool = False
    answer_first: bool = False
    dimensions: list[Dimension] = Field(
        [Dimension.model_validate(name) for name in _KNOWN_DIMENSIONS], min_length=1, max_length=20
    )
    repeat: float = Field(0.15, ge=0, le=1)
    shared: float = Field(0.1, ge=0, le=1)
    seed: int = Field(0, ge=0, le=2**31)
    language: Language = "en"
    instructions: BilingualText = BilingualText.of("")
    idle_seconds: int = Field(120, ge=1, le=3600)
    masks: list[Box] = []
    hide: Names = []

    @field_validator("arms", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return [arm.lower() if isinstance(arm, str) else arm for arm in _as_list(_listed(value))]

    @field_validator("dimensions", mode="before")
    @classmethod
    def _without_brackets(cls, value: Any) -> Any:
        return _listed(value)

    @field_validator("repeat", "shared", mode="before")
    @classmethod
    def _percent(cls, value: Any) -> Any:
        return float(value[:-1]) / 100 if isinstance(value, str) and value[-1:] == "%" else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_distinct("arms", self.arms)
        check_distinct("models", self.models)
        check_distinct("dimensions", (dimension.name for dimension in self.dimensions))
        if "rating" in self.arms[:-1]:
            raise ValueError("arms: rating shows the models' responses, so it comes last")
        if self.arms != ["alone"] and not self.models:
            raise ValueError("models: every arm but 'alone' needs a model's stored answers")
        return self

    @property
    def assistant(self) -> str | None:
        return next(iter(self.models), None)

    @property
    def rated_dimensions(self) -> list[Dimension]:
        return self.dimensions if "rating" in self.arms else []

    @property
    def diagnostic_arms(self) -> list[Arm]:
        return [arm for arm in self.arms if arm != "rating"]


def check_distinct(what: str, names: Iterable[str]) -> None:
    """Tables are matched without case or punctuation, so names must differ in more than that."""
    counts = Counter(map(plain, listed := list(names)))
    if twice := next((name for name in listed if counts[plain(name)] > 1), None):
        raise ValueError(f"{what}: '{twice}' is there twice")


def load_design(path: Path) -> Design:
    try:
        return Design.model_validate(read_yaml(path))
    except ValidationError as error:
        if error.errors()[0]["loc"][:1] == ("readers",):
            raise CuspidError(
                f"{path}: readers: give each level a number from 1 to {MAX_READERS} or a list of "
                "names, such as 'junior: 13'; or give the path of a table."
            ) from None
        raise CuspidError(f"{path}: {first_fault(error)}.") from None
