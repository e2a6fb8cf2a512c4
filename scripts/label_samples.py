"""Turn the MetaDent and DentVLM samples into tables of test labels, for the cards and benchmarks.

Usage: python scripts/label_samples.py DATA_FOLDER OUT_FOLDER
Every row is in the test split, which `cuspid train` measures on and never learns from.
"""

import csv
import json
import sys
from pathlib import Path

from cuspid.dental.conditions import conditions
from cuspid.dental.views import view_named_in
from cuspid.evaluation.suites.dentvlm.files import load_benchmark
from cuspid.vlm.parsing.answers import parse_answer

# One condition stands for each class. C6 is "plaque or calculus", C4 any gingival
# inflammation, and C14 any malalignment: the nearest that MetaDent has.
CLASSES = {
    "C1": "caries",
    "C2": "tooth_fracture",
    "C3": "tooth_wear",
    "C4": "gingivitis",
    "C5": "gingival_recession",
    "C6": "calculus",
    "C7": "tooth_discoloration",
    "C8": "missing_tooth",
    "C9": "residual_root",
    "C10": "fillings",
    "C11": "prosthetic_crown",
    "C12": "removable_denture",
    "C13": "dental_spacing",
    "C14": "dental_crowding",
    "C15": "orthodontic_brace",
    "C16": "invisible_orthodontic_attachment",
    "C17": "oral_ulcer",
    "C18": "oral_wound",
}
Rows = dict[Path, dict[str, str]]


def metadent(folder: Path) -> Rows:
    classes = json.loads((folder / "classification.json").read_text(encoding="utf-8"))
    return {
        path: {"view": "photo"}
        | {task: "yes" if key in classes[path.stem] else "no" for key, task in CLASSES.items()}
        for path in sorted((folder / "images").iterdir())
        if path.stem in classes
    }


def dentvlm(folder: Path) -> Rows:
    views = {path: view_named_in(path.stem) for path in sorted(folder.glob("data/imgs/**/*.jpg"))}
    rows = {path: {"view": str(view)} for path, view in views.items() if view}
    for question in load_benchmark(folder / "data" / "test_set.json").questions:
        task = str(question.task)
        if question.lang == "en" and conditions()[task].kind in ("yes_no", "class"):
            answer = parse_answer(str(question.truth), task).value
            rows[folder / question.row["images"][0]][task] = str(answer)
    return rows


def save(rows: Rows, data: Path, path: Path) -> None:
    columns = dict.fromkeys(["image", "split", *(key for row in rows.values() for key in row)])
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(columns))
        writer.writeheader()
        for image, row in rows.items():
            writer.writerow({"image": image.relative_to(data).as_posix(), "split": "test"} | row)


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    save(metadent(data / "metadent"), data, out / "metadent.csv")
    save(dentvlm(data / "dentvlm"), data, out / "dentvlm.csv")
