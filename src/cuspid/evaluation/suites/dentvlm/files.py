"""DentVLM's test set and prediction files."""

import re
from pathlib import Path
from typing import Any

from cuspid.datasets.questions import Benchmark, ImageFiles, Question, text_of
from cuspid.dental.conditions import Language, conditions, plain
from cuspid.dental.views import VIEWS
from cuspid.errors import CuspidError
from cuspid.files import read_json_values, rows_in

_ID = re.compile(r"(en|zh)_(dis|mal)_(.*)_([^_]+)", re.IGNORECASE)
_PATIENT = re.compile(r"item[^_]+")


def _rows(path: Path) -> list[dict[str, Any]]:
    rows = rows_in(read_json_values(path))
    for number, row in enumerate(rows, 1):
        if not (isinstance(row, dict) and isinstance(row.get("id"), str)):
            raise CuspidError(
                f"{path}: row {number} should be an object with an 'id', as DentVLM's."
            )
    return rows


def load_benchmark(path: Path) -> Benchmark:
    """`path` is the test set, or its folder, or the authors' repository."""
    if path.is_dir():
        nested = path / "data" / "test_set.json"
        path = nested if nested.is_file() else path / "test_set.json"
    tasks = {plain(c.dentvlm): task for task, c in conditions().items() if c.dentvlm}
    folder, questions = path.absolute().parent, []
    for row in _rows(path):
        name = text_of(row["id"])
        parts, images = _ID.fullmatch(name.strip()), row.get("images") or []
        if parts is None or (task := tasks.get(plain(parts[4]))) is None:
            raise CuspidError(
                f"{path}: the id '{name[:80]}' should be language_family_image_task, with one of "
                "DentVLM's 36 tasks, such as en_dis_panoramic_12_Caries."
            )
        if lacking := [key for key in ("question", "gt_ans") if not text_of(row.get(key)).strip()]:
            raise CuspidError(f"{path}: {name} has no '{lacking[0]}'.")
        names = tuple(map(text_of, images if isinstance(images, list) else [images]))
        patient, condition = _PATIENT.match(parts[3]), conditions()[task]
        view = next((view for view in VIEWS if view in parts[3].split("_")), None)
        lang: Language = "zh" if parts[1].lower() == "zh" else "en"
        groups = {
            "language": lang,
            "family": condition.family,
            "language_and_family": f"{lang} {condition.family}",
            "view": view,
            "task": task,
        }
        questions.append(
            Question(
                id=name,
                text=text_of(row["question"]).replace("<image>", "").strip(),
                truth=text_of(row["gt_ans"]),
                cluster=patient[0] if patient else parts[3],
                images=ImageFiles(folder, names) if names else None,
                groups={key: (group,) for key, group in groups.items() if group},
                task=task,
                lang=lang,
                view=view,
                area=text_of(row["area"]) if row.get("area") is not None else None,
                row=row,
            )
        )
    return Benchmark(path, questions)


def is_patients(question: Question) -> bool:
    """Whether the question's cluster is a patient with several views."""
    return bool(_PATIENT.fullmatch(question.cluster))


def load_answers(path: Path) -> list[dict[str, Any]]:
    """`answer.json` that does not exist, or a folder, stands for the shards `answer0.json`, ..."""
    folder, stem = (path, "answer") if path.is_dir() else (path.parent, path.stem)
    shards = [] if path.is_file() else sorted(folder.glob("*.json"))
    shards = [s for s in shards if re.fullmatch(rf"{re.escape(stem)}\d*", s.stem)]
    return [row for shard in shards or [path] for row in _rows(shard)]


def response_of(row: dict[str, Any]) -> str:
    return text_of(row.get("pred_response", row.get("pred_rat")))
