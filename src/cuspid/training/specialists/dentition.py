"""Training and measuring the classifier of the whole dentition."""

from cuspid.specialists.panoramic_findings import MOUTH_CANVAS, YES, mouth_findings, mouth_window
from cuspid.specialists.teeth import find_teeth
from cuspid.training.specialists.calibrating import Answer, Assessment
from cuspid.training.specialists.job import Figure, Job, pose_of
from cuspid.training.specialists.windows import Window, train_on_windows


def train(job: Job) -> None:
    specialists, windows = job.specialists(), []
    for entries in job.entries("train", "panoramic"):
        for entry in entries:
            states = tuple(entry.dataset.state(entry.item, c) for c in job.recipe.conditions)
            if any(state is not None for state in states):
                grey, _ = entry.grey(640)
                grey = pose_of(entry, grey, specialists).undo(grey)
                found = find_teeth(grey, specialists["teeth"])
                windows.append(Window(grey, *mouth_window(found), states))
    train_on_windows(job, windows, MOUTH_CANVAS, mirror=True)


def evaluate(job: Job) -> list[Figure]:
    specialists, answers = job.specialists(), []
    for entry in (entry for entries in job.entries("val", "panoramic") for entry in entries):
        grey = entry.picture().grey()
        found = find_teeth(grey, specialists["teeth"])
        for task, chance in mouth_findings(grey, found, specialists["dentition"]).items():
            if (truth := entry.dataset.state(entry.item, task)) is not None:
                verdict = "yes" if chance >= YES else "no"
                answers.append(Answer(entry.case(task, truth), chance, verdict))
    assessment = Assessment(job, specialists["dentition"], "image")
    assessment.rate_each(answers)
    return assessment.save()
