"""MetaDent's scorers. Images without a prediction, or without a source, are left out."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from statistics import fmean
from typing import Any

from cuspid.datasets.questions import Question
from cuspid.dental.photo_classes import photo_classes
from cuspid.evaluation.suites.published import Published

Samples = dict[str, dict[str, Any]]
Summarise = Callable[[list[dict[str, Any]]], dict[str, Any]]

_TYPES = ("multiple_choice", "judge")


def _counted(questions: list[Question]) -> dict[str, Question]:
    """The first question of each image that counts. With no sources at all, every image does."""
    sourced = [question for question in questions if "source" in question.groups] or questions
    return {question.cluster: question for question in sourced}


def _by_source(
    questions: list[Question], samples: Samples, model: str, summarise: Summarise
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The flat summary, and the content of the authors' `results.json`."""
    images, whole = _counted(questions), summarise(list(samples.values()))
    sources: dict[str, list[dict[str, Any]]] = {}
    for stem, sample in samples.items():
        for source in images[stem].groups.get("source", ()):
            sources.setdefault(source, []).append(sample)
    return whole, {model: whole} | {name: {model: summarise(own)} for name, own in sources.items()}


def _with_decimals(values: dict[str, float]) -> dict[str, float]:
    rounded = {
        f"{key}_decimal": float(Decimal(str(value)).quantize(Decimal("0.001"), ROUND_HALF_UP))
        for key, value in values.items()
    }
    return values | rounded


def _rates(right: float, added: float, missed: float) -> dict[str, float]:
    p, r = right / (right + added or 1), right / (right + missed or 1)
    return {"P": p, "R": r, "F1": 2 * p * r / (p + r or 1)}


def _averages(
    samples: list[dict[str, Any]], keys: tuple[str, ...] = ("P", "R", "F1")
) -> dict[str, Any]:
    totals = {key: float(sum(sample[key] for sample in samples)) for key in keys}
    means = {f"Avg_{key}": total / (len(samples) or 1) for key, total in totals.items()}
    named = {f"total_{key}": total for key, total in totals.items()}
    return named | {"count": float(len(samples))} | _with_decimals(means)


def _accuracies(counts: dict[str, float]) -> dict[str, float]:
    """A type without questions scores 1."""
    hits, asked = ([counts[f"{t}_{end}"] for t in _TYPES] for end in ("acc_count", "count"))
    shares = {f"{t}_acc": h / n if n else 1 for t, h, n in zip(_TYPES, hits, asked, strict=True)}
    return shares | {"total_acc": sum(hits) / (sum(asked) or 1)}


def score_vqa(questions: list[Question], results: dict[str, Any], model: str) -> Published:
    """Unanswered rows are left out, and the truth is each row's own."""
    samples, keys = {}, [f"{t}_{end}" for t in _TYPES for end in ("acc_count", "count")]
    for stem in (stem for stem in _counted(questions) if isinstance(results.get(stem), list)):
        counts: dict[str, float] = dict.fromkeys(keys, 0)
        for row in results[stem]:
            if (
                isinstance(row, dict)
                and row.get("AI_answer")
                and row.get("question_type") in _TYPES
            ):
                counts[f"{row['question_type']}_count"] += 1
                counts[f"{row['question_type']}_acc_count"] += row["AI_answer"] == row.get("answer")
        samples[stem] = counts | _accuracies(counts)

    def summarise(own: list[dict[str, Any]]) -> dict[str, Any]:
        totals = {key: float(sum(sample[key] for sample in own)) for key in keys}
        return totals | _with_decimals(_accuracies(totals))

    summary, nested = _by_source(questions, samples, model, summarise)
    return Published(summary, {"metric/results.json": nested, "metric/per_sample.json": samples})


def _ids(value: Any) -> set[str]:
    """Objects' ids. Bare strings are ignored, and any other shape is searched as text."""
    entries: list[Any] = value if isinstance(value, list) else [None]
    flat = [inner for entry in entries for inner in (entry if isinstance(entry, list) else [entry])]
    objects = [entry for entry in flat if not isinstance(entry, str)]
    if all(isinstance(entry, dict) and entry.keys() & {"id", "1"} for entry in objects):
        return {str(entry.get("id", entry.get("1"))) for entry in objects}
    return {key for key in photo_classes() if key in str(value)}


def score_classes(questions: list[Question], results: dict[str, Any], model: str) -> Published:
    classes, samples = list(photo_classes()), {}
    pairs = {
        stem: (set(question.truth), _ids(results[stem]))
        for stem, question in _counted(questions).items()
        if stem in results
    }
    for stem, (true, said) in pairs.items():
        counts = len(true & said) if true or said else 1, len(said - true), len(true - said)
        samples[stem] = (
            {key: int(key in said) if key in true else None for key in classes}
            | {"TP": counts[0], "FN": counts[2], "FP": counts[1], "TN": None}
            | {"Exact_Match": int(true == said), **_rates(*counts)}
        )

    def summarise(own: list[dict[str, Any]]) -> dict[str, Any]:
        summary: dict[str, Any] = {}
        for key in classes:
            hits = [sample[key] for sample in own if sample[key] is not None]
            summary |= {key: sum(hits), f"{key}_cnt": len(hits), f"Avg_{key}": fmean(hits or [0])}
        summary["total_C_cnt"] = sum(summary[f"{key}_cnt"] for key in classes)
        return summary | _averages(own, ("P", "R", "F1", "Exact_Match"))

    summary, nested = _by_source(questions, samples, model, summarise)
    overall, tables = _class_tables(pairs)
    files = {"results.json": nested, "per_sample.json": samples, **tables}
    return Published(summary | overall, {f"metric/{name}": own for name, own in files.items()})


def _class_tables(
    pairs: dict[str, tuple[set[str], set[str]]],
) -> tuple[dict[str, Any], dict[str, Any]]:
    classes, names = list(photo_classes()), ("Precision", "Recall", "F1")
    rows: list[list[Any]] = []
    for key in classes:
        calls = [(key in true, key in said) for true, said in pairs.values()]
        counts = [calls.count(call) for call in ((True, True), (False, True), (True, False))]
        rows.append([key, *counts, len(calls) - sum(counts), *_rates(*counts).values()])
    columns = list(zip(*rows, strict=True))
    overall = {
        "Macro": dict(zip(names, map(fmean, columns[5:]), strict=True)),
        "Micro": dict(zip(names, _rates(*map(sum, columns[1:4])).values(), strict=True)),
    }
    not_missed = [
        [stem, *("#".join(sorted(own)) or "None" for own in (true, said))]
        + [int(key in said or key not in true) for key in classes]
        for stem, (true, said) in pairs.items()
    ]
    return overall, {
        "classwise_metrics.csv": [["Class", "TP", "FP", "FN", "TN", *names], *rows],
        "overall_metrics.csv": [
            ["Metric", *names],
            *([k, *v.values()] for k, v in overall.items()),
        ],
        "results.csv": [
            ["ID", *classes],
            *([stem, *(int(key in said) for key in classes)] for stem, (_, said) in pairs.items()),
        ],
        "per_class_acc.csv": [
            ["ID", "Label", "Prediction", *classes],
            *not_missed,
            ["Accuracy"] * 3 + [1 - missed / (len(pairs) or 1) for missed in columns[3]],
        ],
    }


def score_captions(
    questions: list[Question],
    counts: dict[str, tuple[int, int, int]],
    bertscores: dict[str, dict[str, float]],
    model: str,
) -> Published:
    """A right caption of a healthy mouth scores 0."""
    images = _counted(questions)
    samples = {
        stem: dict(zip(("TP", "FP", "FN", "TN"), (*counts[stem], 0), strict=True))
        | _rates(*counts[stem])
        for stem in images
        if stem in counts
    }
    summary, nested = _by_source(questions, samples, model, _averages)
    files = {"metric/results.json": nested, "metric/confusion_matrix.json": samples}
    if similar := {stem: own for stem, own in bertscores.items() if stem in images}:
        whole, files["metric/bertscore.json"] = _by_source(questions, similar, model, _averages)
        summary = summary | {"BertScore": whole}
    return Published(summary, files)
