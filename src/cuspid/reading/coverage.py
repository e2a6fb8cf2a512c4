"""Which tasks the specialists answer, on which kind of image, and how surely."""

from collections import defaultdict

from cuspid.dental.views import PHOTO_VIEWS, View
from cuspid.reading.cephalogram import JAW_TASKS, tracing_tasks
from cuspid.reading.photo.bite import TYPES
from cuspid.reading.views import READERS
from cuspid.specialists.registry import Specialists


def kind_of(view: View) -> View:
    return "photo" if view in PHOTO_VIEWS else view


def coverage(specialists: Specialists) -> dict[str, dict[View, bool]]:
    """For each task and kind of image, whether the finding is experimental."""
    covered = defaultdict[str, dict[View, bool]](dict)
    for view in READERS:
        for specialist, tasks in specialists.reading(view):
            for task in tasks:
                weak = specialist.calibration(task).is_experimental or task in JAW_TASKS
                covered[task][kind_of(view)] = weak
    # These follow from other findings or from measurements, so no manifest declares them.
    for task, weak in tracing_tasks().items():
        covered[task]["lateral"] = weak
    covered[TYPES]["photo"] = True
    return dict(covered)


def described(kinds: dict[View, bool]) -> str:
    return ", ".join(f"{kind} (experimental)" if weak else kind for kind, weak in kinds.items())
