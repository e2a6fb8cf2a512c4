"""Training and measuring the head for disease and past treatment of single teeth."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from cuspid.datasets.format import Label, Split
from cuspid.dental.geometry import bounds
from cuspid.dental.report import MIN_POSITIVES
from cuspid.specialists.arch import stances_of
from cuspid.specialists.frames import Array, Frame, fit_within, shrink
from cuspid.specialists.panoramic_findings import WORKING_SIDE, is_childs, mouth_findings
from cuspid.specialists.teeth import Dentition, find_teeth
from cuspid.specialists.tooth_conditions import (
    TREATED,
    TREATMENTS,
    ToothScores,
    score_teeth,
    tooth_features,
)
from cuspid.specialists.tooth_crops import Place, levelled, places_of
from cuspid.specialists.view import Pose, guess_view
from cuspid.training.specialists.augment import other_device
from cuspid.training.specialists.calibrating import (
    Answer,
    Assessment,
    answered,
    cross_validated,
    fit,
    held_out,
    keep_held_out,
)
from cuspid.training.specialists.heads import Samples, check_both_kinds
from cuspid.training.specialists.job import Case, Entry, Figure, Job, labelled_in
from cuspid.training.specialists.matching import place_under
from cuspid.training.specialists.photo_samples import recompressed, resaved, seeded

log = logging.getLogger(__name__)

_HEALTHY = "normality"
_SOUND_ALTERED = 0.3
_UNBOXED, _ELSEWHERE = 0.05, 0.25
"""What an unboxed tooth counts for, and a case of a dataset that boxes no healthy teeth."""


@dataclass(frozen=True)
class _Film:
    """One panoramic with what every dataset says of it."""

    entries: list[tuple[Entry, set[str]]]
    """Each with the conditions that its dataset labels."""
    grey: Array
    pose: Pose
    dentition: Dentition
    is_childs: bool

    @cached_property
    def places(self) -> list[Place]:
        """None where the reader would assess none."""
        return [] if self.is_childs or not self.dentition.teeth else places_of(self.dentition)

    def marked(self, *conditions: str) -> list[str | None]:
        """The tooth of each label of these conditions; None for one that lies on no tooth."""
        labels = (label for entry, _ in self.entries for label in entry.item.labels)
        return [self._tooth_of(label) for label in labels if label.condition in conditions]

    def _tooth_of(self, label: Label) -> str | None:
        item, boxes = self.entries[0][0].item, {place.fdi: place.box for place in self.places}
        if not label.box:
            return label.tooth if label.tooth in boxes else None
        size = (item.width, item.height)
        corners = self.pose.follow(np.reshape(label.box, (2, 2)), size)
        zoom = np.divide(self.grey.shape[::-1], size[::-1] if self.pose.turns % 2 else size)
        return place_under(bounds((corners * zoom).tolist()), boxes)

    def source(self, task: str) -> Entry | None:
        """Whose labels say, tooth by tooth, where a condition is. Any treatment marks a tooth."""
        for names in ({task}, set(TREATMENTS) if task == TREATED else set()):
            for entry, labelled in self.entries:
                own = (label for label in entry.item.labels if label.condition in names)
                if names & labelled and all(label.box or label.tooth for label in own):
                    return entry
        return None

    def truths(self, task: str) -> list[bool | None]:
        """For each place. A treated tooth whose treatment nobody named is unknown for each kind."""
        if not self.source(task):
            return [None] * len(self.places)
        true = self.marked(task, *(TREATMENTS if task == TREATED else ()))
        unnamed = set(self.marked(TREATED)) - set(self.marked(*TREATMENTS))
        unknown = unnamed if task in TREATMENTS else set()
        return [None if place.fdi in unknown else place.fdi in true for place in self.places]

    @cached_property
    def looked_at(self) -> Array | None:
        """Where healthy teeth are boxed too, the boxed teeth are those that a labeller judged."""
        labelled = self.entries[0][1]
        boxed = self.marked(*labelled)
        return (
            np.array([p.fdi in boxed for p in self.places], bool) if _HEALTHY in labelled else None
        )

    def trust(self, task: str, is_rare: bool) -> Array:
        """For each place. Labellers overlook disease, so an unboxed tooth is weak evidence."""
        if not is_rare:
            return np.ones(len(self.places))
        if self.looked_at is not None:
            return np.where(self.looked_at, 1, _UNBOXED)
        return np.where([bool(own) for own in self.truths(task)], _ELSEWHERE, _UNBOXED)

    def cases(self, task: str, scores: Array) -> list[Case]:
        if not (entry := self.source(task)):
            return []
        pairs = zip(self.truths(task), scores.tolist(), strict=True)
        seen = [entry.case(task, truth, score) for truth, score in pairs if truth is not None]
        return seen + [entry.case(task, True)] * self.marked(task).count(None)


def _films(
    job: Job, split: Split, change: Callable[[Array], Array] = np.asarray
) -> Iterator[_Film]:
    view, teeth, mouth = map(job.remembering, ("view", "teeth", "dentition"))
    files = defaultdict(list)
    for entries in job.entries(split, "panoramic"):
        labelled = labelled_in(entries[0].dataset)
        for entry in entries:
            files[entry.dataset.path_of(entry.item)].append((entry, labelled))
    for number, own in enumerate(files.values()):
        if number % 100 == 0:
            log.info("Encoding %s panoramics: %d of %d", split, number, len(files))
        grey = fit_within(change(own[0][0].picture().grey()), WORKING_SIDE)
        upright = all(entry.dataset.header.upright for entry, _ in own)
        pose = Pose() if upright else Pose(guess_view(grey, view).pose.turns)
        found = find_teeth(grey := pose.undo(grey), teeth)
        child = is_childs(mouth_findings(grey, found, mouth), stances_of(found))
        yield _Film(own, grey, pose, found, child)


def train(job: Job) -> None:
    backbone, tasks, samples = job.remembering("backbone"), job.recipe.conditions, Samples()
    cases: list[Case] = []
    for film in (film for film in _films(job, "train") if film.places):
        even = levelled(film.grey, film.dentition)
        truths = list(zip(*map(film.truths, tasks), strict=True))
        canvases = [(n, place.frame.cut(even), 1.0) for n, place in enumerate(film.places)]
        for number in range(1, job.kernel("main").copies):
            # Sound teeth are altered too, or being altered would itself suggest a finding.
            shares = np.where([any(own) for own in truths], 1, _SOUND_ALTERED)
            for n in np.flatnonzero(seeded(even, number).random(len(shares)) < shares).tolist():
                canvases.append((n, _altered(even, film.places[n].frame, number), 1 / shares[n]))
        trust = np.column_stack([film.trust(task, task in job.recipe.rare) for task in tasks])
        # Until the head is solved, a case's score holds its row.
        rows = np.arange(len(film.places)) + len(samples)
        cases += [case for task in tasks for case in film.cases(task, rows)]
        look = fit_within(film.dentition.maps.canvas, 448)[4::8, 4::8].ravel().astype(np.float32)
        own = [(tooth_features(canvas, backbone), truths[n]) for n, canvas, _ in canvases]
        samples.add(look, own, [trust[n] * weight for n, _, weight in canvases])
    check_both_kinds(samples, tasks)
    network, scores = samples.fit(job, "main", "tooth-conditions", conditions=tasks)
    for n, case in enumerate(cases):
        if case.score is not None:
            cases[n] = case._replace(score=float(scores[int(case.score), tasks.index(case.task)]))
    keep_held_out(job, network, cases)


def _altered(even: Array, frame: Frame, number: int) -> Array:
    rng = seeded(frame.cut(even), number)
    middle = np.divide(frame.size_wh, 2)
    jog = Frame.around(
        middle * rng.normal(1, 0.05, 2),
        2 * middle * rng.normal(1, 0.05, 2),
        frame.size_wh,
        degrees=rng.normal(0, 4),
        mirror=bool(rng.random() < 0.3),
    )
    moved = Frame(jog.matrix @ np.vstack([frame.matrix, (0, 0, 1)]), frame.size_wh)
    coarse = fit_within(moved.cut(even), int(rng.integers(55, 113)))
    return shrink(
        recompressed(other_device(coarse, rng, 0.7), int(rng.integers(55, 96))), frame.size_wh
    )


def evaluate(job: Job) -> list[Figure]:
    backbone, head = job.remembering("backbone"), job.specialists()["tooth-conditions"]
    tasks, assessment = head.settings["conditions"], Assessment(job, head, "tooth")

    def read(split: Split, change: Callable[[Array], Array]) -> list[tuple[_Film, ToothScores]]:
        unread = ToothScores([], dict.fromkeys(tasks, np.zeros(0)), 0)
        return [
            (
                film,
                score_teeth(film.grey, film.dentition, backbone, head) if film.places else unread,
            )
            for film in _films(job, split, change)
        ]

    def cases_of(films: list[tuple[_Film, ToothScores]]) -> list[Case]:
        return [c for film, own in films for t in tasks for c in film.cases(t, own.scores[t])]

    val = read("val", np.asarray)
    cases, more = cases_of(val), held_out(job, head)
    boxed = list(_over_boxed_teeth(val, tasks))
    for task in tasks:
        judged = [case for case in boxed if case.task == task]
        if task in job.recipe.rare and sum(case.truth for case in judged) >= MIN_POSITIVES:
            # Only these teeth have a known truth; but reports quote the figures over all teeth.
            assessment.measured.tasks[task] = calibration = fit(judged)
            assessment.rate(task, answered((c for c in cases if c.task == task), calibration))
            data = f"{judged[0].source} val, the boxed teeth that it is calibrated on"
            assessment.tabulate(task, cross_validated(judged), data)
        else:
            assessment.calibrate(task, cases, more)
    assessment.learn_familiar([own.distance for film, own in val if film.places])
    _rate_any_treatment(assessment, val)
    assessment.check(cases_of(read("val", partial(resaved, size_wh=(600, 300)))), "val, resaved")
    whole = [
        entry.case(task, truth, float(own.scores[task].max()))
        for film, own in read("test", np.asarray)
        for entry, _ in film.entries
        for task in tasks
        if film.places and (truth := entry.dataset.state(entry.item, task)) is not None
    ]
    assessment.check(whole, "test, per image")
    return assessment.save()


def _over_boxed_teeth(films: list[tuple[_Film, ToothScores]], tasks: list[str]) -> Iterator[Case]:
    for film, own in films:
        if (boxed := film.looked_at) is not None:
            for task in tasks:
                cases = film.cases(task, own.scores[task])
                yield from (case for n, case in enumerate(cases) if n >= len(boxed) or boxed[n])


def _rate_any_treatment(assessment: Assessment, films: list[tuple[_Film, ToothScores]]) -> None:
    """Whether the four kinds, between them, mark the treated teeth."""
    answers: list[Answer] = []
    for film, own in films:
        kinds = [
            answered(film.cases(TREATED, own.scores[kind]), assessment.measured[kind])
            for kind in TREATMENTS
            if kind in own.scores
        ]
        for each in zip(*kinds, strict=True):
            answers.append(max(each, key=lambda a: (a.verdict == "yes", a.probability)))
    if answers:
        assessment.tabulate(TREATED, answers, f"{answers[0].case.source} val, as any of the kinds")
