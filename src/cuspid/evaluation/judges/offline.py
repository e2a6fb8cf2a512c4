"""The default judge. It compares the facts that two texts state, and needs no model."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from statistics import fmean

from cuspid.dental.photo_classes import class_of
from cuspid.dental.related import likeness
from cuspid.evaluation.facts import Facts, Reference
from cuspid.evaluation.geometry import distances, matched_ious
from cuspid.evaluation.judges.protocol import JudgeInput, counted
from cuspid.evaluation.records import Verdict

BY_WORDS = "word overlap"
"""Begins the reason where the truth holds nothing that the vocabulary knows."""
BOX_SHARE = 0.2
TOOTH_SHARE = 0.5
LANDMARK_REACH = 0.2
"""A point earns nothing this far off, in units of the true landmarks' largest distance apart."""


class OfflineJudge:
    name = "offline-1"

    def verdicts(
        self, cases: Sequence[JudgeInput], repeat: int = 0
    ) -> Iterator[tuple[int, Verdict]]:
        for index, case in enumerate(cases):
            question = case.question
            if case.kind == "answer":
                yield index, judge_answer(question.text, str(question.truth), case.reply)
            else:
                truths = [str(question.truth)] if question.findings is None else question.findings
                yield index, judge_caption(truths, question.doubted, case.reply)


def kinds_of_finding(texts: Iterable[str]) -> set[str]:
    """Conditions of one MetaDent class count once, under its id."""
    return {class_of(task) or task for text in texts for task in Facts(text).findings}


def judge_caption(truths: Iterable[str], doubted: Iterable[str], caption: str) -> Verdict:
    true = kinds_of_finding(truths)
    said = kinds_of_finding([caption]) - (kinds_of_finding(doubted) - true)
    parts = {"right": true & said, "added": said - true, "missed": true - said}
    reason = "; ".join(f"{name}: {', '.join(sorted(own))}" for name, own in parts.items() if own)
    return counted(len(parts["right"]), len(parts["added"]), len(parts["missed"]), reason)


def judge_answer(question: str, reference: str, reply: str) -> Verdict:
    """The mean over the kinds of fact that the reference holds."""
    asked, truth, said = Facts(question), Reference(reference, question), Facts(reply)
    if truth.yes_or_no and said.yes_or_no and truth.yes_or_no != said.yes_or_no:
        return Verdict(score=0, reason=f"says {said.yes_or_no}")
    parts = _measured(truth, said)
    if not parts or truth.findings.keys() - asked.stances.keys():
        parts |= _content(asked, truth, said)
    if not parts and not truth.boxes:
        parts = {BY_WORDS: _word_overlap(asked, truth, said)}
    score = fmean(parts.values()) if parts else 1.0
    if truth.boxes:
        share = BOX_SHARE if parts else 1.0
        overlaps = matched_ious(truth.boxes, said.boxes)
        credit = sum(min(overlap / 0.75, 1) for overlap in overlaps)
        parts["boxes"] = credit / max(len(truth.boxes), len(said.boxes))
        score *= 1 - share + share * parts["boxes"]
    reason = ", ".join(f"{name} {value:.2f}" for name, value in parts.items())
    return Verdict(score=round(score, 4), reason=reason)


def _measured(truth: Reference, said: Facts) -> dict[str, float]:
    parts: dict[str, float] = {}
    if truth.count is not None:
        parts["count"] = said.count == truth.count
    if truth.stage is not None:
        parts["stage"] = max(1 - abs(said.stage - truth.stage) / 2, 0) if said.stage else 0
    if truth.dental_class:
        parts["class"] = said.dental_class == truth.dental_class
    if points := truth.landmarks.values():
        reach = LANDMARK_REACH * max(*(math.dist(a, b) for a in points for b in points), 250)
        misses = distances(truth.landmarks, said.landmarks)
        parts["landmarks"] = sum(max(1 - miss / reach, 0) for miss in misses) / len(points)
    return parts


def _content(asked: Facts, truth: Facts, said: Facts) -> dict[str, float]:
    # A question about one condition supplies it to an answer that gives only "yes" or teeth.
    topic = next(iter(asked.stances)) if len(asked.stances) == 1 else None
    named = asked.teeth() | Facts(asked.text.replace("?", ".")).teeth()
    true, claims = dict.fromkeys(truth.findings, 1.0), dict(said.findings)
    for facts, found in ((truth, true), (said, claims)):
        located = facts.teeth() - named or facts.boxes
        if topic and topic not in facts.stances and facts.yes_or_no != "no":
            found.update({topic: 1.0} if facts.yes_or_no or (located and not found) else {})
    if true:
        return {"findings": _findings(true, claims, truth, said, topic, named)}
    if teeth := truth.teeth() - named:
        return {"teeth": _share(teeth, said.teeth() - named)}
    if truth.denied or truth.all_clear or truth.yes_or_no == "no":
        relevant = truth.denied | ({topic} if topic else set())
        sweeping = truth.all_clear or not relevant
        wrong = [weight for task, weight in claims.items() if sweeping or task in relevant]
        agrees = said.all_clear or said.yes_or_no == (truth.yes_or_no or "no")
        agrees = agrees or bool(said.denied if sweeping else said.denied & relevant)
        return {"absence": 1 - max(wrong, default=0) if agrees else 0.0}
    return {"yes or no": said.yes_or_no == truth.yes_or_no} if truth.yes_or_no else {}


def _findings(
    true: dict[str, float],
    claims: dict[str, float],
    truth: Facts,
    said: Facts,
    topic: str | None,
    named: set[str],
) -> float:
    """Recall, with part credit for related conditions and some right teeth, less false findings."""
    if not claims:
        return 0.0
    credits = []
    for task in true:
        best = max(claims, key=lambda claim: _likeness(task, claim) * (1 + claims[claim]))
        credit = 0.0 if task in said.denied else _likeness(task, best) * (1 + claims[best]) / 2
        if credit and (teeth := truth.teeth(task) - named):
            share = 1.0 if task == topic else TOOTH_SHARE
            credit *= 1 - share + share * _share(teeth, said.teeth(best) - named)
        credits.append(credit)
    false = sum(
        weight * (2 if claim in truth.denied else 1 - max(_likeness(task, claim) for task in true))
        for claim, weight in claims.items()
    )
    return fmean(credits) * len(true) / (len(true) + false / 2)


@cache
def _likeness(first: str, second: str) -> float:
    return 1.0 if first == second else likeness().get((first, second), 0.0)


def _share(true: set[str], said: set[str]) -> float:
    return len(true & said) / len(true | said)


def _word_overlap(asked: Facts, truth: Facts, said: Facts) -> float:
    given = {word for word, _ in asked.words}
    true, own = ({w for w in facts.words if w[0] not in given} for facts in (truth, said))
    if not true:  # the answer is one of the alternatives that the question offers
        true, own = truth.words, said.words
    if not true:
        return float(truth.text.casefold().strip(" .") == said.text.casefold().strip(" ."))
    return 2 * len(true & own) / (len(true) + len(own))
