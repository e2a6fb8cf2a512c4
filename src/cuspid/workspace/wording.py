"""The words of a report, as the web app needs them."""

from functools import cache
from importlib.resources import files

import yaml

from cuspid.dental.conditions import Language
from cuspid.dental.phrases import Phrases


@cache
def _own() -> dict[str, dict[Language, str]]:
    text = (files("cuspid.workspace") / "data" / "phrases.yaml").read_text(encoding="utf-8")
    own: dict[str, dict[Language, str]] = yaml.safe_load(text)
    return own


class WorkspacePhrases(Phrases):
    """Adds the workspace's phrases, which also replace those that name a command's option."""

    def __call__(self, key: str, /, **values: object) -> str:
        own = _own().get(key)
        return own[self.lang].format(**values) if own else super().__call__(key, **values)
