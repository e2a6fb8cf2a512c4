"""The built-in reader against untuned SmolVLMs on the MetaDent and DentVLM samples.

Usage: python perf/read_transfer.py DATASET... [--models NAME...]
The datasets are those that `scripts/train_specialists.sh DATA WORK import` makes. Every model gets
the yes/no questions that the built-in reader answers. `uncertain` and `failed` are wrong.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from cuspid.datasets.format import Dataset, load_dataset
from cuspid.dental.conditions import conditions
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport, Usage
from cuspid.reading.exam import Exam
from cuspid.reading.models import open_model
from cuspid.reading.reader import CaseReader
from cuspid.stats.intervals import bootstrap

SMOL = ["hf:HuggingFaceTB/SmolVLM-256M-Instruct", "hf:HuggingFaceTB/SmolVLM-500M-Instruct"]
Counts = list[list[int]]
"""For each image: true cases found, true cases, other cases cleared, other cases."""


def counted(image: ImageReport, truths: dict[str, bool]) -> list[int]:
    answers = {finding.task: finding.answer for finding in image.findings}
    counts = []
    for state, word in ((True, "yes"), (False, "no")):
        own = [task for task, truth in truths.items() if truth is state]
        counts += [sum(answers.get(task) == word for task in own), len(own)]
    return counts


def compare(dataset: Dataset, exams: dict[str, Exam]) -> dict[str, Counts]:
    results, reader = defaultdict(list), CaseReader()
    for item in dataset.items:
        states = {
            task: state
            for task, condition in conditions().items()
            if condition.kind == "yes_no" and (state := dataset.state(item, task)) is not None
        }
        if not states:
            continue
        picture = dataset.picture(item)
        image, _ = replace(reader, view=item.view).read_picture(Path("image"), picture)
        truths = {f.task: states[f.task] for f in image.findings if f.task in states}
        if not truths:
            continue
        results["builtin"].append(counted(image, truths))
        for name, exam in exams.items():
            blank = image.model_copy(update={"findings": [], "warnings": []})
            usage = Usage(model=name, grounded=False)
            replace(exam, tasks=frozenset(truths)).examine(blank, picture, usage)
            results[name].append(counted(blank, truths))
    return results


def report(title: str, results: dict[str, Counts]) -> bool:
    values = {}
    for name, counts in results.items():
        found, true, cleared, other = np.sum(counts, 0)
        if estimate := bootstrap(counts, lambda a, b, c, d: (a / b + c / d) / 2):
            values[name] = estimate.value
            print(
                f"{title}, {name}: balanced accuracy {estimate.value:.2f} ({estimate.low:.2f} to "
                f"{estimate.high:.2f}); yes {found} of {true}, no {cleared} of {other}"
            )
    return values.pop("builtin", 0) > max([0.5, *values.values()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--models", nargs="*", default=SMOL)
    arguments = parser.parse_args()
    exams = {
        name: Exam(open_model(name, {}), Phrases(), grounding=False, rationales="none")
        for name in arguments.models
    }
    pooled, passed = defaultdict(list), True
    for dataset in map(load_dataset, arguments.datasets):
        results = compare(dataset, exams)
        passed &= report(dataset.header.name, results)
        for name, counts in results.items():
            pooled[name] += counts
    sys.exit(not (report("pooled", pooled) and passed))
