"""Translating Chinese meta-labels with a model, before anything is built from them."""

import json
import re

from cuspid.datasets.building.checks import require
from cuspid.datasets.building.unit import Asking, Unit
from cuspid.datasets.format import Item, Note
from cuspid.datasets.importers.names import ClassNames
from cuspid.datasets.notes import apply_notes, labels_in
from cuspid.dental.conditions import CHINESE
from cuspid.dental.related import akin


def texts_of(item: Item) -> list[str]:
    return [item.description or "", *(note.text for note in item.notes or [])]


def translate(unit: Unit) -> Asking:
    """The item in English. It is rejected unless its numbers and findings are unchanged."""
    item = unit.truth.item
    old = texts_of(item)
    new = yield from unit.ask_json("translate", list, texts=json.dumps(old, ensure_ascii=False))
    require(len(new) == len(old) and all(isinstance(text, str) for text in new), "translation")
    for before, after in zip(old, new, strict=True):
        require(not CHINESE.search(after) and bool(after) == bool(before), "translation")
        require({*re.findall(r"\d\d", before)} == {*re.findall(r"\d\d", after)}, "translation")
        was, now = (labels_in(Note(text=text), ClassNames()) for text in (before, after))
        kept = {(task, a.uncertain) for a in now for task in akin(str(a.condition))}
        require(all((a.condition, a.uncertain) in kept for a in was if a.condition), "translation")
    english = item.model_copy(deep=True, update={"description": new[0] or None})
    unread = {label.name for label in item.labels if not label.condition}
    for note, text in zip(english.notes or [], new[1:], strict=True):
        for label in (label for label in english.labels if label.name == note.text):
            label.name = text
        note.text = text
    if unread:  # the English may be understood where the Chinese was not
        apply_notes(english, ClassNames())
    assert unit.context.model
    credit = item.labelled_by or unit.truth.header.labelled_by
    english.labelled_by = f"{credit}; model-translated by {unit.context.model.name}"
    return english
