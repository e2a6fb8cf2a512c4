"""DentVLM's scorer: substrings of the first line, in the row's language only."""

import re
from collections import defaultdict
from statistics import fmean
from typing import Any

from cuspid.datasets.questions import Question, text_of
from cuspid.dental.conditions import Condition, Language, conditions
from cuspid.evaluation.suites.dentvlm.files import response_of
from cuspid.evaluation.suites.published import Published

_PAIRS = {
    ("yes_no", "en"): ("yes", "no"),
    ("yes_no", "zh"): ("是", "否"),
    ("normality", "en"): ("normal", "abnormal"),
    ("normality", "zh"): ("正常", "异常"),
}
_COLUMNS = {"right posterior": "右侧后牙区", "anterior": "前牙区", "left posterior": "左侧后牙区"}
_ARCHES = {
    "both the upper and lower": ("上、下", "UL"),
    "the upper": ("上", "U"),
    "the lower": ("下", "L"),
}


def _label(line: str, condition: Condition, lang: Language) -> str | None:
    if condition.kind == "class":
        numeral = re.search("I{1,3}", line.replace("Ⅰ", "I").replace("Ⅱ", "II").replace("Ⅲ", "III"))
        return numeral[0] if numeral else None
    (first, second), line = _PAIRS[condition.kind, lang], line.lower()
    if second in line:
        return None if first in line.replace(second, "") else second
    return first if first in line else None


def _hit_rate(line: str, truth: str, task: str, lang: Language) -> float:
    names = [conditions()[member].name(lang) for member in conditions()[task].members]
    if task == "facial_profile":
        names.append(_PAIRS["normality", lang][0])
    said, true = ({name for name in names if name in text.lower()} for text in (line, truth))
    return len(said) / len(true) if true and said <= true else 0


def _cells(text: str, lang: Language) -> set[tuple[str, str]]:
    return {
        (jaw, column)
        for column, column_zh in _COLUMNS.items()
        for arch, (arch_zh, jaws) in _ARCHES.items()
        if (
            f"{arch_zh}牙列的{column_zh}"
            if lang == "zh"
            else f"the {column} region of {arch} dentition"
        )
        in text.lower()
        for jaw in jaws
    }


def score(questions: list[Question], rows: list[dict[str, Any]]) -> Published:
    """Only the rows that are there count, and the truth is their own."""
    by_id, details = {question.id: question for question in questions}, []
    grades: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    for given in (row for row in rows if row["id"] in by_id):
        question, response = by_id[given["id"]], response_of(given)
        row = given if "gt_ans" in given else question.row
        task, lang, truth = str(question.task), question.lang, text_of(row["gt_ans"])
        condition, line = conditions()[task], response.split("\n")[0]
        if condition.kind == "labels":
            grade = _hit_rate(line, truth, task, lang)
        else:
            said = _label(line, condition, lang)
            grade = int(said is not None and said == _label(truth, condition, lang))
        grades[lang, "answer", task].append(grade)
        detail = {"id": question.id, "question": row.get("question"), "pred_response": response}
        detail |= {
            "pred_ans": line,
            "gt_ans": truth,
            "ans_score": grade,
            "images": row.get("images"),
        }
        if grade and row.get("area"):
            true, found = _cells(text_of(row["area"]), lang), _cells(response, lang)
            overlap = len(true & found) / (len(true | found) or 1)
            grades[lang, "area", task].append(overlap)
            detail |= {"area": row["area"], "area_score": overlap}
        details.append(detail)
    summary = {
        lang: _summary(grades, lang) for lang in ("zh", "en") if any(k[0] == lang for k in grades)
    }
    sheets = {f"score_output_{lang}.xlsx": _sheet(own) for lang, own in summary.items()}
    return Published(summary, {"answer_score.json": [summary, *details], **sheets})


def _summary(grades: dict[tuple[str, str, str], list[float]], lang: str) -> dict[str, Any]:
    def means(what: str, family: str, *, listing: bool = False) -> dict[str, float]:
        """A task without rows is 0. The authors' code fails where that is an accuracy."""
        values = {
            known.dentvlm: fmean(grades.get((lang, what, task), [0]))
            for task, known in conditions().items()
            if known.dentvlm and known.family == family and (known.kind == "labels") == listing
            if listing or what == "area" or (lang, what, task) in grades
        }
        return values if listing or not values else values | {"average": fmean(values.values())}

    return {
        "hit_rate": means("answer", "mal", listing=True),
        "area_iou": means("area", "dis"),
        "acc": {family: means("answer", family) for family in ("mal", "dis")},
    }


def _sheet(summary: dict[str, Any]) -> list[list[Any]]:
    parts = [(name, "", summary[name]) for name in ("hit_rate", "area_iou")]
    parts += [("acc", family, values) for family, values in summary["acc"].items()]
    rows = [[name, family, *pair] for name, family, values in parts for pair in values.items()]
    return [["Category", "Type", "Disease", "Value"], *rows]
