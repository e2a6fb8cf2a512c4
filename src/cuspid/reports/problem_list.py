"""The handout's list of problems, by tooth and then the rest, without noes or experiments."""

from collections import defaultdict
from dataclasses import dataclass

from cuspid.dental.conditions import conditions
from cuspid.dental.phrases import EVEN_ODDS, Phrases
from cuspid.dental.report import NEGATIVE, Report, SummaryItem
from cuspid.dental.teeth import PERMANENT, PRIMARY
from cuspid.reading.claims import claims_of, is_per_side, standing
from cuspid.reading.summary import is_summarised, summarise
from cuspid.reports import wording
from cuspid.reports.chart import TREATMENTS
from cuspid.reports.image_account import is_assessed
from cuspid.reports.overview import is_of_the_bite, not_found, overview

MAX_TEETH = 8
"""A condition on more teeth than this is listed once, not under each of them."""
MAX_UNASSESSED = 8

Lines = list[tuple[str, str]]


@dataclass(frozen=True)
class ProblemList:
    sections: dict[str, Lines]
    """By heading. Each line has a subject, and what is said of it."""
    verdict: str
    """What stands in their place, if there are none."""
    to_check: list[str]
    notes: list[str]
    not_assessed: str


def problem_list(report: Report, say: Phrases) -> ProblemList:
    firm = without_experimental(report)
    summary = overview(firm, say)
    by_tooth: dict[str, list[str]] = defaultdict(list)
    general: dict[str, Lines] = {"in_the_mouth": [], "bite_and_jaws": [], "past_treatment": []}
    to_check = list(summary.uncertain)
    for row in summary.rows:
        item = row.item
        if item.answer in (*NEGATIVE, "uncertain") or not item.validated:
            details = [wording.sites(item, say), *row.remarks]
            if wording.is_referral(item.task):
                details.insert(0, row.verdict)
            to_check.append(wording.bracketed(say.task(item.task), details, say))
            continue
        if item.uncertain_teeth:
            teeth = say.teeth(item.uncertain_teeth)
            to_check.append(wording.bracketed(say.task(item.task), [teeth], say))
        sure = item.model_copy(update={"uncertain_teeth": []})
        if section := _section(item):
            general[section].append(_general_line(sure, say))
        else:
            for tooth, problem in _tooth_problems(item, firm, say).items():
                by_tooth[tooth].append(problem)
    sections = {"by_tooth": _merged(by_tooth, say), **general}
    return ProblemList(
        sections={say(key): lines for key, lines in sections.items() if lines},
        verdict=""
        if any(sections.values())
        else overview(report, say).verdict or say("nothing_certain"),
        to_check=to_check,
        notes=summary.notes,
        not_assessed=_not_assessed(report, say),
    )


def without_experimental(report: Report) -> Report:
    images = [
        image.model_copy(update={"findings": [f for f in image.findings if not f.experimental]})
        for image in report.images
    ]
    return report.model_copy(update={"images": images, "summary": summarise(images)})


def _section(item: SummaryItem) -> str | None:
    """None for what is listed by tooth."""
    if item.task in TREATMENTS:
        return "past_treatment"
    if is_of_the_bite(item.task):
        return "bite_and_jaws"
    by_tooth = 0 < len(item.teeth) + len(item.tooth_kinds) <= MAX_TEETH
    return None if by_tooth and not wording.is_referral(item.task) else "in_the_mouth"


def _general_line(item: SummaryItem, say: Phrases) -> tuple[str, str]:
    verdict = wording.verdict(item, say)
    where = wording.sites(item, say)
    graded = verdict != say.answer("yes")
    if not (where or graded) or (is_per_side(item.task) and not item.side):
        where = wording.views(item.seen_on, say)
    stated = [verdict if graded else "", where, *wording.remarks(item, say)]
    return wording.title(item, say), wording.parts(stated, say)


def _tooth_problems(item: SummaryItem, report: Report, say: Phrases) -> dict[str, str]:
    """By FDI number, or by the words for a kind of tooth. Each tooth has its own claim's name."""
    claims = [
        claim
        for image, finding in standing(report.images)
        if finding.task == item.task and finding.validated
        for claim in claims_of(image, [finding])
        if claim.answer == item.answer and say.site(claim.site)
    ]
    by_site = defaultdict(list)
    for claim in claims:
        by_site[claim.site.tooth or say.site(claim.site)].append(claim)
    problems = {}
    for site, own in by_site.items():
        name = say.task(item.task, diagnosed=any(claim.finding.is_diagnosis for claim in own))
        remarks = list(dict.fromkeys(claim.finding.note for claim in own))
        if all(claim.probability is not None and claim.probability < EVEN_ODDS for claim in own):
            remarks.insert(0, say("answer_suspected").lower())
        problems[site] = wording.bracketed(name, remarks, say)
    return problems


def _merged(by_tooth: dict[str, list[str]], say: Phrases) -> Lines:
    """Teeth with the same problems share a line."""
    alike = defaultdict(list)
    for site in sorted(by_tooth):
        name = say.tooth(site) if site in PERMANENT + PRIMARY else site
        alike[wording.parts(by_tooth[site], say)].append(name)
    return [(say.join(teeth), problems) for problems, teeth in alike.items()]


def _not_assessed(report: Report, say: Phrases) -> str:
    """What the handout is silent on, though no image rules it out."""
    settled = {item.task for item in report.summary if item.answer != "failed"}
    settled |= {finding.task for _, finding in not_found(report) if finding.validated}
    met = {task for image in report.images for task in image.not_assessed}
    met |= {finding.task for image in report.images for finding in image.findings}
    tasks = [task for task in conditions() if task in met - settled and is_summarised(task)]
    names = list(dict.fromkeys(say.view(i.view) for i in report.images if not is_assessed(i)))
    if report.problems:
        names.append(say("unread_files", count=len(report.problems)))
    names += map(say.task, tasks[:MAX_UNASSESSED])
    more = (
        f" {say('and_more', count=len(tasks) - MAX_UNASSESSED)}" if tasks[MAX_UNASSESSED:] else ""
    )
    return say("line", head=say("not_assessed"), text=say.join(names) + more) if names else ""
