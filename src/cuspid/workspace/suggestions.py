"""The built-in reader's suggestions for a set's images, and how sure it is of each image."""

import math

from pydantic import BaseModel
from sqlalchemy import select

from cuspid.dental.conditions import conditions
from cuspid.dental.geometry import Point
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Site
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.reading.reader import CaseReader
from cuspid.workspace.case_reading import read_file
from cuspid.workspace.labels import pull_front
from cuspid.workspace.records import Setup
from cuspid.workspace.schema import LabelCount, LabelSet, SetImage
from cuspid.workspace.store import Workspace, fetch, log_failure

UNREAD, NO_OPINION = 2.0, 1.5
"""Certainties that sort after every real one."""


class Suggestion(BaseModel):
    task: str
    teeth: list[str]
    contours: list[list[Point]]
    probability: float | None
    uncertain: bool
    experimental: bool

    def text(self, say: Phrases) -> str:
        """As an annotator would write it: the vocabulary's name, and the teeth."""
        known = conditions().get(self.task)
        name = known.name(say.lang) if known else self.task
        mark = "" if say.notation == "palmer" else "#"
        name, teeth = (
            name[:1].upper() + name[1:],
            say.join(mark + say.tooth(fdi) for fdi in self.teeth),
        )
        return say("suggestion_at", finding=name, teeth=teeth) if teeth else name


class Suggested(BaseModel):
    view: View = "unknown"
    suggestions: list[Suggestion] = []


def certainty_of(report: ImageReport) -> float:
    """One minus the mean entropy of the findings' probabilities."""
    chances = [
        min(max(p, 1e-6), 1 - 1e-6) for f in report.findings if (p := f.probability) is not None
    ]
    bits = [-p * math.log2(p) - (1 - p) * math.log2(1 - p) for p in chances]
    return 1 - sum(bits) / len(bits) if bits else NO_OPINION


def suggested(report: ImageReport) -> Suggested:
    def contour(site: Site) -> list[Point]:
        x1, y1, x2, y2 = site.box or (0, 0, 0, 0)
        corners = site.outline or [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]
        return [(_share(x, report.width), _share(y, report.height)) for x, y in corners]

    def suggestion(finding: Finding) -> Suggestion:
        return Suggestion(
            task=finding.task,
            teeth=list(dict.fromkeys(site.tooth for site in finding.sites if site.tooth)),
            contours=[contour(site) for site in finding.sites if site.box],
            probability=finding.probability,
            uncertain=finding.answer == "uncertain",
            experimental=finding.experimental,
        )

    flagged = (f for f in report.findings if f.answer in ("yes", "uncertain"))
    named = (f for f in flagged if (own := conditions()[f.task]).views and own.kind == "yes_no")
    return Suggested(view=report.view, suggestions=list(map(suggestion, named)))


def _share(pixels: float, whole: int) -> float:
    return round(min(max(pixels / whole, 0), 1), 4)


def switch_suggestions(workspace: Workspace, set_id: int, *, on: bool) -> None:
    with workspace.writing() as session:
        fetch(session, LabelSet, set_id).suggesting = on


def sets_waiting(workspace: Workspace) -> list[int]:
    with workspace.reading() as session:
        return list(session.scalars(select(LabelSet.id).where(LabelSet.suggesting)))


def suggest_next(workspace: Workspace, reader: CaseReader, set_id: int) -> bool:
    """Read one of a set's unread images. False if there is none."""
    with workspace.reading() as session:
        wanted = (SetImage.set_id == set_id, SetImage.certainty == UNREAD, LabelSet.suggesting)
        image = session.scalar(select(SetImage).join(LabelSet).where(*wanted).limit(1))
    if image is None:
        return False
    result, certainty = Suggested(), NO_OPINION
    try:
        report = read_file(reader, workspace.path_of(image.file), image.name, Setup())
        result, certainty = suggested(report), certainty_of(report)
    except CuspidError:
        pass  # the annotator will see that the image does not open
    except Exception as fault:  # one image must not hold up the rest
        log_failure(fault)
    with workspace.writing() as session:
        if (row := session.get(SetImage, image.id)) and row.certainty == UNREAD:
            row.reading, row.certainty = result.model_dump(mode="json"), certainty
            fetch(session, LabelSet, set_id).suggested += 1
            for count in session.scalars(select(LabelCount).where(LabelCount.set_id == set_id)):
                pull_front(count, row)
    return True
