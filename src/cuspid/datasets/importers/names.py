"""What a source's class names mean in our vocabulary."""

import re
from dataclasses import dataclass, field

from cuspid.dental.conditions import condition_named, conditions, plain
from cuspid.dental.teeth import Notation, from_notation
from cuspid.errors import CuspidError
from cuspid.vlm.parsing.answers import parse_answer


class UndeclaredNotationError(CuspidError):
    """Concerns the whole import, not one row."""


@dataclass(frozen=True)
class Meaning:
    condition: str | None = None
    tooth: str | None = None
    answer: str | None = None


@dataclass
class ClassNames:
    notation: Notation | None = None
    renamed: dict[str, str | None] = field(default_factory=dict)
    """The user's own map, by `plain` name. None keeps a name unmapped."""
    _known: dict[str, Meaning] = field(default_factory=dict)

    def meaning(self, name: str) -> Meaning:
        if name not in self._known:
            self._known[name] = self._interpret(name.strip()[:200])
        return self._known[name]

    def condition(self, name: str) -> str | None:
        """Also for a name such as "decay/cavity", whose parts agree."""
        if plain(name) in self.renamed:
            return self.renamed[plain(name)]
        parts = {condition_named(part) for part in name.split("/")}
        return condition_named(name) or (parts.pop() if len(parts) == 1 else None)

    def _interpret(self, name: str) -> Meaning:
        if condition := self.condition(name):
            graded = conditions()[condition].kind != "yes_no"
            return Meaning(condition, answer=answer_in(name, condition) if graded else None)
        if plain(name) in self.renamed:
            return Meaning()
        if numbered := re.fullmatch(r"(?i)(?:tooth|t)?[ _#-]*(\d\d?)", name):
            return Meaning(tooth=self.tooth(numbered[1]))
        if (self.notation or name.upper().startswith("FDI")) and (tooth := self.tooth(name)):
            return Meaning(tooth=tooth)
        # A task with its class: "molar class II 1/2", "CVM stage 4".
        parts = re.fullmatch(r"(?i)(.+?)[ _-]*((?:class|stage|c?s(?=\d)).*)", name)
        task = parts and (self.condition(parts[1]) or self.condition(f"{parts[1]} class"))
        if parts and task and (answer := answer_in(parts[2], task)):
            return Meaning(task, answer=answer)
        # A condition with a tooth, after an optional class index: "caries 26", "1-caries-26".
        both = re.fullmatch(r"(?:\d+[ _-]+)?(\D+?)[ _#-]+(\d\d?)", name)
        if both and (condition := self.condition(both[1])):
            return Meaning(condition, self.tooth(both[2]))
        return Meaning()

    def tooth(self, text: str) -> str | None:
        """The FDI number of a tooth in the declared notation, or written as "FDI 36"."""
        if text.upper().startswith("FDI"):
            return from_notation(text[3:].strip(), "fdi")
        if self.notation:
            return from_notation(text, self.notation)
        if from_notation(text, "fdi"):
            raise UndeclaredNotationError(
                f"'{text}' looks like a tooth number. FDI and Universal share many numbers, so "
                "declare one with --notation fdi, universal or palmer."
            )
        return None


def answer_in(text: str, task: str) -> str | None:
    """The class, stage or normality that a cell or a name states."""
    kind, text = conditions()[task].kind, text.strip().removesuffix(".0")
    if kind not in ("class", "stage", "normality"):
        return None
    # A fraction is a step within the class, as in "class II 1/2".
    text = re.sub(r"[ _-]*(?:\d/\d|full class)$", "", text).replace("_", " ")
    if kind != "normality" and re.fullmatch(r"(?i)i{1,3}|\d", text):
        text = f"{kind} {text.upper()}"
    value = parse_answer(text, task).value
    return value if isinstance(value, str) else None
