"""Measuring the classifier of the whole dentition."""

from cuspid.specialists.panoramic.dentition import YES, mouth_findings
from cuspid.specialists.panoramic.teeth import find_teeth
from cuspid.training.specialists.assessment import Answered, Assessment, CardMetric, observe
from cuspid.training.specialists.films import labelled_films
from cuspid.training.specialists.job import Job


def measure(job: Job) -> list[CardMetric]:
    specialist, teeth = job.trained(), job.cached(job.specialists()["teeth"].model)
    answers: dict[str, list[Answered]] = {task: [] for task in specialist.manifest.outputs}
    for film in labelled_films(job, "val"):
        chances = mouth_findings(film.grey, find_teeth(film.grey, teeth), specialist)
        for entry in film.entries:
            for task, chance in chances.items():
                if (truth := entry.state(task)) is not None:
                    verdict = "yes" if chance >= YES else "no"
                    answers[task].append(Answered(observe(entry, task, truth), chance, verdict))
    assessment = Assessment(job, specialist.manifest, "image")
    for task, own in answers.items():
        if task in specialist.manifest.tasks:
            assessment.rate(task, own)
        else:
            assessment.tabulate(task, own, "val")
    return assessment.save()
