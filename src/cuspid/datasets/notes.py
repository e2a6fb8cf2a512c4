"""Reading a labeller's free-text notes into labels, in English or Chinese."""

import re

from cuspid.datasets.format import Item, Label, Note
from cuspid.datasets.importers.names import ClassNames
from cuspid.dental.conditions import plain
from cuspid.dental.geometry import bounds
from cuspid.dental.photo_classes import photo_classes
from cuspid.dental.related import akin
from cuspid.dental.views import View, view_named_in
from cuspid.vlm.parsing.mentions import mentions_in
from cuspid.vlm.parsing.places import teeth_in

_TOOTH = r"#?[1-8][1-8](?!\d)"
_TOOTH_LIST = re.compile(rf"{_TOOTH}(?:(?:[ ,，、&/~和及与至-]|and|to){{1,8}}{_TOOTH})*")
_BREAK = re.compile(r"[,，;；。\n]|\.(?!\d)|(?<=[一-鿿]) +(?=#?\d\d)|(?<=\d) and (?!#?\d|t[eo]+th)")
# Words that only place or grade a finding.
_FILLER = re.compile(
    r"(?i)\b(?:an?|the|and|or|on|in|at|of|to|is|are|with|also|both|about|tooth|teeth|mm|surfaces?"
    r"|areas?|regions?|sides?|upper|lower|left|right|anterior|posterior|mesial|distal|buccal|labial"
    r"|lingual|palatal|occlusal|incisal|cervical|mild|moderate|severe|slight|generali[sz]ed|visible"
    r"|locali[sz]ed|seen|present|view|clear|plastic|metal|transparent|lip|cheek|used|possibl[ey])\b"
    r"|可见|[轻中重]度|[近远]中|[颊唇舌腭邻左右]|[上下]颌|[前后]牙|颈部|切端|[牙面侧区和及与有约均]|[\W\d]"
)
_INSTRUMENT = re.compile(
    r"(?i)(?:retractor|mirror|glove|finger|cotton roll|probe|rubber dam|saliva|watermark)s?"
    r"|拉钩|口镜|反光板|手套|手指|棉球|探针|橡皮障|唾液|水印"
)
# What was there and has gone, or has been treated, may or may not be visible.
_CHANGED = re.compile(
    r"(?i)\b(?:missing|lost|dislodged) (?:filling|restoration|crown|bracket|veneer)|\bfallen out"
    r"|\b(?:treated|filled|restored|removed|healed)\b|脱落|已[充补治修去拔愈]"
)
# Findings that the vocabulary lacks, which may stand beside one that it has.
_FURTHER = re.compile(
    r"(?i)\b(?:fistula|sinus tract|abscess|mass|nodule|polyp|hypoplas\w+|implant crown)"
    r"|瘘|窦道|脓肿|肿物|息肉|发育不全"
)
_NO_TOOTH = (None,)
_QUERIED = re.compile(r"[?？]")


def view_described(description: str) -> View:
    """A side is left alone: "left" may be said of a finding, or of a mirror's image."""
    view = view_named_in(description)
    if view in ("upper", "lower"):
        occlusal = re.search(r"occlusal|[𬌗合颌]面", description, re.IGNORECASE)
        both = re.search(r"(?i)lower|mandib|下", description) and view == "upper"
        return view if occlusal and not both else "photo"
    return "front" if view == "front" else "photo"


def _statements(text: str) -> list[str]:
    """The parts of a note. Bare teeth join the list that they go on, or that they begin."""
    parts: list[str] = []
    waiting = ""
    for piece in filter(None, map(str.strip, _BREAK.split(text))):
        if _FILLER.sub("", piece):
            parts.append(waiting + piece)
            waiting = ""
        elif parts and not waiting and (parts[-1][-1].isdigit() or not piece[-1].isdigit()):
            parts[-1] += f" and {piece}"
        else:
            waiting += f"{piece} and "
    return [*parts[:-1], f"{''.join(parts[-1:])} {waiting}".strip().removesuffix(" and")]


def labels_in(note: Note, names: ClassNames) -> list[Label]:
    """A label without a condition stands for whatever in the note could not be read."""
    text, notation = _QUERIED.sub(".", note.text), names.notation or "fdi"
    unsure, unread = note.uncertain or text != note.text, False
    said = {(mention.task, mention.polarity) for mention in mentions_in(text)}
    sites: list[tuple[str, str | None, bool]] = []
    if plain(note.text) in names.renamed:
        if own := names.renamed[plain(note.text)]:
            sites = [(own, tooth, unsure) for tooth in teeth_in(text, None, notation) or _NO_TOOTH]
    else:
        for part in _statements(text):
            named = list(dict.fromkeys(mention.task for mention in mentions_in(part)))
            changed, rest = bool(_CHANGED.search(part)), _FILLER.sub("", _INSTRUMENT.sub("", part))
            unread |= changed or bool(_FURTHER.search(part)) or bool(rest and not named)
            shared = len(named) == 1 or len(_TOOTH_LIST.findall(part)) == 1
            for task in named:
                if said & {(task, "present"), (task, "hedged"), (task, "unstated")}:
                    teeth = teeth_in(part, None if shared else task, notation)
                    doubt = unsure or changed or (task, "present") not in said
                    sites += [(task, tooth, doubt) for tooth in teeth or _NO_TOOTH]
    labels = [
        Label(name=note.text, condition=task, tooth=tooth, uncertain=doubt)
        for task, tooth, doubt in dict.fromkeys(sites)
    ]
    unread |= not note.text
    rest_of_note = [Label(name=note.text, uncertain=note.uncertain)] * unread
    return _outlined(labels, note) + rest_of_note


def _outlined(labels: list[Label], note: Note) -> list[Label]:
    """Whose an outline is, is known only if the note has one condition, or one tooth."""
    if not note.outlines or len({label.condition for label in labels}) != 1:
        return labels
    tooth = labels[0].tooth if len(labels) == 1 else None
    places = ({"outline": own, "box": bounds(own), "tooth": tooth} for own in note.outlines)
    return [labels[0].model_copy(update=place) for place in places] + labels * (len(labels) > 1)


def apply_notes(item: Item, names: ClassNames) -> list[str]:
    """Derive an item's labels and what is absent from its notes. Returns the unread notes.

    What neither the notes nor the description mention is absent, if every note was understood.
    """
    item.labels = [label for note in item.notes or [] for label in labels_in(note, names)]
    unread = [label.name for label in item.labels if not label.condition]
    listed = {label.condition for label in item.labels} | {None, "normality"}
    overall = labels_in(Note(text=item.description), names) if item.description else []
    item.labels += [label for label in overall if label.condition not in listed]
    named = {other for label in item.labels if label.condition for other in akin(label.condition)}
    classed = (condition for known in photo_classes().values() for condition in known.conditions)
    item.absent = [] if unread else [c for c in classed if c not in named]
    return unread
