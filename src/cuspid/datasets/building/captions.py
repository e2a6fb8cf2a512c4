"""Reference captions of images and scans, and MetaDent's 18 classes."""

from cuspid.datasets.building.checks import check_claims, check_plain, require
from cuspid.datasets.building.truth import Truth
from cuspid.datasets.building.unit import Asking, Unit
from cuspid.datasets.building.words import listed, sentence, view_words
from cuspid.dental.conditions import CHINESE, conditions
from cuspid.dental.photo_classes import class_of, photo_classes
from cuspid.vlm.parsing.classes import parse_classes


def own_description(truth: Truth) -> str:
    text = truth.description
    return sentence(text) if text and not CHINESE.search(text) else ""


def plain_caption(truth: Truth) -> str:
    lines = [truth.opening, own_description(truth)]
    notes = truth.sure_notes
    noted = {a.condition for a in truth.item.labels if a.name in (*notes, truth.description)}
    if notes and noted >= {*truth.present} and not any(map(CHINESE.search, notes)):
        lines += map(sentence, notes)
    else:
        lines += (f"It shows {truth.located(t)}, seen as {truth.look(t)}." for t in truth.present)
    lines += (sentence(truth.verdict(task)) for task in truth.answers)
    if truth.healthy:
        lines.append("It looks healthy.")
    if truth.all_teeth:
        lines.append(f"{len(truth.teeth)} permanent teeth are visible.")
    return " ".join(filter(None, lines))


def captions(unit: Unit) -> Asking:
    truth, item = unit.truth, unit.truth.item
    text = plain_caption(truth)
    if text == truth.opening or item.view == "video":
        return
    if unit.has_model:
        text = yield from unit.ask("caption", view=view_words(item.view), facts=truth.facts())
        check_plain(text)
        check_claims(text, [truth], must_name=truth.present)
    question = unit.wording("caption" if item.is_still else "scan")
    unit.add(question, text, stage="alignment", answer=truth.present)


def names(unit: Unit) -> None:
    """Captions of only the findings' names, which a small model learns faster than prose."""
    truth = unit.truth
    if truth.item.is_still and (truth.present or truth.healthy):
        text = sentence(listed(conditions()[task].en for task in truth.present) or "healthy")
        unit.add(unit.wording("names"), text, stage="alignment", answer=truth.present)


def classes(unit: Unit) -> Asking:
    """Only for meta-labels, which hold everything in view. Uncertain findings give no class."""
    truth = unit.truth
    if truth.item.notes is None:
        return
    found = set(map(class_of, truth.present))
    for label in truth.item.labels:
        if not label.condition and not label.uncertain:
            require(unit.has_model, "annotation")
            scopes = "\n".join(f"{k}: {c.name} ({c.scope})" for k, c in photo_classes().items())
            said = parse_classes((yield from unit.ask("classes", note=label.name, classes=scopes)))
            require(said.value is not None, "malformed")
            found.update(said.value or ())
    keys = [key for key in photo_classes() if key in found]
    named = listed(f"{key} ({photo_classes()[key].name})" for key in keys)
    question = "Which of MetaDent's 18 classes does this photo show?"
    unit.add(question, f"{named or 'None'}.", answer=keys)
