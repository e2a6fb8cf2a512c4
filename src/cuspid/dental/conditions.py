"""The vocabulary of conditions and tasks."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict

from cuspid.dental.views import PHOTO_VIEWS, View

Language = Literal["en", "zh"]


class Condition(BaseModel):
    """Something that an image can be examined for. By default the answer is yes or no."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    en: str
    zh: str
    views: tuple[View, ...]
    """Where it is worth looking. Empty for what only the built-in reader reports."""
    dentvlm: str | None = None
    """DentVLM's name for the task."""
    family: Literal["dis", "mal"] = "dis"
    """DentVLM's two families: disease, which has a location, and malocclusion."""
    synonyms: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Words that mean it as a dataset's class name, but are too loose for running text."""
    classes: tuple[str, ...] = ()
    """If given, the answer is one of these."""
    members: tuple[str, ...] = ()
    """If given, the answer is a list of these conditions."""
    per_side: bool = False

    def name(self, lang: Language) -> str:
        return self.zh if lang == "zh" else self.en

    def suits(self, view: View) -> bool:
        """A photo of no standard view suits every task of any photo."""
        if view == "photo":
            return any(own in PHOTO_VIEWS for own in self.views)
        return view in self.views


def packaged(name: str) -> Any:
    """The content of one of the YAML files in `dental/data`."""
    text = (files("cuspid.dental") / "data" / name).read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def conditions() -> dict[str, Condition]:
    return {task: Condition(**fields) for task, fields in packaged("conditions.yaml").items()}


def tasks_for(view: View) -> list[str]:
    return [task for task, condition in conditions().items() if condition.suits(view)]


def plain(name: str) -> str:
    """A name without case, spaces or punctuation, for comparing spellings."""
    return re.sub(r"[\W_]+", "", name.casefold())


def condition_named(name: str) -> str | None:
    """The condition that a class name stands for, if the whole name is a known one."""
    wanted = plain(name).replace("teeth", "tooth").removesuffix("s")
    for task, known in conditions().items():
        spellings = (task, known.en, known.zh, *known.synonyms, *known.labels)
        if any(plain(s).replace("teeth", "tooth").removesuffix("s") == wanted for s in spellings):
            return task
    return None
