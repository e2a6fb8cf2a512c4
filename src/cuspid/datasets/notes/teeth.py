"""The numbers in a note: teeth in any notation, and the measures and grades that are not teeth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cuspid.datasets.notes.lexicon import folded
from cuspid.dental.teeth import LOWER, PRIMARY, UPPER, Notation, from_notation, to_notation

_ROWS = (UPPER, LOWER, PRIMARY[:10], PRIMARY[10:])
_QUADRANTS = ("ur", "ul", "ll", "lr")

_UNITS = (
    r"(?:mm|cm|%|°|px|deg(?:ree)?s?|y/?o|y\.o\.?|yrs?|years?|months?|weeks?|wks?|days?|hours?"
    r"|percent|teeth(?! ?#?\d)|units?|thirds?|times|sec(?:ond)?s|min(?:ute)?s?|words"
    r"|sentences|lines|points|items|images|photos|findings|patients|mg|ml)(?![a-z])"
    r"|[岁颗个度年月天级期秒字张次条句]|分钟|周(?!围)|(?<!\d\d)处|毫米|厘米|单位"
)
_QUANTITIES = (
    r"confidence|probability|score|auroc|angle|total|count|sna|snb|anb|fma|impa|fmia|wits"
    r"|概率|置信度|角度|年龄"
)
_AMOUNT = r"\d+(?:\.\d+)?"
_GRADE = r"(?:iv|vi?|i{1,3}|[ⅰ-ⅵ]|\d)"
_MEASURE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|(?<![\d/])\d\d?/\d\d?/\d{4}|(?<![\d#])(?:19|20)\d\d(?!\d)"
    rf"|(?<![\d#.]){_AMOUNT}(?: ?(?:[-~x×*]|to) ?{_AMOUNT}){{0,2}}[ -]?(?:{_UNITS})"
    r"|(?<![\d#/])[1-3]/[2-4](?![\d/])|(?<![a-z])(?:[x×]|q)\d(?!\d)|(?<!\d)[1-8]'?s(?![a-z])"
    r"|(?<![a-z])(?:aged?|image|photo|figure|fig\.?|case|option|question|step|top) ?\d+"
    rf"|(?<![a-z])(?:{_QUANTITIES})(?: of| is| was| ?[:=为是约])? ?-?{_AMOUNT}"
    r"|(?<![\d#])\d\d? (?:out )?of (?:the )?\d\d? teeth|(?<![\d#])[012]?\d:[0-5]\d(?!\d)"
    r"|(?<![\d#])(?:\d\.\d{2,}|\d{2,}\.\d|[09]\.\d+|\d\.[09])(?!\d)"
    rf"|(?<![a-z])(?:grade|stage|degree|type|icdas|score|code|quadrant|sextant|miller|ellis)"
    rf"(?: class)? ?(?:{_GRADE}|[a-c])(?![a-z\d])"
    rf"|(?<![a-z])(?:black'?s? )?(?:class|cl\.?) ?(?:iv|vi?|[4-6ⅳ-ⅵ])(?![a-z\d])"
    r"|(?<![a-z])(?:iv|vi?|i{1,3}|[ⅰ-ⅵ]) ?(?:°|度|类洞?|级)|(?<![a-z])(?:i{2,3}|[ⅰ-ⅵ])(?![a-z])"
    r"|(?<![a-z])(?:[cde][1-4]|1st|2nd|3rd)(?![a-z\d])"
)
_SURFACES = r"(?:-?[modblifpv]{1,5}(?![a-z]))"
_UNTIL = r" ?(?:-|~|to|through|thru|至|到) ?(?:tooth )?"
_NUMBER = rf"(?:#\s?|(?<![a-z])t)?(?:\d+(?:\.\d(?!\d))?)(?:#(?!\s?\d))?{_SURFACES}?"
_NUMBERS = re.compile(rf"(?P<first>{_NUMBER})(?:{_UNTIL}(?P<last>{_NUMBER}))?")
_LETTERS = re.compile(
    r"(?P<lead>#\s?|\b(?i:tooth|teeth|on) )?(?<![A-Za-z\d/'(])(?P<first>[A-T])"
    rf"(?:{_UNTIL}#?(?P<last>[A-T]))?(?![A-Za-z\d/'-])"
)
_COUNTED = re.compile(r" (?:[a-z]+ )?(?:teeth|[a-z]+(?<!carie)(?<![siua])s)(?![a-z])(?! ?#?\d)|x ")
_POSITION = r"[1-8a-e]"
_POSITIONS = (
    rf"(?P<positions>(?:[1-8]{{1,8}}|[a-e](?![a-z]))"
    rf"(?: ?(?:[-~,、&+/和及至到]|and|to) ?{_POSITION}(?![\da-z颗个]|\.\d| ?mm))*)(?![\d颗个]| ?mm)"
)
_JAW = r"(?:upper|lower|maxillary|mandibular|top|bottom|[上下]颌?)"
_SIDE = r"(?:left|right|[左右]侧?)"
_QUARTER = rf"(?P<quarter>{_JAW}[ -]?{_SIDE}|{_SIDE}[ -]?{_JAW})"
_PALMER = re.compile(rf"(?<![a-z])(?P<quarter>[ul][rl]) ?{_POSITIONS}{_SURFACES}?")
_IN_WORDS = re.compile(
    rf"{_QUARTER} ?(?!a [a-z])(?![1-8][1-8](?<!12|23|34|45|56|67|78)){_POSITIONS}"
)
_GRID = re.compile(
    r"(?P<right>[1-8a-e]{1,8})(?P<mark>[┘┐⏌⏋])|(?P<sign>[└┌⎿⎾])(?P<left>[1-8a-e]{1,8})"
)
_GRID_QUADRANTS = {"┘": 1, "⏌": 1, "└": 2, "⎿": 2, "┌": 3, "⎾": 3, "┐": 4, "⏋": 4}
_PRIMARY_WORD = r"(?:(?:primary|deciduous|baby|permanent) |[乳恒])?"
_TYPES = (
    "central(?: incisor)?|中切牙",
    "lateral incisor|lateral(?! [vp])|侧切牙",
    "canine|cuspid|尖牙",
    "(?:first|1st) (?:premolar|bicuspid)|第一(?:前磨牙|双尖牙)",
    "(?:second|2nd) (?:premolar|bicuspid)|第二(?:前磨牙|双尖牙)",
    f"(?:first|1st) {_PRIMARY_WORD}molar|第一[乳恒]?磨牙",
    f"(?:second|2nd) {_PRIMARY_WORD}molar|第二[乳恒]?磨牙",
    "(?:third|3rd) molar|wisdom(?: tooth)?|第三磨牙|智齿",
)
_NAMED = re.compile(
    rf"{_PRIMARY_WORD}{_QUARTER} ?{_PRIMARY_WORD}(?:{'|'.join(f'({t})' for t in _TYPES)})(?![a-z])"
)
_DECLARED = re.compile(r"\b(?:fdi|universal)\b")


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    teeth: tuple[str, ...] | None
    """In FDI. None for a measure or a count; empty if it should be a tooth and is none."""
    notation: Notation | None = None
    """None where it is never rewritten: a tooth in words, or a bare "K" or "3.6"."""


def numbers_in(text: str, notation: Notation) -> list[Number]:
    """In order. A note that names one notation, as in "#14 (Universal)", is read in that one."""
    lower = folded(text)
    if len(declared := set(_DECLARED.findall(lower))) == 1:
        notation = "fdi" if "fdi" in declared else "universal"
    found = [*_named(lower), *_by_quadrant(lower)]
    found += (Number(*match.span(), None) for match in _MEASURE.finditer(lower))
    taken = bytearray(len(text))
    numbers = list(_free(found, taken))
    rest = "".join("|" if used else own for own, used in zip(lower, taken, strict=True))
    numbers += _free(list(_numbered(rest, notation)), taken)
    if notation == "universal":
        numbers += _free(list(_lettered(text)), taken)
    return sorted(numbers, key=lambda number: number.start)


def renumbered(text: str, source: Notation, target: Notation) -> str:
    """The text with its teeth in another notation. Ranges become lists."""
    if source == target:
        return text
    parts, end = [], 0
    for number in numbers_in(text, source):
        if number.teeth and number.notation:
            mark = "" if target == "palmer" else "#"
            teeth = ", ".join(mark + to_notation(fdi, target) for fdi in number.teeth)
            surfaces = re.search(r"(?<=\d)-?([A-Za-z]+)$", text[number.start : number.end])
            parts += [text[end : number.start], f"{teeth} {surfaces[1]}" if surfaces else teeth]
            end = number.end
    name = "FDI" if target == "fdi" else target.title()
    return re.sub(_DECLARED.pattern, name, "".join([*parts, text[end:]]), flags=re.IGNORECASE)


def _free(numbers: list[Number], taken: bytearray) -> Iterator[Number]:
    """Those that overlap no earlier one."""
    for number in numbers:
        if not any(taken[number.start : number.end]):
            taken[number.start : number.end] = b"\1" * (number.end - number.start)
            yield number


def _between(first: str, last: str) -> tuple[str, ...]:
    """Along one arch. Teeth of different arches are just those two."""
    for row in _ROWS:
        if first in row and last in row:
            low, high = sorted((row.index(first), row.index(last)))
            return row[low : high + 1]
    return first, last


def _numbered(text: str, notation: Notation) -> Iterator[Number]:
    for match in _NUMBERS.finditer(text):
        written = [re.sub(r"[^\d.]", "", end) for end in match.groups() if end]
        if _is_count(match, notation):
            yield Number(*match.span(), None)
            continue
        if notation == "fdi":
            written = [re.sub(r"^(\d)\.(\d)$", r"\1\2", end) for end in written]
        ends = [fdi for end in written if (fdi := from_notation(end, notation))]
        teeth = _between(ends[0], ends[-1]) if len(ends) == len(written) else ()
        bare = "." in match[0] and not text.endswith(("tooth ", "teeth "), 0, match.start())
        yield Number(*match.span(), teeth, None if bare else notation)


def _is_count(match: re.Match[str], notation: Notation) -> bool:
    """As in "2 cavities". In Universal, a digit after other teeth is one of their list."""
    before = match.string[max(match.start() - 8, 0) : match.start()]
    listed = notation == "universal" and re.search(
        r"(?:\d ?(?:,|and|&)?|tooth|teeth|on) ?$", before
    )
    digit = len(match[0]) == 1 and not listed
    return digit and bool(_COUNTED.match(match.string, match.end()))


def _lettered(text: str) -> Iterator[Number]:
    """Universal's primary teeth. A letter that may be a word or a surface needs a lead: "#A"."""
    previous_end = len(text)
    for match in _LETTERS.finditer(text):
        lead = match["lead"] or ""
        listed = text[previous_end : match.start()].strip() in (",", "and", "&", ", and")
        if lead or match["last"] or listed or match["first"] not in "AIMODBLFP":
            ends = (from_notation(end or match["first"], "universal") for end in match.group(2, 3))
            start = match.start() if "#" in lead else match.start("first")
            notation: Notation | None = "universal" if lead or listed else None
            yield Number(start, match.end(), _between(*map(str, ends)), notation)
            previous_end = match.end()


def _quadrant(words: str) -> int:
    if words in _QUADRANTS:
        return _QUADRANTS.index(words) + 1
    right = bool(re.search("right|右", words))
    if re.search("upper|maxillary|top|上", words):
        return 1 if right else 2
    return 4 if right else 3


def _tooth_at(quadrant: int, position: str) -> str:
    if position.isdigit():
        return f"{quadrant}{position}"
    return f"{quadrant + 4}{'abcde'.index(position) + 1}"


def _by_quadrant(text: str) -> Iterator[Number]:
    """Such as "UR6", "UR4-6", "lower left 7", "右上4、5" and "6┘"."""
    for pattern in (_PALMER, _IN_WORDS):
        for match in pattern.finditer(text):
            quadrant, teeth = _quadrant(match["quarter"]), list[str]()
            positions = match["positions"].replace("and", ",")
            for until, position in re.findall(rf"({_UNTIL})?({_POSITION})", positions):
                tooth = _tooth_at(quadrant, position)
                teeth += _between(teeth[-1], tooth) if until else [tooth]
            notation: Notation | None = "palmer" if pattern is _PALMER else None
            yield Number(*match.span(), tuple(dict.fromkeys(teeth)), notation)
    for match in _GRID.finditer(text):
        quadrant = _GRID_QUADRANTS[match["mark"] or match["sign"]]
        places = match["right"] or match["left"]
        yield Number(*match.span(), tuple(_tooth_at(quadrant, own) for own in places), "palmer")


def _named(text: str) -> Iterator[Number]:
    """Such as "upper left first molar"."""
    for match in _NAMED.finditer(text):
        quadrant, position = _quadrant(match["quarter"]), (match.lastindex or 2) - 1
        if re.search("primary|deciduous|baby|乳", match[0]):
            quadrant, position = quadrant + 4, position - 2 if position > 5 else position
        tooth = from_notation(f"{quadrant}{position}", "fdi")
        yield Number(*match.span(), (tooth,) if tooth else ())
