"""MetaDent's three tasks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from cuspid.datasets.questions import Benchmark, Question, text_of
from cuspid.dental.photo_classes import photo_classes
from cuspid.errors import CuspidError
from cuspid.evaluation.judges.offline import kinds_of_finding
from cuspid.evaluation.records import Grade, Graded, StatedAnswer, Verdict
from cuspid.evaluation.suites.base import (
    Asking,
    Replies,
    Suite,
    calls_in,
    grade_option,
    listed_options,
    replied,
)
from cuspid.evaluation.suites.metadent import files, published
from cuspid.evaluation.suites.published import Published
from cuspid.stats.confusion import class_averages
from cuspid.stats.tally import Tally
from cuspid.vlm.parsing.answers import Parsed
from cuspid.vlm.parsing.classes import parse_classes
from cuspid.vlm.parsing.embedded import json_in
from cuspid.vlm.parsing.sections import split_sections

_classes = lru_cache(4096)(parse_classes)


class _MetaDent(Suite):
    task: files.Task

    def load(self, path: Path, sources: Path | None, encoding: str | None = None) -> Benchmark:
        return files.load_benchmark(path, self.task, sources)

    def _as_files(self, results: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        lines = ({stem: value} for stem, value in results.items())
        return results, {"results.json": dict(sorted(results.items())), "results.jsonl": lines}


def _set_values(prefix: str, right: int, added: int, missed: int) -> dict[str, float]:
    """Precision, recall and F1, which are 1 if both sets are empty."""
    nothing = float(not (right or added or missed))
    return {
        f"{prefix}_f1": nothing or 2 * right / (2 * right + added + missed),
        f"{prefix}_precision": nothing or right / (right + added or 1),
        f"{prefix}_recall": nothing or right / (right + missed or 1),
    }


class Vqa(_MetaDent):
    name = "metadent-vqa"
    task = "vqa"
    headline = "accuracy"
    breakdown = ("accuracy", "choice_accuracy", "true_false_accuracy")
    prompt_keys = ("vqa",)

    def prompt(self, question: Question, asking: Asking) -> str:
        return asking.prompts.fill("vqa", question=question.text, options=listed_options(question))

    def read(self, path: Path, questions: list[Question], encoding: str | None) -> Replies:
        """A row belongs to the question with its text, or to that in its place if it has none."""
        results, texts = files.load_results(path), []
        waiting = defaultdict(list)
        for question in questions:
            waiting[question.cluster, question.text.strip()].append(question)
        for stem, rows in results.items():
            for number, row in enumerate(rows if isinstance(rows, list) else [], 1):
                fields = row if isinstance(row, dict) else {"AI_answer": row}
                name = f"{stem}-{number}"
                if "question" in fields:
                    same = waiting[stem, text_of(fields["question"]).strip()]
                    same.sort(key=lambda question: question.row["choice"] != fields.get("choice"))
                    name = same.pop(0).id if same else f"{name} (another question)"
                texts.append((name, text_of(fields.get("AI_answer"))))
        rows = [row for own in results.values() if isinstance(own, list) for row in own]
        if rows and all(isinstance(row, dict) and "AI_answer" not in row for row in rows):
            raise CuspidError(f"{path} holds no predictions: no row has an 'AI_answer'.")
        return Replies(texts, results)

    def grade(self, question: Question, reply: str, verdict: Verdict | None) -> Grade:
        grade = grade_option(question, reply)
        grade.values[f"{question.groups['type'][0]}_accuracy"] = grade.values["accuracy"]
        return grade

    def store(self, items: list[Graded]) -> tuple[Any, dict[str, Any]]:
        results = defaultdict(list)
        for item, reply in replied(items):
            answer = {"AI_answer": item.grade.parsed, "AI_reason": reply}
            results[item.question.cluster].append(item.question.row | answer)
        return self._as_files(dict(results))

    def published(
        self, items: list[Graded], stored: Any, verdicts: dict[str, Verdict], model: str
    ) -> Published:
        return published.score_vqa([item.question for item in items], stored, model)


class Classification(_MetaDent):
    name = "metadent-classification"
    task = "classification"
    headline = "image_f1"
    breakdown = ("image_f1", "exact_match", "macro_f1", "micro_f1")
    prompt_keys = ("classification",)

    def prompt(self, question: Question, asking: Asking) -> str:
        lines = (f"{key}: {known.name} ({known.scope})" for key, known in photo_classes().items())
        return asking.prompts.fill("classification", classes="\n".join(lines))

    def read(self, path: Path, questions: list[Question], encoding: str | None) -> Replies:
        results = files.load_results(path)
        return Replies([(stem, text_of(value)) for stem, value in results.items()], results)

    def grade(self, question: Question, reply: str, verdict: Verdict | None) -> Grade:
        return self._grade(question, _classes(reply))

    def grade_stated(self, question: Question, stated: StatedAnswer) -> Grade:
        return self._grade(question, stated.parsed)

    def _grade(self, question: Question, parsed: Parsed) -> Grade:
        true = set(question.truth)
        ignored = kinds_of_finding(question.doubted) - true
        said, answered = set(parsed.value or ()) - ignored, parsed.value is not None
        values = _set_values("image", len(true & said), len(said - true), len(true - said))
        values["exact_match"] = float(true == said)
        if not answered:
            values = dict.fromkeys(values, 0.0)
        calls = {
            key: (key in true, key in said if answered else None)
            for key in photo_classes()
            if key not in ignored
        }
        return Grade(parsed.value, parsed.status, values["image_f1"], values, calls, question.truth)

    def metrics(self, items: Sequence[Graded]) -> dict[str, Tally]:
        return class_averages(calls_in(items))

    def store(self, items: list[Graded]) -> tuple[Any, dict[str, Any]]:
        """Like the authors' files, these have no entry for a reply that could not be read."""
        return self._as_files(
            {
                item.question.id: [
                    {"id": key, "name": photo_classes()[key].name, "evidence": ""}
                    for key in item.grade.parsed
                ]
                for item, _ in replied(items)
                if item.grade.parsed is not None
            }
        )

    def published(
        self, items: list[Graded], stored: Any, verdicts: dict[str, Verdict], model: str
    ) -> Published:
        return published.score_classes([item.question for item in items], stored, model)


def caption_of(reply: str) -> str:
    """The prose of a reply, which may be the authors' JSON."""
    text = split_sections(reply).answer
    content = json_in(text) if text[:1] in "{`" else None
    return text_of(content.get("description", text)) if isinstance(content, dict) else text


class Captioning(_MetaDent):
    name = "metadent-captioning"
    task = "captioning"
    headline = "findings_f1"
    breakdown = ("findings_f1", "findings_precision", "findings_recall", "bertscore_f1")
    prompt_keys = ("captioning",)
    pass_mark = 0.5
    judged = "caption"

    def prompt(self, question: Question, asking: Asking) -> str:
        return asking.prompts.fill("captioning")

    def read(self, path: Path, questions: list[Question], encoding: str | None) -> Replies:
        results = files.load_results(path)
        return Replies([(stem, caption_of(text_of(v))) for stem, v in results.items()], results)

    def grade(self, question: Question, reply: str, verdict: Verdict | None) -> Grade:
        if verdict is None or verdict.counts is None:
            return Grade(None, "unreadable", 0.0, _set_values("findings", 0, 0, 1))
        right, _, missed = verdict.counts
        values = _set_values("findings", *verdict.counts)
        values |= {"findings_f1_abnormal": values["findings_f1"]} if right + missed else {}
        return Grade(caption_of(reply), "answered", values["findings_f1"], values)

    def majority(self, questions: list[Question]) -> dict[str, str]:
        """One reference caption with the commonest set of findings, for every image."""
        kinds = [frozenset(kinds_of_finding([str(question.truth)])) for question in questions]
        caption = questions[kinds.index(Counter(kinds).most_common(1)[0][0])].truth
        return {question.id: str(caption) for question in questions}

    def store(self, items: list[Graded]) -> tuple[Any, dict[str, Any]]:
        return self._as_files(
            {item.question.id: {"description": caption_of(reply)} for item, reply in replied(items)}
        )

    def published(
        self, items: list[Graded], stored: Any, verdicts: dict[str, Verdict], model: str
    ) -> Published:
        counts = {stem: verdict.counts for stem, verdict in verdicts.items() if verdict.counts}
        names = {"P": "bertscore_precision", "R": "bertscore_recall", "F1": "bertscore_f1"}
        similar = {
            item.question.id: {key: item.grade.values[name] for key, name in names.items()}
            for item in items
            if item.grade.parsed and names["F1"] in item.grade.values
        }
        return published.score_captions([item.question for item in items], counts, similar, model)
