"""Training and measuring the classifier of the whole dentition."""

from cuspid.specialists.panoramic_findings import MOUTH_CANVAS, mouth_findings, mouth_window
from cuspid.specialists.teeth import find_teeth
from cuspid.stats.intervals import proportion
from cuspid.training.job import Figure, Job, named, pose_of
from cuspid.training.windows import Window, train_on_windows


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
    specialists, figures = job.specialists(), []
    for entries in job.entries("val", "panoramic"):
        said = []
        for entry in entries:
            grey = entry.picture().grey()
            found = find_teeth(grey, specialists["teeth"])
            said.append(mouth_findings(grey, found, specialists["dentition"]))
        for condition in job.recipe.conditions:
            for measure, state in (("sensitivity", True), ("specificity", False)):
                right = [
                    (probabilities[condition] >= 0.5) == state
                    for entry, probabilities in zip(entries, said, strict=True)
                    if entry.dataset.state(entry.item, condition) is state
                ]
                if right:
                    figures.append(
                        Figure(
                            measure=f"{condition}: {measure} ({sum(right)} of {len(right)})",
                            data=named(entries),
                            estimate=proportion(sum(right), len(right)),
                        )
                    )
    return figures
