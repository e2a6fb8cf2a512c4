"""The state of each tooth for an image's overlay and for the patient's chart."""

from dataclasses import dataclass, field
from typing import Literal

from cuspid.dental.geometry import Box
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport, Tooth
from cuspid.dental.teeth import PERMANENT
from cuspid.reading.claims import claims_of, standing

State = Literal["found", "flagged", "treated", "missing", "absent", "uncertain", "unassessed"]

_ABSENCES: dict[str, State] = {"missing_tooth": "missing", "absent_third_molar": "absent"}
_LETTERS = {
    "fillings": "F",
    "prosthetic_crown": "C",
    "root_canal_therapy": "R",
    "implant": "I",
    "prosthetic_bridge": "B",
    "veneer_or_inlay": "V",
}
PAST_TREATMENT = (*_LETTERS, "removable_denture", "treated_tooth")
TREATMENTS = (
    *PAST_TREATMENT,
    *("orthodontic_treatment", "orthodontic_brace", "fixed_orthodontic_device"),
    *("cast_orthodontic_appliance", "invisible_orthodontic_attachment"),
)
_RANK: tuple[State, ...] = (
    "unassessed",
    "found",
    "uncertain",
    "treated",
    "flagged",
    "absent",
    "missing",
)
"""Of several things said of a tooth, the last in this list gives its colour."""

# Outlines of a lower tooth, crown up, in a 40 x 64 box; by position in the quadrant.
_INCISOR = "M13 4h14c1 8 0 14-2 19-1 14-2 28-5 37-3-9-4-23-5-37-2-5-3-11-2-19z"
_CANINE = "M20 2c5 2 9 5 9 10 0 4-1 8-3 12-1 14-3 29-6 38-3-9-5-24-6-38-2-4-3-8-3-12 0-5 4-8 9-10z"
_PREMOLAR = (
    "M20 4c6 0 11 3 11 9 0 4-2 8-4 11-1 13-4 27-7 35-3-8-6-22-7-35-2-3-4-7-4-11 0-6 5-9 11-9z"
)
_MOLAR = (
    "M20 7c5-4 16-4 16 6 0 5-2 8-3 11 0 12-1 24-5 31-4-5-4-20-8-21-4 1-4 16-8 21-4-7-5-19-5-31"
    "-1-3-3-6-3-11 0-10 11-10 16-6z"
)
_SHAPES = (_INCISOR, _INCISOR, _CANINE, _PREMOLAR, _PREMOLAR, _MOLAR, _MOLAR, _MOLAR)


@dataclass
class ChartCell:
    fdi: str
    state: State
    tooth: Tooth | None
    site: Box | None = None
    """Where a tooth that was not found would stand."""
    task: str | None = None
    """The one that gave it its state."""
    tasks: list[str] = field(default_factory=list)
    """All that are answered yes for it."""

    @property
    def letters(self) -> str:
        """Its past treatment."""
        return "".join(letter for task, letter in _LETTERS.items() if task in self.tasks)

    @property
    def shape(self) -> str:
        return _SHAPES[int(self.fdi[1]) - 1]


def tooth_chart(*images: ImageReport) -> list[ChartCell]:
    """The 32 permanent teeth in chart order, 18 to 28 and then 48 to 38, from all these images.

    Neither a VLM nor an experimental finding marks it. A missing tooth has no outline.
    """
    found = {tooth.fdi: tooth for image in images for tooth in image.teeth}
    cells = {
        n: ChartCell(n, "found" if n in found else "unassessed", found.get(n)) for n in PERMANENT
    }
    for image, finding in standing(images):
        if not finding.is_flagged or finding.is_vlm or finding.experimental:
            continue
        task = finding.task
        sure = _ABSENCES.get(task, "treated" if task in TREATMENTS else "flagged")
        for claim in claims_of(image, [finding]):
            cell = cells.get(claim.site.tooth or "")
            if cell is None or claim.answer not in ("yes", "uncertain"):
                continue
            state: State = sure if claim.answer == "yes" else "uncertain"
            if claim.answer == "yes" and task not in cell.tasks:
                cell.tasks.append(task)
            if _RANK.index(state) > _RANK.index(cell.state):
                cell.state, cell.site, cell.task = state, claim.site.box, task
            if state in _ABSENCES.values():
                cell.tooth = None
    return list(cells.values())


def is_charted(*images: ImageReport) -> bool:
    """Whether they have numbered teeth, or a numbered gap, as toothless jaws have."""
    return any(cell.state != "unassessed" for cell in tooth_chart(*images))


def legend(cells: list[ChartCell], say: Phrases) -> list[tuple[State, str]]:
    return [(own, say(f"chart_{own}")) for own in _RANK if any(c.state == own for c in cells)]


def letters_note(cells: list[ChartCell], say: Phrases) -> str:
    """What the letters on this chart stand for."""
    used = {task for cell in cells for task in cell.tasks}
    return say.join(f"{own} {say.task(task)}" for task, own in _LETTERS.items() if task in used)
