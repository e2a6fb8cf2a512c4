"""Verdicts and dentists' scores from a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cuspid.datasets.questions import load_by_image, text_of
from cuspid.errors import CuspidError
from cuspid.evaluation.judges.llm import caption_verdict
from cuspid.evaluation.judges.protocol import JudgeInput, Kind
from cuspid.evaluation.records import Verdict
from cuspid.evaluation.suites.mmoral.files import index_of
from cuspid.tables import Row, Table, read_table

_ID_KEYS = ("index", "id")
_RATER_KEYS = ("dentist", "rater", "reader")
_NOT_RATERS = (
    "question",
    "answer",
    "category",
    "prediction",
    "log",
    "comment",
    "comments",
    "note",
    "notes",
    "remark",
    "remarks",
)


class FileJudge:
    def __init__(self, path: Path, kind: Kind, encoding: str | None = None) -> None:
        self.name = f"file {path.name}"
        if path.suffix.lower() in (".json", ".jsonl"):
            entries = load_by_image(path)
        else:
            wanted = ("tp", "fp", "fn") if kind == "caption" else ("score",)
            rows = _table(path, set(wanted), ", ".join(wanted), encoding).rows
            entries = {
                index_of(row, *_ID_KEYS): {key: row.text(key).replace(",", ".") for key in wanted}
                | {"reason": row.text("log", "reason")}
                for row in rows
            }
        read = caption_verdict if kind == "caption" else _score_verdict
        self.given = {
            key: read(entry) or Verdict(reason=f"{path.name} has no usable verdict for it.")
            for key, entry in entries.items()
        }

    def verdicts(
        self, cases: Sequence[JudgeInput], repeat: int = 0
    ) -> Iterator[tuple[int, Verdict]]:
        lacking = Verdict(reason=f"The verdicts {self.name} does not list it.")
        return enumerate(self.given.get(case.question.id, lacking) for case in cases)


def _score_verdict(entry: Any) -> Verdict | None:
    fields = entry if isinstance(entry, dict) else {"score": entry}
    try:
        score = float(str(fields.get("score")))
    except ValueError:
        return None
    return Verdict(score=score, reason=text_of(fields.get("reason"))) if 0 <= score <= 1 else None


def _table(path: Path, wanted: set[str], needs: str, encoding: str | None) -> Table:
    return read_table(
        path,
        lambda keys: wanted <= keys and len(keys) > 1 and not keys.isdisjoint(_ID_KEYS),
        f"id and {needs}",
        encoding,
    )


def load_dentist_scores(path: Path, encoding: str | None = None) -> dict[str, dict[str, float]]:
    """By dentist and item. The table has a column per dentist, or `dentist` and `score`."""
    table = _table(path, set(), "each dentist's scores", encoding)
    long = "score" in table.headings and not table.headings.keys().isdisjoint(_RATER_KEYS)
    columns = ["score"] if long else [k for k in table.headings if k not in _ID_KEYS + _NOT_RATERS]
    scores: dict[str, dict[str, float]] = {}
    for row in table.rows:
        for key in columns:
            if (score := _score_in(row, key)) is not None:
                own = scores.setdefault(row.text(*_RATER_KEYS) if long else table.headings[key], {})
                if own.setdefault(item := index_of(row, *_ID_KEYS), score) != score:
                    raise CuspidError(f"{row.place}: item {item} has two scores from one dentist.")
    if not scores:
        raise CuspidError(f"{path} holds no scores.")
    return scores


def _score_in(row: Row, key: str) -> float | None:
    if (score := row.number(key)) is not None and not 0 <= score <= 1:
        raise CuspidError(f"{row.place}: a score should be from 0 to 1, not {score:g}.")
    return score
