"""Training and measuring the heads that classify a whole photo or slide, and their locator."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from cuspid.datasets.format import Split
from cuspid.dental.geometry import Box, area, iou, overlap
from cuspid.dental.views import PHOTO_VIEWS
from cuspid.specialists.backbone import DEPTH, Tokens, encode, squeezed
from cuspid.specialists.frames import Array
from cuspid.specialists.photos import CANVAS, Look, boxes_in, photo_features
from cuspid.specialists.runtime import Network
from cuspid.stats.intervals import proportion
from cuspid.training.specialists.calibrating import Assessment, held_out, keep_held_out
from cuspid.training.specialists.heads import Samples, check_both_kinds
from cuspid.training.specialists.job import Case, Entry, Figure, Job, labelled_in, named
from cuspid.training.specialists.photo_samples import Copy, copy_of, harsh, resaved, restained

_CELLS_INSIDE, _CELLS_OUTSIDE = 20, 30
_PRESUMED = 0.15
"""How much a negative counts that no labeller stated."""


def _groups(job: Job, split: Split) -> list[list[Entry]]:
    if job.recipe.trains == "histology":
        return job.entries(split, "histology")
    return job.entries(split, *PHOTO_VIEWS)


def _boxes(entry: Entry, task: str) -> list[Box]:
    """As fractions of the image."""
    size = np.tile((entry.item.width, entry.item.height), 2)
    own = (label.box for label in entry.item.labels if label.condition == task and label.box)
    return [tuple((box / size).tolist()) for box in own]


def _is_boxed(entries: list[Entry]) -> bool:
    return any(label.box for entry in entries for label in entry.item.labels)


def _truths(job: Job, entries: list[Entry], *, presuming: bool) -> list[list[bool | None]]:
    """Of one dataset's images. Class folders say that the photos outside a folder are negative."""
    dataset = entries[0].dataset
    sorted_by = set() if _is_boxed(entries) else labelled_in(dataset)
    is_silent = labelled_in(dataset).isdisjoint(job.recipe.conditions)
    absent = sorted_by | set(job.recipe.rare if presuming and is_silent else ())
    return [
        [
            False
            if task in absent and not entry.mentions(task)
            else dataset.state(entry.item, task)
            for task in job.recipe.conditions
        ]
        for entry in entries
    ]


def _is_silent(job: Job, entries: list[Entry]) -> bool:
    return all(truth is None for own in _truths(job, entries, presuming=False) for truth in own)


def train(job: Job) -> None:
    backbone, tasks = job.remembering("backbone"), job.recipe.conditions
    images, cells, cases = Samples(), Samples(), []
    boxed = [
        task
        for task in tasks
        if "sites" in job.recipe.heads
        and any(_boxes(entry, task) for group in _groups(job, "train") for entry in group)
    ]
    rng = np.random.default_rng(job.recipe.seed)
    for entries in job.progress(_groups(job, "train")):
        stated = _truths(job, entries, presuming=False)
        for entry, own, truths in zip(
            entries, stated, _truths(job, entries, presuming=True), strict=True
        ):
            if all(truth is None for truth in truths):
                continue
            # Presumed negatives need no altered copies: there are plenty of them.
            count = job.kernel("main").copies if any(truth is not None for truth in own) else 1
            pixels = entry.pixels()
            copies = [copy_of(pixels, number) for number in range(count)]
            seen = [encode(squeezed(copy.pixels, CANVAS), backbone) for copy in copies]
            for column, (task, truth) in enumerate(zip(tasks, own, strict=True)):
                if truth is not None and task not in boxed and not _is_boxed(entries):
                    cases.append((entry.case(task, truth), len(images), column))
            trust = [_PRESUMED if truth is None else 1 for truth in own]
            images.add(seen[0].whole, [(photo_features(tokens), truths) for tokens in seen], trust)
            if any(_boxes(entry, task) for task in boxed):
                pairs = zip(copies[:2], seen, strict=False)
                rows = [row for c, t in pairs for row in _cells(entry, boxed, c, t, rng)]
                cells.add(seen[0].whole, rows)
    check_both_kinds(images, tasks)
    network, scores = images.fit(job, "main", job.recipe.trains, conditions=tasks)
    scored = [case._replace(score=float(scores[row, column])) for case, row, column in cases]
    keep_held_out(job, network, scored)
    (job.out / f"{job.recipe.trains}-sites.onnx").unlink(missing_ok=True)
    if boxed:
        cells.fit(job, "sites", f"{job.recipe.trains}-sites", conditions=boxed)


def _cells(
    entry: Entry, tasks: list[str], copy: Copy, tokens: Tokens, rng: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """Some of the tokens, each with the share of its cell that each task's boxes cover."""
    rows, columns = tokens.grid.shape[:2]
    covered = np.zeros((rows * 8, columns * 8, len(tasks)), np.float32)
    for n, task in enumerate(tasks):
        for box in _boxes(entry, task):
            corners = np.clip(copy.follow(box), 0, 1) * np.tile((columns * 8, rows * 8), 2)
            x1, y1, x2, y2 = corners.round().astype(int)
            covered[y1:y2, x1:x2, n] = 1
    shares = covered.reshape(rows, 8, columns, 8, -1).mean((1, 3)).reshape(-1, len(tasks))
    inside = shares.max(1) > 0.3
    for kind, count in ((inside, _CELLS_INSIDE), (~inside, _CELLS_OUTSIDE)):
        for cell in rng.permutation(np.flatnonzero(kind))[:count]:
            yield tokens.grid.reshape(-1, DEPTH)[cell].copy(), shares[cell]


def evaluate(job: Job) -> list[Figure]:
    backbone, head = job.remembering("backbone"), job.specialists()[job.recipe.trains]
    tasks, distances = head.settings["conditions"], list[float]()
    locator = job.specialists().locator_of(job.recipe.trains)

    def cases_of(
        groups: list[list[Entry]],
        change: Callable[[Array], Array] = np.asarray,
        presuming: bool = False,
    ) -> list[Case]:
        cases = []
        for entries in groups:
            for entry, truths in zip(
                entries, _truths(job, entries, presuming=presuming), strict=True
            ):
                known = dict(zip(job.recipe.conditions, truths, strict=True))
                if any(truth is not None for truth in truths):
                    seen = Look.at(change(entry.pixels()), backbone).impression(head, locator)
                    distances.append(seen.distance)
                    cases += [
                        entry.case(task, truth, seen.scores[task])
                        for task in tasks
                        if (truth := known.get(task)) is not None
                    ]
        return cases

    assessment = Assessment(job, head, "image")
    whole = [group for group in _groups(job, "val") if not _is_boxed(group)]
    val = cases_of(whole)
    assessment.learn_familiar(distances)
    for task in tasks:
        assessment.calibrate(task, val, held_out(job, head))
    assessment.check([case for case in val if case.task in assessment.widened], "val")
    assessment.check(cases_of(whole, partial(resaved, size_wh=(200, 150))), "val, resaved")
    if job.recipe.trains == "photo-findings":
        assessment.check(cases_of(whole, harsh), "val, at steep contrast")
    if job.recipe.trains == "histology":
        assessment.check(cases_of(whole, restained), "val, in other colours")
    assessment.check(cases_of(_groups(job, "test")), "test")
    for split in ("val", "test"):
        silent = [own for own in _groups(job, split) if _is_silent(job, own)]
        assessment.check(cases_of(silent, presuming=True), f"{split}, presumed free of it")
    if locator:
        for entries in filter(_is_boxed, _groups(job, "val")):
            assessment.figures += _box_figures(entries, backbone, locator)
    return assessment.save()


def _box_figures(entries: list[Entry], backbone: Network, locator: Network) -> Iterator[Figure]:
    for task in locator.settings["conditions"]:
        touching, matching = [], []
        for entry in (entry for entry in entries if _boxes(entry, task)):
            response = Look.at(entry.pixels(), backbone).responses(locator)[task]
            first = [np.divide(box, 1000).tolist() for box in boxes_in(response, (1000, 1000))[:1]]
            pairs = [(ours, true) for ours in first for true in _boxes(entry, task)]
            touching.append(any(overlap(a, b) > min(area(a), area(b)) / 2 for a, b in pairs))
            matching.append(any(iou(a, b) >= 0.3 for a, b in pairs))
        for measure, hits in (
            ("half covers or lies in", touching),
            ("has IoU ≥ 0.3 with", matching),
        ):
            if hits:
                yield Figure(
                    measure=f"{task}: the first box {measure} a labelled one "
                    f"({sum(hits)} of {len(hits)})",
                    data=named(entries),
                    estimate=proportion(sum(hits), len(hits)),
                )
