"""The wording of benchmark questions and of judges' rubrics."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from cuspid.errors import CuspidError
from cuspid.files import read_yaml

_NEEDED = ("question", "options", "reference", "reply")


@cache
def packaged(name: str) -> Any:
    """The content of one of the YAML files in `evaluation/data`."""
    return yaml.safe_load((files("cuspid.evaluation") / "data" / name).read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Prompts:
    own: dict[str, str]
    """The user's templates, which replace ours."""

    @classmethod
    def load(cls, path: Path | None) -> "Prompts":
        shipped, own = packaged("prompts.yaml"), read_yaml(path) if path else {}
        for key, template in own.items():
            if key not in shipped or not isinstance(template, str):
                raise CuspidError(
                    f"{path}: '{key}' should be one of {', '.join(shipped)}, with a text."
                )
            for name in (f"{{{name}}}" for name in _NEEDED):
                if name in shipped[key] and name not in template:
                    raise CuspidError(f"{path}: '{key}' should contain {name}.")
        return cls(own)

    def template(self, key: str) -> str:
        return self.own.get(key) or str(packaged("prompts.yaml")[key])

    def fill(self, key: str, **values: str) -> str:
        """One pass over known names, so that other braces and the values stay as they are."""
        return re.sub(r"\{(\w+)\}", lambda m: values.get(m[1], m[0]), self.template(key)).strip()
