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

_INSTRUMENT = re.compile(
    r"retractor|mirror|glove|finger|cotton|probe|rubber dam|saliva|watermark"
    r"|拉钩|口镜|反光板|手套|手指|棉球|探针|橡皮障|唾液|水印",
    re.IGNORECASE,
)
_QUERIED = re.compile(r"[?？]")


def view_described(description: str) -> View:
    """A side is left alone: "left" may be said of a finding, or of a mirror's image."""
    view = view_named_in(description)
    if view in ("upper", "lower"):
        occlusal = re.search(r"occlusal|[𬌗合颌]面", description, re.IGNORECASE)
        both = re.search(r"(?i)lower|mandib|下", description) and view == "upper"
        return view if occlusal and not both else "photo"
    return "front" if view == "front" else "photo"


def labels_in(note: Note, names: ClassNames) -> list[Label] | None:
    """None if the note says something that the vocabulary does not cover."""
    text, notation = _QUERIED.sub(".", note.text), names.notation or "fdi"
    said = {(mention.task, mention.polarity) for mention in mentions_in(text)}
    if plain(note.text) in names.renamed:
        own = names.renamed[plain(note.text)]
        said = {(own or "", "present" if own else "absent")}
    if not said:
        return [] if _INSTRUMENT.search(text) and not re.search(r"[,，;；]", text) else None
    tasks = sorted({task for task, polarity in said if polarity != "absent"})
    labels = []
    for task in tasks:
        unsure = note.uncertain or text != note.text or (task, "present") not in said
        teeth = teeth_in(text, task if len(tasks) > 1 else None, notation)
        label = Label(name=note.text, condition=task, uncertain=unsure)
        # Which outline is which tooth's, or which condition's, is only known if there is one.
        outlines = note.outlines if len(tasks) == 1 else []
        only = teeth[0] if len(teeth) == 1 else None
        places = [{"outline": o, "box": bounds(o), "tooth": only} for o in outlines]
        places += [{"tooth": tooth} for tooth in teeth if not (only and outlines)]
        labels += [label.model_copy(update=place) for place in places or [{}]]
    return labels


def apply_notes(item: Item, names: ClassNames) -> list[str]:
    """Derive an item's labels and what is absent from its notes. Returns the unmapped notes.

    What the notes do not mention is absent, but only if every note was understood.
    """
    read = [(note, labels_in(note, names)) for note in item.notes or []]
    unmapped = [note for note, labels in read if labels is None]
    item.labels = [label for _, labels in read for label in labels or []]
    item.labels += [Label(name=note.text, uncertain=note.uncertain) for note in unmapped]
    named = {other for label in item.labels if label.condition for other in akin(label.condition)}
    classed = (condition for known in photo_classes().values() for condition in known.conditions)
    item.absent = [] if unmapped else [c for c in classed if c not in named]
    return [note.text for note in unmapped]
