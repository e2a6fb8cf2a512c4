"""Questions and reports on panoramic radiographs."""

from cuspid.datasets.building.checks import check_claims, check_plain
from cuspid.datasets.building.truth import Truth
from cuspid.datasets.building.unit import Asking, Unit
from cuspid.datasets.building.words import (
    box_tag,
    listed,
    name_of,
    sentence,
    teeth_words,
    tooth_name,
    view_words,
)
from cuspid.dental.conditions import conditions
from cuspid.dental.teeth import PERMANENT, is_upper


def _unseen(truth: Truth) -> str:
    """Labels cannot tell a lost tooth from one that has not formed."""
    unseen = sorted(set(PERMANENT) - truth.teeth.keys())
    if not unseen:
        return "All 32 permanent teeth are visible."
    return sentence(f"{teeth_words(unseen)} {'is' if len(unseen) == 1 else 'are'} not visible")


def panoramic(unit: Unit) -> Asking:
    truth = unit.truth
    if truth.item.view != "panoramic":
        return
    if len(truth.teeth) > 1:
        first, second = unit.rng.sample(list(truth.teeth), 2)
        where = f"Tooth {first}, the {tooth_name(first)}, is at {box_tag(truth.teeth[first])}."
        unit.add(unit.wording("tooth", fdi=first), where, category="Teeth")
        asked = unit.wording("number", box=box_tag(truth.teeth[second]))
        unit.add(asked, f"Tooth {second}, the {tooth_name(second)}.", category="Teeth")
    if truth.all_teeth:
        unit.add(unit.wording("unseen"), _unseen(truth), category="Teeth")
    for task in truth.present:
        if (teeth := truth.teeth_with(task)) and truth.is_complete(task):
            asked = unit.wording("which_teeth", name=name_of(task))
            asked = "Which teeth are impacted?" if task == "impacted_tooth" else asked
            unit.add(asked, sentence(teeth_words(teeth)), category="Patho")
    yield from _report(unit)


def _report(unit: Unit) -> Asking:
    """A report that states what was assessed, so that no omission is learnt as healthy."""
    truth, lines = unit.truth, []
    if truth.all_teeth:
        upper, total = sum(map(is_upper, truth.teeth)), len(truth.teeth)
        counted = f"The upper jaw shows {upper} permanent teeth, and the lower {total - upper}."
        lines.append(f"Teeth: {counted} {_unseen(truth)}")
    found = [sentence(f"it shows {truth.located(t)}") for t in truth.present]
    if found and unit.has_model:
        text = yield from unit.ask("caption", view=view_words("panoramic"), facts=truth.facts())
        check_plain(text)
        check_claims(text, [truth], must_name=truth.present)
        found = [text]
    if truth.absent:
        found.append(f"There is no {listed((conditions()[t].en for t in truth.absent), 'or')}.")
    if found:
        lines.append(f"Findings: {' '.join(found)}")
    if truth.all_teeth or truth.present:
        report = "\n".join([truth.opening, *lines, "This report covers only the points above."])
        unit.add(unit.wording("report"), report, category="Report")
