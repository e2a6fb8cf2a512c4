"""The teeth and regions where a reply places a finding. Sides are the patient's."""

import re
from collections.abc import Iterator

from cuspid.dental.teeth import (
    LOWER,
    PERMANENT,
    PRIMARY,
    REGIONS,
    UPPER,
    Notation,
    Region,
    from_notation,
    regions_of,
)
from cuspid.vlm.parsing.clauses import clauses_of
from cuspid.vlm.parsing.mentions import mentions_in, prepared
from cuspid.vlm.parsing.shapes import without_shapes

_ROWS = (UPPER, LOWER, PRIMARY[:10], PRIMARY[10:])
_UNIT = (
    r" ?-?(?:%|°|x\b|×|mm|cm|px|pixel|deg|years?|yrs?|y/?o|months?|weeks?|days?|hours?|percent|teeth"
    r"|landmarks|(?:visible|permanent|erupted|natural) teeth|岁|颗|个|度|毫米|年|天|周)"
)
_TOOTH = r"(?<![\da-z.])(?<!age )(?<!aged )(?<!image )(?<!figure )#?(\d\d?|[ul][rl][1-8a-e])(?:mod|mo|do)?(?![\da-z]|\.\d)"
_TEETH = re.compile(rf"{_TOOTH}(?: ?(?:-|~|to|through|至|到) ?{_TOOTH})?({_UNIT})?")
_OTHER_SYSTEM = re.compile(r"\(?universal[a-z :]{0,20}#?\d\d?\)?|#?\d\d? \(universal\)")

_WORDS = {
    "arch": {
        "upper": r"\bupper|\bmaxill\w{1,3}|上(?=颌|牙|排|前|后|[中侧]切|尖牙|[、和及与]?下[颌牙前后])|(?<=[左右侧])上",
        "lower": r"\blower|\bmandib\w{2,4}|下(?=颌|牙|排|前|后|[中侧]切|尖牙)|(?<=[左右侧])下",
        "upper lower": r"\bboth (?:arches|jaws)|双颌",
    },
    "side": {
        "right": r"\bright\b|右",
        "left": r"\bleft\b(?! untreated)|左",
        "right left": r"\bbilateral|\bboth sides|双侧|两侧",
    },
    "zone": {
        "anterior": r"\banterior|\bfront\b|\bincisor|\bcanine|\bcuspid|前牙|切牙|门牙|(?<!双)尖牙",
        "posterior": r"\bposterior|\bback\b|\b(?:pre)?molar|\bbicuspid|\bwisdom|后牙|磨牙|双尖牙|智齿",
    },
}
_MEANINGS = [(kind, value) for kind, words in _WORDS.items() for value in words]
_WORD = re.compile("|".join(f"({words[value]})" for words in _WORDS.values() for value in words))
_JOINED = re.compile(r"s?[颌侧]? ?(?:and|or|/|&|、|和|及|与)? ?(?:the )?")
_SEPARATOR = re.compile(r"[,、和及与]|\band\b|\bas well as\b")
_SIDE_OF_IMAGE = re.compile(
    r"(?:(?:upper|lower)[ -])?(?:left|right)(?:[ -]hand)?(?: (?:side|part|corner|half))? of the "
    r"(?:image|picture|photo|radiograph)|(?:image|viewer)(?:'s)? (?:left|right)|(?:图像|图片|画面)的?[左右]"
)
_NOT_A_PLACE = re.compile(
    r"\b\d{4}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/]\d\d?[-/]\d{4}|\bright (?=next|above|below|at|under|beside)"
    r"|\b(?:confidence|probability|score|age)\w{0,4}(?: of| is| ?[:=])? ?\d{1,3}|(?:置信度|概率):? ?\d{1,3}"
)
_NEIGHBOUR = re.compile(
    r"\b(?:adjacent to|next to|opposite|opposing|against|close to|near) (?:tooth )?#?\d\d"
)
_CHINESE_TOOTH = re.compile(r"([左右])侧?([上下])颌?([1-8])(?![\d颗个])")
_QUADRANTS = {"1": "upper right", "2": "upper left", "3": "lower left", "4": "lower right"}
_TYPES = (
    "central incisor|中切牙", "lateral incisor|侧切牙", "canine|尖牙",
    "(?:first|1st) premolar|第一前磨牙", "(?:second|2nd) premolar|第二前磨牙",
    "(?:first|1st) molar|第一磨牙", "(?:second|2nd) molar|第二磨牙",
    "(?:third|3rd) molar|wisdom tooth|第三磨牙|智齿",
)  # fmt: skip
_QUARTER = r"(upper|lower|maxillary|mandibular|left|right|[上下]颌?|[左右]侧?)[ -]?"
_NAMED_TOOTH = re.compile(rf"{_QUARTER}{_QUARTER}(?:{'|'.join(f'({t})' for t in _TYPES)})")


def _affirmed(reply: str, task: str | None) -> list[str]:
    """The sentences, without what they deny, call healthy or say of other conditions."""
    text = _NOT_A_PLACE.sub(" ", prepared(without_shapes(reply).replace("\t", ";")))
    text = _NEIGHBOUR.sub("", _SIDE_OF_IMAGE.sub(" ", text))
    text = re.sub(
        r"(?<=\d)\n- ?(?=#?\d)|(?<=:)\n- ?(?=#?\d)", " and ", text
    )  # a list keeps its heading
    sentences: list[list[str]] = []
    elsewhere = False
    for clause in clauses_of(text):
        if not clause.joint or not sentences:
            sentences.append([])
            elsewhere = False
        if task and (named := {mention.task for mention in mentions_in(clause.text)}):
            elsewhere = task not in named
        places = clause.denied_from is None and not (clause.healthy or elsewhere)
        kept = clause.text[: clause.aside_from].strip()
        sentences[-1].append(f" {clause.joint} {kept}" if places else ",")
    return ["".join(parts) for parts in sentences]


def teeth_in(reply: str, task: str | None = None, notation: Notation = "fdi") -> list[str]:
    """FDI numbers of the teeth named, by number, range or full name.

    Numbers are read in `notation`, unless the reply declares Universal numbers and no other.
    """
    lowered = reply.lower()
    if "universal" in lowered:
        if "fdi" in lowered:
            reply = _OTHER_SYSTEM.sub(" ", lowered)
        else:
            notation = "universal"
    reply = re.sub(r"(?i)(?<=tooth )([1-8])\.([1-8])\b", r"\1\2", reply).replace(
        " permanent molar", " molar"
    )
    found = {fdi for text in _affirmed(reply, task) for fdi in _teeth(text, notation)}
    return sorted(found.intersection(PERMANENT + PRIMARY))


def _teeth(text: str, notation: Notation) -> Iterator[str]:
    for side, jaw, position in _CHINESE_TOOTH.findall(text):
        yield f"{('右上', '左上', '左下', '右下').index(side + jaw) + 1}{position}"
    # A full name in brackets says which tooth a number means, whatever its notation.
    text = re.sub(rf"#?\d\d? (?=\((?:the )?{_NAMED_TOOTH.pattern}\))", "", text)
    for match in _TEETH.finditer(text):
        cued = re.search(
            r"(?:tooth|teeth|#|牙|\d ?(?:,|and)) ?#?$",
            text[max(match.start(1) - 8, 0) : match.start(1)],
        )
        if match[3] or (len(match[1]) == 1 and not cued):
            continue
        ends = [
            from_notation(end, notation if end.isdigit() else "palmer")
            for end in match.groups()[:2]
            if end
        ]
        row = next((row for row in _ROWS if all(end in row for end in ends)), None)
        if row is None:
            yield from filter(None, ends)
        else:
            places = [row.index(str(end)) for end in ends]
            yield from row[min(places) : max(places) + 1]
    for match in _NAMED_TOOTH.finditer(text):
        words = match[1] + match[2]
        upper, lower = re.search("upper|maxil|上", words), re.search("lower|mandib|下", words)
        right, left = re.search("right|右", words), re.search("left|左", words)
        if (upper or lower) and (right or left):
            quadrant = (1 if right else 2) if upper else (4 if right else 3)
            position = (match.lastindex or 3) - 2
            if re.search(
                r"(?:primary|deciduous) $", text[max(match.start() - 10, 0) : match.start()]
            ):
                quadrant, position = quadrant + 4, position - 2 if position > 5 else position
            yield f"{quadrant}{position}"


def regions_in(reply: str, task: str | None = None) -> list[Region]:
    """DentVLM's regions, from phrases in any wording and from the teeth named."""
    found: set[str] = set(regions_of(teeth_in(reply, task)))
    for sentence in _affirmed(reply, task):
        phrases = _phrases(re.sub(r"\bquadrant ([1-4])\b", lambda m: _QUADRANTS[m[1]], sentence))
        for n, phrase in enumerate(phrases):
            found.update(_cells(phrase, [*phrases[n + 1 : n + 2], *phrases[max(n - 1, 0) : n]]))
    return [region for region in REGIONS if region in found]


Phrase = dict[str, set[str]]


def _phrases(sentence: str) -> list[Phrase]:
    """Group the words for arch, side and zone into one phrase per place."""
    phrases: list[Phrase] = []
    last_kind, end = None, 0
    for word in _WORD.finditer(sentence):
        kind, value = _MEANINGS[(word.lastindex or 1) - 1]
        gap, phrase = sentence[end : word.start()], phrases[-1] if phrases else {}
        same_list = kind == last_kind and _JOINED.fullmatch(gap.replace("  ", " "))
        whole = "arch" in phrase and ("side" in phrase or phrase.get("zone") == {"anterior"})
        repeated = kind in phrase and set(value.split()) != phrase[kind]
        if not phrases or (not same_list and (repeated or (whole and _SEPARATOR.search(gap)))):
            phrases.append({})
        phrases[-1].setdefault(kind, set()).update(value.split())
        last_kind, end = kind, word.end()
    return phrases


def _cells(phrase: Phrase, neighbours: list[Phrase]) -> Iterator[str]:
    """In "upper left and lower right molars", the first phrase borrows its zone."""

    def own_or_borrowed(kind: str) -> set[str]:
        return next((p[kind] for p in (phrase, *neighbours) if kind in p), set())

    if phrase.keys() == {"arch"}:
        return
    sides = phrase.get("side", set())
    for arch in own_or_borrowed("arch"):
        # A quadrant with no zone means its back teeth: the front ones have a region of their own.
        for zone in own_or_borrowed("zone") or {"posterior"}:
            if zone == "anterior":
                yield f"{arch}_anterior"
            else:
                yield from (f"{arch}_{side}_posterior" for side in sides)
