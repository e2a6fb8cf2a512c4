"""Faults of a benchmark itself, which cap or skew every model's score."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from pydantic import BaseModel

from cuspid.datasets.questions import Benchmark, Question
from cuspid.stats.significance import evenness_p

SKEW_LEVEL = 0.01
CITES_UNSEEN_TEXT = re.compile(
    r"\b(?:the|this|provided|given) (?:description|annotation)s?\b", re.IGNORECASE
)


class Check(BaseModel):
    kind: str
    message: str
    ids: list[str] = []

    def __str__(self) -> str:
        listed = ", ".join(self.ids[:4])
        if len(self.ids) > 4:
            listed += ", ..."
        return f"{self.message} ({len(self.ids)}): {listed}" if self.ids else self.message


def _texts(question: Question) -> list[str]:
    return [text.strip().casefold() for text in question.options.values()]


_FAULTS: dict[str, tuple[str, Callable[[Question], object]]] = {
    "blank_answer": (
        "The right option is blank or is not offered",
        lambda q: q.options and not q.options.get(str(q.truth), "").strip(),
    ),
    "blank_option": ("An option is blank", lambda q: "" in _texts(q)),
    "repeated_option": (
        "Two options are the same",
        lambda q: len(texts := list(filter(None, _texts(q)))) > len(set(texts)),
    ),
    "few_options": (
        "A choice question has fewer than four options",
        lambda q: q.groups.get("type") == ("choice",) and len(q.options) < 4,
    ),
    "cites_description": (
        "The question cites a description that the model never sees",
        lambda q: q.options and CITES_UNSEEN_TEXT.search(q.text),
    ),
    "empty_area": ("The area is empty", lambda q: q.area is not None and not q.area.strip()),
}


def check_benchmark(benchmark: Benchmark, *, images: bool) -> list[Check]:
    questions, checks = benchmark.questions, []
    if images:
        lost = {s for s in {q.images for q in questions} if s is not None and not s.exists()}
        if ids := [q.id for q in questions if q.images in lost]:
            checks.append(Check(kind="missing_image", message="The image is missing", ids=ids))
    for kind, (message, applies) in _FAULTS.items():
        if ids := [question.id for question in questions if applies(question)]:
            checks.append(Check(kind=kind, message=message, ids=ids))
    return checks + list(_skews(questions))


def _skews(questions: list[Question]) -> Iterator[Check]:
    by_options = defaultdict(list)
    for question in questions:
        if len(question.options) > 1 and str(question.truth) in question.options:
            by_options[tuple(sorted(question.options))].append(question.truth)
    for letters, keys in by_options.items():
        counts, expected = Counter(keys), [len(keys) / len(letters)] * len(letters)
        if evenness_p([counts[letter] for letter in letters], expected) < SKEW_LEVEL:
            spread = ", ".join(f"{letter} {counts[letter]}" for letter in letters)
            message = f"The keys of the {len(letters)}-option questions are skewed: {spread}"
            yield Check(kind="skewed_keys", message=message)
