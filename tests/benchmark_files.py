"""Small benchmarks in each authors' format."""

import base64
import csv
import io
import json

import numpy as np
from PIL import Image

import cuspid
from helpers import save_image

OPTIONS = ["Caries", "Implant", "Crown", "Filling"]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    return path


def shade(n, size_wh=(64, 48)):
    return np.full((size_wh[1], size_wh[0], 3), 10 * n % 256, np.uint8)


def dentvlm_row(n, truth, task="Caries", lang="en", **fields):
    name = fields.pop("id", f"{lang}_dis_panoramic_{n}_{task}")
    row = {"id": name, "question": f"Question {n}?", "gt_ans": truth}
    return row | {"images": [f"imgs/{n}.png"]} | fields


def dentvlm_file(folder, rows):
    for n, row in enumerate(rows):
        save_image(folder / row["images"][0], shade(n))
    return write(folder / "test.json", rows)


def score_dentvlm(folder, rows, replies, **options):
    """A reply of `...` leaves its row out."""
    answers = [r | {"pred_response": x} for r, x in zip(rows, replies, strict=True) if x is not ...]
    data = write(folder / "test.json", rows)
    return cuspid.score("dentvlm", data, write(folder / "answer.json", answers), **options)


def vqa_row(n, answer="B", kind="multiple_choice"):
    texts = ["True", "False"] if kind == "judge" else OPTIONS
    choice = dict(zip("ABCD", texts, strict=False))
    return {"question_type": kind, "question": f"Question {n}?", "choice": choice, "answer": answer}


def score_metadent(folder, task, truth, results, **options):
    write(folder / f"{task}.json", truth)
    results = write(folder / "model" / "results.json", results)
    return cuspid.score(f"metadent-{task}", folder, results, **options)


def encoded(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG")
    return base64.b64encode(buffer.getvalue()).decode()


def table(path, rows, separator="\t"):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    return path


def mmoral_row(n, answer, category="Teeth", question="What is seen?", options=(), image=None):
    row = {"index": n, "image": encoded(shade(n)) if image is None else image}
    row |= {"question": question, "answer": answer, "category": category}
    return row | {f"option{k}": text for k, text in enumerate(options, 1)}


def score_mmoral(folder, rows, replies, **options):
    answers = [{"index": r["index"], "prediction": x} for r, x in zip(rows, replies, strict=True)]
    data = table(folder / "bench.tsv", rows)
    return cuspid.score("mmoral", data, table(folder / "predictions.tsv", answers), **options)


def value(scores, metric):
    return scores.metrics[metric].value
