"""How far a judge agrees with itself and with dentists."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, stdev

from cuspid.datasets.questions import Question
from cuspid.errors import CuspidError
from cuspid.evaluation.records import JudgeAgreement, Metric, Stability
from cuspid.stats.significance import spearman
from cuspid.stats.tally import mean


def stability(
    questions: Sequence[Question], passes: list[dict[str, float]]
) -> dict[str, Stability]:
    """Of the mean score, overall and by category, over the items that every pass scored."""
    groups = defaultdict(list)
    for question in questions:
        if all(question.id in scores for scores in passes):
            own = (*question.groups.get("category", ()), *question.groups.get("source", ()))
            for name in ("all", *own):
                groups[name].append(question.id)
    by_name = {}
    for name, ids in groups.items():
        means = [fmean(scores[item] for item in ids) for scores in passes]
        middle, sd = fmean(means), stdev(means)
        by_name[name] = Stability(
            scores=means, mean=middle, sd=sd, cv=sd / middle if middle else None
        )
    return by_name


def agreement(
    questions: Sequence[Question], judged: dict[str, float], dentists: dict[str, dict[str, float]]
) -> dict[str, JudgeAgreement]:
    by_name = {}
    for dentist, given in dentists.items():
        # A spreadsheet drops the zeros in front of an id.
        scores = {key.lstrip("0"): score for key, score in given.items()} | given
        rows = [
            (q.cluster, judged[q.id], theirs)
            for q in questions
            if q.id in judged
            and (theirs := scores.get(q.id, scores.get(q.id.lstrip("0")))) is not None
        ]
        signed = mean((cluster, ours - theirs) for cluster, ours, theirs in rows).estimate()
        absolute = mean((cluster, abs(ours - theirs)) for cluster, ours, theirs in rows).estimate()
        if signed is None or absolute is None:
            if judged:
                raise CuspidError(f"None of the ids that '{dentist}' scored is a judged item.")
            continue
        by_name[dentist] = JudgeAgreement(
            n=len(rows),
            difference=Metric(**signed.model_dump()),
            absolute_difference=Metric(**absolute.model_dump()),
            spearman=spearman([row[1] for row in rows], [row[2] for row in rows]),
        )
    return by_name
