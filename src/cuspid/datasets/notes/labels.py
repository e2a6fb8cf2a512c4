"""A dataset item's labels, and what is absent from it, as its notes give them."""

import re

from cuspid.datasets.format import Item, Label, Note
from cuspid.datasets.importers.names import ClassNames
from cuspid.datasets.notes.meaning import NO_TOOTH, NotedFinding, NoteMeaning, read_note
from cuspid.datasets.notes.teeth import numbers_in, renumbered
from cuspid.datasets.notes.unread import Unread
from cuspid.dental.conditions import conditions, plain
from cuspid.dental.geometry import bounds
from cuspid.dental.photo_classes import photo_classes
from cuspid.dental.related import akin
from cuspid.dental.views import PHOTO_VIEWS, View

_FILM = r" (?:radiograph|x-?ray|film|view|image)"
_VIEW_WORDS: dict[View, str] = {
    "bitewing": r"\bbite[ -]?wing|\bbwx?\b|咬翼片",
    "periapical": rf"\b(?:peri-?apical|pa){_FILM}|\biopa\b|^periapical\W*$|根尖片",
    "panoramic": r"\b(?:pano|panorex|panoram\w+|opg|dpt|orthopan\w+)\b|全景|曲面断层",
    "lateral": r"\bceph|侧位片",
    "histology": r"\bhisto(?:logy|logical|patho)|\bcytolog|病理(?:切片|图)",
}
_OCCLUSAL = re.compile(
    r"occlusal (?:view|photo|image|shot)|[𬌗合颌]面[观像照]"
    r"|\barch\b.*\bocclusal|^\w+ occlusal\W*$"
)
_JAWS: dict[View, str] = {"upper": r"upper|maxill|上", "lower": r"lower|mandib|下"}


def view_described(description: str) -> View:
    """A side is left alone: "left" may be said of a finding, or of a mirror's image."""
    text = description.lower()
    if view := next((view for view, words in _VIEW_WORDS.items() if re.search(words, text)), None):
        return view
    jaws = [jaw for jaw, words in _JAWS.items() if re.search(words, text)]
    if _OCCLUSAL.search(text) and len(jaws) == 1:
        return jaws[0]
    return "front" if re.search(r"\bfrontal\b|\bfront (?:view|photo)|正面", text) else "photo"


def meaning_of(note: Note, names: ClassNames, *, overall: bool = False) -> NoteMeaning:
    """With the note's own flag of doubt, and the user's own map of whole notes."""
    notation = names.notation or "fdi"
    if plain(note.text) in names.renamed:
        meaning = NoteMeaning()
        if condition := names.renamed[plain(note.text)]:
            teeth = [fdi for own in numbers_in(note.text, notation) for fdi in own.teeth or ()]
            meaning.findings = [
                NotedFinding(condition, fdi, "present") for fdi in teeth or NO_TOOTH
            ]
    else:
        meaning = read_note(note.text, notation, overall=overall)
    if note.uncertain:
        meaning.findings = [
            own if own.stance == "mentioned" else own._replace(stance="doubted")
            for own in meaning.findings
        ]
        if meaning.healthy:
            meaning.healthy, meaning.unread = False, [Unread(note.text, "vague", note.text)]
    return meaning


def labels_in(note: Note, names: ClassNames) -> list[Label]:
    """A label without a condition stands for whatever in the note could not be read."""
    return labels_from(note, meaning_of(note, names))


def labels_from(note: Note, meaning: NoteMeaning) -> list[Label]:
    seen = [own for own in meaning.findings if own.stance in ("present", "doubted")]
    sites = dict.fromkeys((own.condition, own.tooth, own.answer, own.stance) for own in seen)
    labels = [
        Label(
            name=note.text, condition=task, tooth=tooth, answer=answer, uncertain=how == "doubted"
        )
        for task, tooth, answer, how in sites
    ]
    if meaning.unread:
        return [*_outlined(labels, note), Label(name=note.text, uncertain=note.uncertain)]
    return _outlined(labels, note)


def _outlined(labels: list[Label], note: Note) -> list[Label]:
    """An outline belongs to a condition, or to a tooth, only if the note names no other."""
    if not note.outlines or len({label.condition for label in labels}) != 1:
        return labels
    tooth = labels[0].tooth if len(labels) == 1 else None
    places = ({"outline": own, "box": bounds(own), "tooth": tooth} for own in note.outlines)
    outlined = [labels[0].model_copy(update=place) for place in places]
    return outlined if len(labels) == 1 else outlined + labels


def apply_notes(item: Item, names: ClassNames) -> list[str]:
    """Derive an item's labels and what is absent from its notes. Returns the unread notes.

    What neither the notes nor the description mention is absent, if all of them were understood.
    """
    notes, description = item.notes or [], Note(text=item.description or "")
    meanings = [meaning_of(note, names) for note in notes]
    item.labels = _distinct([a for own in map(labels_from, notes, meanings) for a in own])
    meanings.append(meaning_of(description, names, overall=True))
    overall = labels_from(description, meanings[-1])
    listed = {(label.condition, tooth) for label in item.labels for tooth in (label.tooth, None)}
    item.labels += [a for a in overall if not a.condition or (a.condition, a.tooth) not in listed]
    unread = [label.name for label in item.labels if not label.condition]
    item.absent = [] if unread else _absent(item, [f for own in meanings for f in own.findings])
    _write_in_fdi(item, names)
    return unread


def _distinct(labels: list[Label]) -> list[Label]:
    """Without those that repeat another's condition and tooth, and add no outline."""

    def claim(label: Label) -> tuple[object, ...]:
        return label.condition or label.name, label.tooth, label.answer, label.uncertain

    made = {claim(label) for label in labels if label.outline and label.tooth}
    kept = []
    for label in labels:
        if label.outline:
            kept.append(label)
        elif claim(label) not in made:
            kept.append(label)
            made.add(claim(label))
    return kept


def _absent(item: Item, findings: list[NotedFinding]) -> list[str]:
    """MetaDent's classes and what was denied outright, as far as the item's view can show them."""
    open_still = {own.condition for own in findings if own.stance == "mentioned"}
    for label in item.labels:
        open_still |= akin(str(label.condition))
        if label.answer in ("II", "III"):
            open_still |= akin("malocclusion")
    denied = [own.condition for own in findings if own.stance == "denied" and not own.local]
    classed = [task for known in photo_classes().values() for task in known.conditions]
    if item.view and item.view not in PHOTO_VIEWS:
        classed = [task for task in classed if conditions()[task].suits(item.view)]
    tasks = (task for task in dict.fromkeys(classed + denied) if task not in open_still)
    return [task for task in tasks if conditions()[task].kind == "yes_no"]


def _write_in_fdi(item: Item, names: ClassNames) -> None:
    """Captions and questions are built from the notes' own words, and a dataset's teeth are FDI."""
    notation = names.notation or "fdi"
    texts = {note.text for note in item.notes or []} | {item.description or ""}
    in_fdi = {text: renumbered(text, notation, "fdi") for text in texts}
    for note in item.notes or []:
        note.text = in_fdi[note.text]
    for label in item.labels:
        label.name = in_fdi[label.name]
    item.description = item.description and in_fdi[item.description]
