"""From scores on unseen images to a calibration, a measured performance and a card's figures."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from cuspid.dental.report import MIN_POSITIVES, Performance
from cuspid.files import read_text, write_text
from cuspid.specialists.frames import Array
from cuspid.specialists.measured import Calibration, Measured
from cuspid.specialists.runtime import Network
from cuspid.stats.calibration import auroc, calibration_error, platt, resampled, uncertain_band
from cuspid.stats.intervals import Estimate, bootstrap, f1, ratio
from cuspid.training.specialists.job import Case, Figure, Job

FOLDS = 5
UNFAMILIAR_SHARE = 0.02
"""Of the validation images, those furthest from the training images get a warning."""


class Answer(NamedTuple):
    case: Case
    probability: float
    verdict: str


def fit(cases: list[Case]) -> Calibration:
    scored = [case for case in cases if case.score is not None]
    scores, truth = np.array([c.score for c in scored]), np.array([c.truth for c in scored])
    if len(set(truth)) < 2:
        return Calibration()
    slope, intercept = platt(scores, truth)
    line = Calibration(slope=round(slope, 4), intercept=round(intercept, 4))
    low, high = uncertain_band(line.probability(scores))
    return line.model_copy(update={"low": round(low, 2), "high": max(round(high, 2), 0.01)})


def answered(cases: Iterable[Case], calibration: Calibration) -> list[Answer]:
    pairs = ((c, 0 if c.score is None else float(calibration.probability(c.score))) for c in cases)
    return [Answer(case, chance, calibration.verdict(chance)) for case, chance in pairs]


def folds_by_image(images: list[str]) -> Array:
    names, index = np.unique(images, return_inverse=True)
    return np.asarray(np.random.default_rng(0).permutation(len(names))[index] % FOLDS)


def cross_validated(cases: list[Case]) -> list[Answer]:
    """Each case is answered with a calibration that was fitted without its image."""
    folds, answers = folds_by_image([case.image for case in cases]), []
    for fold in range(FOLDS):
        others = fit([case for case, own in zip(cases, folds, strict=True) if own != fold])
        answers += answered((c for c, own in zip(cases, folds, strict=True) if own == fold), others)
    return answers


def estimates(answers: list[Answer]) -> dict[str, Estimate | None]:
    """Intervals resample whole images."""
    images = np.unique([answer.case.image for answer in answers], return_inverse=True)[1]
    truth = np.array([answer.case.truth for answer in answers])
    chances = np.array([answer.probability for answer in answers])
    yes, unsure = (np.array([a.verdict == v for a in answers]) for v in ("yes", "uncertain"))

    def per_image(*marks: Array) -> Array:
        return np.column_stack([np.bincount(images, own.astype(float)) for own in marks])

    return {
        "AUROC": resampled(auroc, chances, truth, images),
        "Sensitivity": bootstrap(per_image(yes & truth, truth), ratio),
        "Specificity": bootstrap(per_image(~yes & ~truth, ~truth), ratio),
        "Precision": bootstrap(per_image(yes & truth, yes), ratio) if truth.any() else None,
        "F1": bootstrap(per_image(yes & truth, yes, truth), f1) if truth.any() else None,
        "Uncertain": bootstrap(per_image(unsure, np.ones_like(truth)), ratio),
        "Calibration error": resampled(calibration_error, chances, truth, images),
    }


@dataclass
class Assessment:
    """Collects what is stored beside a network, and what its card says."""

    job: Job
    network: Network
    unit: Literal["image", "tooth"]
    figures: list[Figure] = field(default_factory=list)
    measured: Measured = field(default_factory=Measured)
    widened: set[str] = field(default_factory=set)
    """Tasks for which val had too few true cases."""

    def calibrate(self, task: str, val: list[Case], held_out: Iterable[Case] = ()) -> Calibration:
        """Where val has too few true cases, the train split's cross-validated scores join it."""
        cases, part = [case for case in val if case.task == task], "val"
        sources = {case.source for case in cases}
        more = [case for case in held_out if case.task == task and case.source in sources]
        if more and sum(case.truth for case in cases) < MIN_POSITIVES:
            cases, part = cases + more, "val and cross-validated train"
            self.widened.add(task)
        self.measured.tasks[task] = fit(cases)
        if cases:
            self.rate(task, cross_validated(cases), part)
        return self.measured[task]

    def rate(self, task: str, answers: list[Answer], part: str = "val") -> None:
        """Take these answers as the task's performance."""
        sources = list(dict.fromkeys(answer.case.source for answer in answers))
        found = self.tabulate(task, answers, f"{', '.join(sources)} {part}")
        for source in sources if len(sources) > 1 else []:
            self.tabulate(task, [a for a in answers if a.case.source == source], f"{source} {part}")
        area, caught, cleared = found["AUROC"], found["Sensitivity"], found["Specificity"]
        if area and caught and cleared:
            positives = sum(answer.case.truth for answer in answers)
            self._record(
                task,
                (caught.value, cleared.value, area.value),
                positives,
                sources,
                found["Precision"],
            )

    def rate_each(self, answers: list[Answer]) -> None:
        """For tasks that are answered by a rule, with no calibration to fit."""
        for task in dict.fromkeys(answer.case.task for answer in answers):
            self.rate(task, [answer for answer in answers if answer.case.task == task])

    def record_classes(
        self, task: str, shares: Array, said: Array, truth: Array, sources: list[str]
    ) -> None:
        """The mean over the classes, each against the rest. `said` is -1 for an abstention."""
        classes = np.arange(shares.shape[1])
        true, named = truth[:, None] == classes, said[:, None] == classes
        if true.any(0).all():
            values = (
                float(((named & true).sum(0) / true.sum(0)).mean()),
                float(((~named & ~true).sum(0) / (~true).sum(0)).mean()),
                float(np.mean([auroc(shares[:, k], true[:, k]) for k in classes])),
            )
            self._record(task, values, int(true.sum(0).min()), sources)

    def _record(
        self,
        task: str,
        values: Iterable[float],
        positives: int,
        sources: list[str],
        precision: Estimate | None = None,
    ) -> None:
        """Store sensitivity, specificity and AUROC."""
        sensitivity, specificity, area = (round(value, 3) for value in values)
        headers = (own.header for own in self.job.datasets if own.header.name in sources)
        performance = Performance(
            sensitivity=sensitivity,
            specificity=specificity,
            auroc=area,
            precision=round(precision.value, 3) if precision else None,
            positives=positives,
            unit=self.unit,
            data=", ".join(sources),
            model_labelled=any("model-labelled" in header.labelled_by for header in headers),
        )
        self.measured.tasks[task] = self.measured[task].model_copy(
            update={"performance": performance}
        )

    def check(self, cases: list[Case], part: str) -> None:
        """Figures for other images, as the calibrated network answers them."""
        for task, source in dict.fromkeys((case.task, case.source) for case in cases):
            own = (case for case in cases if (case.task, case.source) == (task, source))
            self.tabulate(task, answered(own, self.measured[task]), f"{source} {part}")

    def tabulate(self, task: str, answers: list[Answer], data: str) -> dict[str, Estimate | None]:
        found = estimates(answers) if answers else {}
        data += f"; {sum(answer.case.truth for answer in answers)} true of {len(answers)}"
        self.figures += [
            Figure(measure=f"{task}: {name}", data=data, estimate=estimate, cell=(task, name))
            for name, estimate in found.items()
        ]
        return found

    def learn_familiar(self, distances: list[float]) -> None:
        if len(distances) >= MIN_POSITIVES:
            self.measured.unfamiliar = round(float(np.quantile(distances, 1 - UNFAMILIAR_SHARE)), 3)

    def save(self) -> list[Figure]:
        """Without validation images, what was stored before stays."""
        if self.measured.tasks:
            self.measured.weights = self.network.digest
            text = self.measured.model_dump_json(indent=1, exclude_none=True)
            write_text(self.network.path.with_suffix(".json"), text + "\n")
        return self.figures


_CASES = TypeAdapter(list[Case])


def keep_held_out(job: Job, network: Network, cases: list[Case]) -> None:
    write_text(job.checkpoint(network.digest, ".json"), _CASES.dump_json(cases).decode())


def held_out(job: Job, network: Network) -> list[Case]:
    """The train split's cross-validated scores, if this network was trained in this folder."""
    path = job.checkpoint(network.digest, ".json")
    return _CASES.validate_json(read_text(path)) if path.is_file() else []
