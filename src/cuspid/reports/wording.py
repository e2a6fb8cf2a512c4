"""Lines of a report that the page and the terminal share."""

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Report, SummaryItem


def location(item: SummaryItem, say: Phrases) -> str:
    parts = [say.teeth(item.teeth) or say.join(map(say, item.regions))]
    if item.uncertain_teeth:
        parts.append(say("uncertain_teeth", teeth=say.teeth(item.uncertain_teeth)))
    return "; ".join(filter(None, parts))


def remarks(item: SummaryItem, say: Phrases) -> list[str]:
    notes = [say("borderline")] if item.borderline else []
    if len(item.votes) > 1:
        votes = say.join(f"{say.answer(answer)} {count}" for answer, count in item.votes.items())
        notes.append(say("disagreement", votes=votes))
    return notes


def not_found(report: Report) -> list[str]:
    """Tasks that were assessed and that the summary leaves out because the answer is no."""
    listed = {item.task for item in report.summary}
    findings = (f for image in report.images for f in image.findings if not f.experimental)
    return list(dict.fromkeys(f.task for f in findings if f.task not in listed))


def not_assessed(report: Report) -> list[str]:
    """Tasks that suit one of the images and that nothing answered on any of them."""
    answered = {finding.task for image in report.images for finding in image.findings}
    left = (task for image in report.images for task in image.not_assessed)
    return list(dict.fromkeys(task for task in left if task not in answered))
