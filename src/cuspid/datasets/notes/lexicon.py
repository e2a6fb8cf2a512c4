"""What each word or phrase of a note means. The words are in `data/`, and in the vocabulary."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from cuspid.dental.conditions import conditions

ATOM = re.compile(r"[^\W\d_一-鿿]+(?:'[a-z]+)?|(?<![a-z])-(?=ve\b)|(?<=\()-(?=\))|(?<=/)-|[^\s_-]")
"""A word, a Chinese character or a sign. A hyphen that only joins words is none."""

_SAME = str.maketrans("’‘‐–—−～。【】[]𬌗殆", "''----~;()()合合")
_SPECIAL_KINDS = {"material": "fillings", "filled": "fillings"}
_SPECIAL_KINDS |= {"crown": "prosthetic_crown", "the_crown": "prosthetic_crown"}
_BITE = re.compile(r"(?<=[覆开反锁错对])颌(?!骨)")
_BRITISH = {"colour": "color", "tumour": "tumor", "bour": "bor", "centre": "center", "oed": "ed"}
_BRITISH |= {"isation": "ization", "lised": "lized", "haem": "hem", "aemi": "emi"}
_BRITISH |= {"centerd": "centered"}


@dataclass(frozen=True)
class ContextRule:
    near: frozenset[str]
    means: "Sense"


@dataclass(frozen=True)
class Sense:
    kind: str
    """`condition`, or the name of its list in `words.yaml` or `shorthand.yaml`."""
    task: str | None = None
    contexts: tuple[ContextRule, ...] = ()
    """What it means instead, beside certain parts of the mouth."""
    alone: str | None = None
    """The condition that it names if its statement names no other."""
    needs_teeth: bool = False
    """Whether `alone` holds only where it is said of teeth."""


@dataclass
class Lexicon:
    senses: dict[str, Sense] = field(default_factory=dict)
    """By `key_of` the phrase."""
    beginnings: set[str] = field(default_factory=set)
    """Every key's beginnings, so that a search can stop early."""
    spellings: list[str] = field(default_factory=list)
    """Of conditions, to suggest for a misspelt word."""


@cache
def packaged(name: str) -> Any:
    text = (files("cuspid.datasets.notes") / "data" / name).read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def kinds_of(section: str) -> frozenset[str]:
    """The kinds in a section of `words.yaml`."""
    return frozenset(packaged("words.yaml")[section])


@cache
def conditions_that_are(group: str) -> frozenset[str]:
    """One of the lists of conditions that end `shorthand.yaml`."""
    return frozenset(packaged("shorthand.yaml")[group])


def folded(text: str) -> str:
    """Lower case, without full-width forms. Each character keeps its place."""
    return _BITE.sub("合", "".join(map(_folded_character, text)).translate(_SAME))


def _folded_character(character: str) -> str:
    forms = (unicodedata.normalize("NFKC", character).lower(), character.lower(), character)
    return next(form for form in forms if len(form) == 1)


def american(word: str) -> str:
    for british, spelling in _BRITISH.items():
        word = word.replace(british, spelling)
    return word


def key_of(phrase: str) -> str:
    return "".join(map(american, ATOM.findall(folded(phrase))))


def _listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",")]


def _sense(name: str) -> Sense:
    return Sense("condition", name) if name in conditions() else Sense(name)


def _entries() -> Iterator[tuple[str, Sense]]:
    """Later entries replace earlier ones."""
    words, shorthand = packaged("words.yaml"), packaged("shorthand.yaml")
    for section in ("modifiers", "regions", "parts", "findings", "cues", "links"):
        for kind, phrases in words[section].items():
            yield from ((phrase, Sense(kind)) for phrase in _listed(phrases))
    for task, phrases in shorthand["conditions"].items():
        if task in conditions():
            yield from ((phrase, _sense(task)) for phrase in _listed(phrases))
    for task, known in reversed(conditions().items()):
        if known.kind in ("yes_no", "normality"):
            sense = Sense("healthy") if task == "normality" else _sense(task)
            yield from ((phrase, sense) for phrase in (known.en, known.zh, *known.synonyms))
    for kind, task in _SPECIAL_KINDS.items():
        yield from ((phrase, Sense(kind, task)) for phrase in _listed(shorthand[kind]))
    yield from ((phrase, _sense(name)) for phrase, name in shorthand["overrides"].items())
    for rule in shorthand["alone"]:
        sense = Sense(rule["otherwise"], alone=rule["means"], needs_teeth="needs_teeth" in rule)
        yield from ((phrase, sense) for phrase in _listed(rule["words"]))
    contexts: dict[str, tuple[ContextRule, ...]] = {}
    for rule in shorthand["in_context"]:
        usual, own = _sense(rule["otherwise"]), _sense(rule["means"])
        for phrase in _listed(rule["words"]):
            contexts[phrase] = (
                *contexts.get(phrase, ()),
                ContextRule(frozenset(rule["near"]), own),
            )
            yield phrase, Sense(usual.kind, usual.task, contexts[phrase])


def _plurals(key: str) -> Iterator[str]:
    if "tooth" in key:
        yield key.replace("tooth", "teeth")
    if key.isascii() and len(key) > 2:
        yield from (key + "s", key + "es", key.removesuffix("y") + "ies")


@cache
def lexicon() -> Lexicon:
    known = Lexicon()
    for phrase, sense in _entries():
        known.senses[key_of(phrase)] = sense
        if sense.task:
            known.spellings.append(phrase)
    for key, sense in list(known.senses.items()):
        for plural in _plurals(key):
            known.senses.setdefault(plural, sense)
    known.beginnings = {key[:length] for key in known.senses for length in range(1, len(key) + 1)}
    return known
