"""From the findings of every image to one line per task for the patient."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from cuspid.dental.conditions import conditions
from cuspid.dental.report import Finding, ImageReport, Site, SummaryItem
from cuspid.dental.teeth import REGIONS


def summarise(images: list[ImageReport]) -> list[SummaryItem]:
    by_task = defaultdict(list)
    for image in images:
        for finding in image.findings:
            if not finding.experimental:
                by_task[finding.task].append(finding)
    items = (_combine(task, findings) for task, findings in by_task.items())
    return [item for item in items if item.answer != "no"]


def _combine(task: str, findings: list[Finding]) -> SummaryItem:
    votes = Counter(str(finding.answer) for finding in findings)
    if conditions()[task].classes:
        answer = _majority(votes)
    else:  # a lesion seen in one view is not outvoted by the views that miss it
        answer = next(a for a in ("yes", "uncertain", "failed", "no") if a in votes)
    agreeing = [finding for finding in findings if finding.answer == answer]
    teeth = _teeth(site for finding in agreeing for site in finding.sites)
    doubted = _teeth(
        site
        for finding in findings
        for site in (finding.sites if finding.answer == "uncertain" else finding.uncertain_sites)
    )
    return SummaryItem(
        task=task,
        answer=answer,
        teeth=teeth,
        uncertain_teeth=[fdi for fdi in doubted if fdi not in teeth],
        regions=[r for r in REGIONS if any(r in finding.regions for finding in agreeing)],
        sources=list(dict.fromkeys(finding.source for finding in agreeing or findings)),
        borderline=bool(agreeing) and all(finding.borderline for finding in agreeing),
        votes=dict(votes),
    )


def _majority(votes: Counter[str]) -> str:
    """The commonest class; `uncertain` on a tie."""
    ranked = [(a, n) for a, n in votes.most_common() if a not in ("uncertain", "failed")]
    if not ranked:
        return "uncertain" if "uncertain" in votes else "failed"
    return "uncertain" if len(ranked) > 1 and ranked[0][1] == ranked[1][1] else ranked[0][0]


def _teeth(sites: Iterable[Site]) -> list[str]:
    return sorted({site.tooth for site in sites if site.tooth})
