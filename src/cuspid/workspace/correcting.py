"""Laying the dentist's corrections over the model's reading, which itself never changes."""

from dataclasses import dataclass
from typing import Literal

from cuspid.dental.cephalometry import Scale
from cuspid.dental.conditions import conditions
from cuspid.dental.evidence import coded
from cuspid.dental.norms import Norms
from cuspid.dental.report import DENTIST, NEGATIVE, Finding, ImageReport, Site
from cuspid.dental.teeth import PERMANENT, arch_of, is_third_molar, regions_of
from cuspid.errors import CuspidError
from cuspid.reading.cephalogram import remeasure
from cuspid.reading.claims import ABSENCES, REPLACEMENTS
from cuspid.workspace.records import Corrections, LabelSite, Review, answers_to

State = Literal["open", "accepted", "rejected", "edited", "added"]


@dataclass(frozen=True)
class Corrected:
    report: ImageReport
    proposed: dict[str, Finding]
    """The model's findings, with the corrected numbers and landmarks but before any review."""
    states: dict[str, State]

    @property
    def awaiting(self) -> list[Finding]:
        """What the model flags, and the dentist has yet to judge."""
        flagged = (f for f in self.report.findings if f.is_flagged)
        return [f for f in flagged if self.states[f.task] == "open" and not f.experimental]


def corrected(reading: ImageReport, changes: Corrections, norms: Norms) -> Corrected:
    image = reading.model_copy(deep=True)
    if changes.numbers and image.teeth:
        _renumber(image, changes.numbers)
    _remove_missing(image, changes.reviews)
    if changes.ruler or (changes.landmarks and image.view == "lateral"):
        _remeasure(image, changes, norms)
    proposed = {finding.task: finding for finding in image.findings}
    final = dict(proposed)
    states: dict[str, State] = dict.fromkeys(proposed, "open")
    for task, review in changes.reviews.items():
        model = proposed.get(task)
        if review.verdict != "accepted":
            final[task] = _dentists(task, review, image, model)
            states[task] = review.verdict if model else "added"
        elif model and _agrees(model, review):
            states[task] = "accepted"
            final[task] = model.model_copy(update={"accepted": True, "note": review.note.strip()})
            if model.experimental:  # it now rests on the dentist, and may enter the summary
                final[task].source, final[task].experimental = DENTIST, False
    image.findings = list(final.values())
    image.not_assessed = [task for task in image.not_assessed if task not in final]
    return Corrected(image, proposed, states)


def acceptance(finding: Finding) -> Review:
    places = [LabelSite(tooth=site.tooth) for site in finding.sites if site.tooth]
    return Review(verdict="accepted", answer=str(finding.answer), places=places)


def _agrees(finding: Finding, review: Review) -> bool:
    teeth, accepted = {site.tooth for site in finding.sites}, {p.tooth for p in review.places}
    return finding.answer == review.answer and teeth - {None} == accepted - {None}


def _dentists(task: str, review: Review, image: ImageReport, model: Finding | None) -> Finding:
    """A place that the model had marked keeps its outline and its kind of tooth."""
    boxes = {tooth.fdi: tooth.box for tooth in image.teeth if task not in ABSENCES}
    marked = {s.box: s for s in (*model.sites, *model.uncertain_sites) if s.box} if model else {}
    sites = []
    for place in [] if review.answer in NEGATIVE else review.places:
        site = Site(tooth=place.tooth, box=place.box or boxes.get(place.tooth or ""))
        if place.box in marked:
            site.outline = marked[place.box].outline
            site.tooth_kind = None if place.tooth else marked[place.box].tooth_kind
        sites.append(site)
    return Finding(
        task=task,
        answer=review.answer,
        source=DENTIST,
        sites=sites,
        regions=regions_of(site.tooth for site in sites if site.tooth),
        evidence=[coded(f"dentist_{review.verdict}")],
        note=review.note.strip(),
    )


def _renumber(image: ImageReport, numbers: dict[str, str | None]) -> None:
    found = {tooth.fdi for tooth in image.teeth}
    numbers = {old: new for old, new in numbers.items() if old in found}
    kept = [(numbers.get(tooth.fdi, tooth.fdi), tooth) for tooth in image.teeth]
    image.teeth = [tooth.model_copy(update={"fdi": fdi}) for fdi, tooth in kept if fdi]
    taken = {tooth.fdi for tooth in image.teeth}
    if changed := [f"{old}>{new}" for old, new in numbers.items() if new]:
        image.warn("renumbered", renumberings=changed)
    if dropped := [old for old, new in numbers.items() if not new]:
        image.warn("not_teeth", teeth=dropped)

    def following(sites: list[Site], task: str) -> list[Site]:
        if task in ABSENCES:
            return [site for site in sites if site.tooth not in taken]
        moved = ((numbers.get(site.tooth or "", site.tooth), site) for site in sites)
        return [s.model_copy(update={"tooth": fdi}) for fdi, s in moved if fdi or not s.tooth]

    for index, finding in enumerate(image.findings):
        before = (finding.sites, finding.uncertain_sites)
        sure, doubtful = (following(sites, finding.task) for sites in before)
        if finding.task in ABSENCES:  # a number that was given up may or may not be a gap
            third = finding.task == "absent_third_molar"
            doubtful += [Site(tooth=n) for n in sorted(found - taken) if is_third_molar(n) == third]
        if (sure, doubtful) != before:
            finding.evidence.insert(0, coded("rationale_renumbered"))
            image.findings[index] = finding.with_sites(sure, doubtful)


def _remove_missing(image: ImageReport, reviews: dict[str, Review]) -> None:
    """A tooth that the dentist calls missing loses its outline, and what the model saw on it."""
    missing = {
        place.tooth
        for task, review in reviews.items()
        if task in ABSENCES and (review.verdict, review.answer) == ("edited", "yes")
        for place in review.places
    }
    gone = [tooth.fdi for tooth in image.teeth if tooth.fdi in missing]
    if not gone:
        return
    image.teeth = [tooth for tooth in image.teeth if tooth.fdi not in gone]
    image.warn("marked_missing", teeth=gone)
    for index, finding in enumerate(image.findings):
        before = (finding.sites, finding.uncertain_sites)
        sure, doubtful = ([site for site in own if site.tooth not in gone] for own in before)
        if finding.task not in REPLACEMENTS and (sure, doubtful) != before:
            image.findings[index] = finding.with_sites(sure, doubtful)


def _remeasure(image: ImageReport, changes: Corrections, norms: Norms) -> None:
    scale = Scale(pixel_mm=changes.ruler.pixel_mm, basis="given") if changes.ruler else None
    if image.view == "lateral":
        remeasure(image, changes.landmarks, scale, norms)
    else:
        image.scale = scale


def renumbered(
    reading: ImageReport, old: Corrections, tooth: str, number: str | None, *, shift: bool
) -> Corrections:
    """Give the tooth now called `tooth` another number, or with None say that it is no tooth.

    A tooth that has that number already takes the freed one. With `shift`, it and its neighbours
    instead move along the arch by as many places, as far as the next gap.
    """
    current = {t.fdi: old.numbers.get(t.fdi, t.fdi) for t in reading.teeth}
    taken = set(current.values())
    if tooth not in taken:
        raise CuspidError("No tooth on this image has that number.")
    moves: dict[str, str | None] = {tooth: number}
    if number and number != tooth and number in taken:
        moves |= _shifts(tooth, number, taken) if shift else {number: tooth}
    numbers = {model: moves.get(now, now) if now else None for model, now in current.items()}

    def following(task: str, review: Review) -> Review:
        if task in ABSENCES:  # a number that a tooth takes is no longer a gap
            gaps = [p for p in review.places if not p.tooth or p.tooth not in moves.values()]
            return review.model_copy(update={"places": gaps})
        moved = ((moves.get(p.tooth or "", p.tooth), p) for p in review.places)
        return review.model_copy(
            update={"places": [LabelSite(tooth=n, box=p.box) for n, p in moved]}
        )

    reviews = {task: following(task, review) for task, review in old.reviews.items()}
    reviews = {t: own for t, own in reviews.items() if own.places or not old.reviews[t].places}
    changed = {model: numbers[model] for model in PERMANENT if numbers.get(model, model) != model}
    return old.model_copy(update={"numbers": changed, "reviews": reviews})


def _shifts(tooth: str, number: str, taken: set[str | None]) -> dict[str, str | None]:
    arch = arch_of(tooth)
    if number not in arch:
        raise CuspidError("Teeth can move along only within one jaw. Swap the numbers instead.")
    start, step = arch.index(tooth), arch.index(number) - arch.index(tooth)
    moves: dict[str, str | None] = {}
    at, reach = start, start + step
    while (reach - at) * step > 0:
        at += 1 if step > 0 else -1
        if arch[at] in taken:
            reach = at + step
            if not 0 <= reach < len(arch):
                raise CuspidError("There is no gap for the other teeth to move along into.")
            moves[arch[at]] = arch[reach]
    return moves


def check_corrections(changes: Corrections, reading: ImageReport | None) -> None:
    for task, review in changes.reviews.items():
        if task not in conditions():
            raise CuspidError(f"'{task}' is not a known condition.")
        if review.answer not in (allowed := answers_to(task)):
            raise CuspidError(f"The answer to {task} should be one of: {', '.join(allowed)}.")
    numbers = [changes.numbers.get(t.fdi, t.fdi) for t in (reading.teeth if reading else [])]
    if twice := next((n for n in numbers if n and numbers.count(n) > 1), None):
        raise CuspidError(f"Two teeth would have the FDI number {twice}.")
