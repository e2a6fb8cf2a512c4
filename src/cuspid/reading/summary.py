"""From the findings of every image and source to one line per task for the patient."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from cuspid.dental.conditions import conditions
from cuspid.dental.report import (
    BUILTIN,
    DENTIST,
    NEGATIVE,
    Answer,
    Finding,
    ImageReport,
    Site,
    SummaryItem,
    Vote,
    answer_key,
)
from cuspid.dental.teeth import REGIONS
from cuspid.dental.views import RADIOGRAPHS
from cuspid.reading.claims import Side, apparent_side, is_per_side, side_shown, standing

_NO_ANSWER = ("uncertain", "failed")

_Placed = tuple[ImageReport, Finding]
_T = TypeVar("_T")


def summarise(images: list[ImageReport]) -> list[SummaryItem]:
    groups: dict[tuple[str, Side], list[_Placed]] = defaultdict(list)
    for image, finding in standing(images):
        if is_summarised(finding.task):
            side = apparent_side(image) if is_per_side(finding.task) else None
            groups[finding.task, side].append((image, finding))
    items = []
    for (task, side), placed in groups.items():
        # An experimental finding decides nothing, but its disagreement is still shown.
        if counted := [(image, finding) for image, finding in placed if not finding.experimental]:
            item = _combine(task, counted)
            item.conflict = _conflict(task, placed)
            if all(side_shown(image) for image, _ in counted):
                item.side = side
            if item.answer not in NEGATIVE or item.conflict:
                items.append(item)
    return sorted(items, key=lambda item: (not item.validated, item.answer == "failed"))


def is_summarised(task: str) -> bool:
    return task not in conditions() or conditions()[task].summarised


def _joint_answer(task: str, findings: list[Finding]) -> Answer:
    answers, condition = [finding.answer for finding in findings], conditions().get(task)
    kind = condition.kind if condition else "yes_no"
    undecided = next((answer for answer in _NO_ANSWER if answer in answers), None)
    if kind in ("class", "stage"):
        decided = [answer for answer in answers if answer not in _NO_ANSWER]
        # There is one true class, so a dentist who names it has judged it for every image.
        judged = [f.answer for f in findings if f.source == DENTIST and f.answer in decided]
        decided = judged or decided
        return (_majority(decided) or "uncertain") if decided else undecided or "failed"
    # A lesion seen in one view is not outvoted by the views that miss it.
    if kind == "labels":
        listed = [label for answer in answers if isinstance(answer, list) for label in answer]
        return list(dict.fromkeys(listed)) or undecided or []
    positive, negative = ("abnormal", "normal") if kind == "normality" else ("yes", "no")
    return positive if positive in answers else undecided or negative


def _combine(task: str, placed: list[_Placed]) -> SummaryItem:
    findings = [finding for _, finding in placed]
    # One source's failure does not take away what another could say.
    answered = {finding.source for finding in findings if finding.answer != "failed"}
    deciding = [finding for finding in findings if finding.source in answered] or findings
    answer = _joint_answer(task, deciding)
    support = [(image, finding) for image, finding in placed if supports(finding, answer)]
    agreeing = [finding for _, finding in support]
    built_in = [(image, finding) for image, finding in support if finding.source == BUILTIN]
    # A tooth that only a VLM names does not join those that a validated model found.
    trusted = [finding for finding in agreeing if finding.validated] or agreeing
    sites = [site for finding in trusted for site in finding.sites]
    teeth = _teeth(sites)
    doubted = _teeth(site for f in deciding for site in (*f.sites, *f.uncertain_sites))
    chances = [finding.probability for finding in trusted if finding.probability is not None]
    borderline = bool(trusted) and all(finding.borderline for finding in trusted)
    return SummaryItem(
        task=task,
        answer=answer,
        teeth=teeth,
        uncertain_teeth=[fdi for fdi in doubted if fdi not in teeth],
        tooth_kinds=sorted({site.tooth_kind for site in sites if site.tooth_kind}),
        probability=max(chances) if chances and len(chances) == len(trusted) else None,
        regions=[r for r in REGIONS if any(r in finding.regions for finding in trusted)],
        views=_once(image.view for image, _ in built_in if image.view not in RADIOGRAPHS),
        seen_on=_once(image.view for image, _ in support or placed),
        performance=_once(own.performance for _, own in built_in if own.performance),
        sources=_once(finding.source for finding in agreeing or deciding),
        validated=any(finding.validated for finding in agreeing or deciding),
        diagnosed=bool(trusted) and all(finding.is_diagnosis for finding in trusted),
        diagnosed_teeth=_teeth(site for f in agreeing if f.is_diagnosis for site in f.sites),
        notes=_once(finding.note for finding in agreeing if finding.note),
        borderline=borderline,
        borderline_evidence=trusted[0].evidence if borderline else [],
        votes=Counter(answer_key(finding.answer) for finding in findings),
    )


def supports(finding: Finding, answer: Answer) -> bool:
    listed = isinstance(finding.answer, list) and isinstance(answer, list) and finding.answer
    return finding.answer == answer or bool(listed)


def _conflict(task: str, placed: list[_Placed]) -> dict[str, str]:
    """Sources disagree only about an image that both have read."""
    by_image = defaultdict(list)
    for image, finding in placed:
        by_image[id(image)].append(finding)
    disputed = [own for own in by_image.values() if _disagreement(task, own)]
    joined = _disagreement(task, [finding for own in disputed for finding in own])
    return joined or (_disagreement(task, disputed[0]) if disputed else {})


def _disagreement(task: str, findings: list[Finding]) -> dict[str, str]:
    by_source = defaultdict(list)
    for finding in findings:
        if finding.answer != "failed":
            by_source[finding.source].append(finding)
    answers = {source: answer_key(_joint_answer(task, own)) for source, own in by_source.items()}
    teeth = {s: _teeth(site for f in own for site in f.sites) for s, own in by_source.items()}
    differ = len(set(answers.values())) > 1 or len({tuple(t) for t in teeth.values() if t}) > 1
    return {s: " ".join([answers[s], *teeth[s]]) for s in by_source} if differ else {}


def votes(images: list[ImageReport]) -> list[Vote]:
    """DentVLM's voting over a VLM's answers. Views that gave no answer do not vote."""
    answers = defaultdict(list)
    for finding in (finding for image in images for finding in image.findings):
        voting = finding.is_vlm and conditions()[finding.task].kind not in (
            "count",
            "landmarks",
        )
        if voting and finding.answer not in _NO_ANSWER:
            answers[finding.task].append(finding.answer)
    return [
        Vote(
            task=task,
            majority=_majority(own),
            matching=list({answer_key(a): a for a in own}.values()),
        )
        for task, own in answers.items()
    ]


def _majority(answers: list[Answer]) -> Answer | None:
    """The commonest answer; None on a tie."""
    (first, most), *rest = Counter(map(answer_key, answers)).most_common(2)
    if rest and rest[0][1] == most:
        return None
    return next(answer for answer in answers if answer_key(answer) == first)


def _teeth(sites: Iterable[Site]) -> list[str]:
    return sorted({site.tooth for site in sites if site.tooth})


def _once(values: Iterable[_T]) -> list[_T]:
    kept: list[_T] = []
    for value in values:
        if value not in kept:
            kept.append(value)
    return kept
