"""Cutting a note into teeth, known words and unknown ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cuspid.datasets.notes.lexicon import ATOM, Sense, american, folded, lexicon
from cuspid.datasets.notes.teeth import numbers_in
from cuspid.dental.teeth import Notation

_NUMERALS = {"I": "i 1 ⅰ 一", "II": "ii 2 ⅱ 二", "III": "iii 3 ⅲ 三"}
_NUMERAL = r"(?P<numeral>i{1,3}(?![a-z])|[123](?!\d)|[ⅰ-ⅲ一二三])"
_DIVISION = r"(?:,? ?(?:div(?:ision)?\.? ?|/)(?:[12](?!\d)|i{1,2}\b)| ?[12一二]分类| subdivision)?"
_CLASSES = (
    re.compile(
        r"(?<![a-z])(?:(?P<of>angle'?s?|skeletal|molar|canine)(?: relation(?:ship)?)?:? )?"
        rf"(?:class|cl\.?) ?{_NUMERAL}{_DIVISION}(?: (?P<after>skeletal|canine))?"
    ),
    re.compile(
        r"(?P<of>安氏|骨性|磨牙|尖牙)(?:关系)?为?第? ?"
        rf"{_NUMERAL} ?类{_DIVISION}(?P<after>)"
    ),
)
_CLASS_TASKS = {"skeletal": "skeletal_classification", "canine": "canine_relationship"}
_CLASS_TASKS |= {"骨性": "skeletal_classification", "尖牙": "canine_relationship"}
_FIRST_POINT = re.compile(r"\s*\(?1(?:[.)] |[)、]|\.(?=[1-8][1-8]|[^\d\s]))")
_POINT = re.compile(r"(?<![\da-z#.])\(?[1-9](?:[.)] |[)、]|\.(?=[1-8][1-8]|[^\d\s]))")
_MARKS = {",": "comma", ";": "stop", ".": "stop", "!": "stop", "•": "stop", "|": "stop"}
_MAX_ATOMS = 12


@dataclass(frozen=True)
class NoteToken:
    sense: Sense
    start: int
    end: int
    teeth: tuple[str, ...] = ()
    """For the kind `teeth`; empty if the number is no tooth."""
    answer: str | None = None
    """The class, for a condition that has one."""

    @property
    def kind(self) -> str:
        return self.sense.kind

    @property
    def task(self) -> str | None:
        return self.sense.task


def tokens_in(text: str, notation: Notation) -> list[NoteToken]:
    lower = folded(text)
    fixed = [*_classes(lower), *_points(lower)]
    fixed += (NoteToken(Sense("stop"), *match.span()) for match in re.finditer(r"[\r\n]+", lower))
    blanked = list(text)
    for token in fixed:
        blanked[token.start : token.end] = ";" * (token.end - token.start)
    for number in numbers_in("".join(blanked), notation):
        kind = "grade" if number.teeth is None else "teeth"
        if lower[number.start : number.end] == "0":  # "caries 0"
            kind = "deny_after"
        fixed.append(NoteToken(Sense(kind), number.start, number.end, number.teeth or ()))
    tokens: list[NoteToken] = []
    end = 0
    for token in sorted(fixed, key=lambda token: token.start):
        tokens += [*_words(lower, end, token.start), token]
        end = token.end
    return tokens + _words(lower, end, len(lower))


def _points(text: str) -> Iterator[NoteToken]:
    """The numbers of a list that starts with "1."."""
    if _FIRST_POINT.match(text):
        expected = 1
        for match in _POINT.finditer(text):
            if str(expected) in match[0]:
                expected += 1
                yield NoteToken(Sense("stop"), *match.span())


def _classes(text: str) -> Iterator[NoteToken]:
    """A bare "class II" is Angle's, unless its statement shows that it is a cavity's."""
    for match in (match for pattern in _CLASSES for match in pattern.finditer(text)):
        answer = next(key for key, forms in _NUMERALS.items() if match["numeral"] in forms.split())
        named = match["of"] or match["after"]
        task = _CLASS_TASKS.get(named or "", "angles_classification")
        sense = Sense("condition", task) if named else Sense("class", task)
        yield NoteToken(sense, *match.span(), answer=answer)


def _words(text: str, start: int, end: int) -> list[NoteToken]:
    """The reading with the fewest unknown words, and then with the fewest phrases.

    Chinese has no spaces to go by, and the longest first phrase may leave nonsense behind it.
    """
    atoms, known = list(ATOM.finditer(text, start, end)), lexicon()
    spellings = [american(atom[0]) for atom in atoms]
    costs = [(0, 0)] * (len(atoms) + 1)
    choices: dict[int, tuple[int, Sense]] = {}
    for first in reversed(range(len(atoms))):
        options, key = [(first + 1, _unlisted(atoms[first]))], ""
        for last in range(first, min(first + _MAX_ATOMS, len(atoms))):
            if (key := key + spellings[last]) not in known.beginnings:
                break
            if key in known.senses and not _breaks_off(text, atoms[last]):
                options.insert(0, (last + 1, known.senses[key]))
        prices = [(costs[n][0] + (own.kind == "unknown"), costs[n][1] + 1) for n, own in options]
        costs[first] = min(prices)
        choices[first] = options[prices.index(costs[first])]
    tokens: list[NoteToken] = []
    first = 0
    while first < len(atoms):
        following, sense = choices[first]
        tokens.append(NoteToken(sense, atoms[first].start(), atoms[following - 1].end()))
        first = following
    return tokens


def _breaks_off(text: str, atom: re.Match[str]) -> bool:
    """Whether a full stop ends the sentence "... no.", and does not stand in "tooth no. 36"."""
    after_no = text.endswith("no.", 0, atom.end())
    return after_no and not text.endswith("tooth no.", 0, atom.end())


def _unlisted(atom: re.Match[str]) -> Sense:
    word, text = atom[0], atom.string
    if word == "?":
        before, after = text[atom.start() - 1 : atom.start()], text[atom.end() : atom.end() + 1]
        return Sense("doubt" if after.isalnum() and not before.strip(" (,;") else "query")
    if word.isascii() and word.endswith("ly") and len(word) > 5:
        return Sense("plain")
    if word[0].isalnum():
        return Sense("unknown")
    return Sense(_MARKS.get(word, "plain"))
