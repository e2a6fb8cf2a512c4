"""The audit of one or several datasets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from statistics import median

import numpy as np
from pydantic import BaseModel, ConfigDict

from cuspid.datasets.auditing.copies import find_copies
from cuspid.datasets.auditing.pool import Member
from cuspid.datasets.auditing.shortcuts import Shortcut, cues_of, find_shortcuts
from cuspid.datasets.format import Item, Label
from cuspid.dental.geometry import iou
from cuspid.imaging.picture import Picture
from cuspid.jobs.progress import Progress, silent

SAME_PLACE = 0.8


class _AuditModel(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Census(_AuditModel):
    images: int
    patients: int
    without_patient: int
    age: dict[str, float] | None
    """`n`, `min`, `median` and `max`, over patients where they are known."""
    sex: dict[str, int]
    views: dict[str, int]
    classes: dict[str, int]


class Conflict(_AuditModel):
    paths: list[str]
    message: str


class AuditProblem(_AuditModel):
    path: str
    error: str


class Audit(_AuditModel):
    format: int = 1
    images: int
    classes: dict[str, int]
    """Labels by class, as the source spells it."""
    splits: dict[str, Census]
    duplicates: list[list[str]]
    exact_duplicates: list[list[str]]
    leaks: list[str]
    """Images in val or test that have a copy in train."""
    patient_leaks: list[str]
    """Images in val or test whose patient is in train too."""
    benchmark_leaks: list[str]
    """Images in train that have a copy in one of the benchmarks given."""
    conflicts: list[Conflict]
    shortcuts: list[Shortcut]
    problems: list[AuditProblem]


def run_audit(
    members: Sequence[Member], problems: list[AuditProblem], progress: Progress = silent
) -> Audit:
    cues: dict[int, list[float]] = {}

    def load(n: int) -> Picture:
        picture, dataset, item = members[n].load(), members[n].dataset, members[n].item
        if dataset and item:
            item.check_size(picture)
            cues[n] = cues_of(picture, dataset.path_of(item).stat().st_size)
        return picture

    copies = find_copies([partial(load, n) for n in range(len(members))], progress)
    groups, exact = (
        [[members[n] for n in group] for group in own if any(members[n].item for n in group)]
        for own in (copies.groups, copies.exact)
    )
    items = [member.item for member in members if member.item]
    trained = {member.patient for member in members if member.split == "train"} - {None}
    held = ("val", "test")
    return Audit(
        images=len(items),
        classes=_classes(items),
        splits={
            split: _census(own)
            for split in ("train", *held)
            if (own := [member for member in members if member.split == split])
        },
        duplicates=[[member.name for member in group] for group in groups],
        exact_duplicates=[[member.name for member in group] for group in exact],
        leaks=_with_copy(groups, held, "train"),
        patient_leaks=[m.name for m in members if m.split in held and m.patient in trained],
        benchmark_leaks=_with_copy(groups, ("train",), "benchmark"),
        conflicts=[
            *(conflict for group in groups for conflict in _between_copies(group)),
            *(conflict for member in members for conflict in _within(member)),
        ],
        shortcuts=list(_shortcuts(members, cues, copies.groups)),
        problems=problems
        + [
            AuditProblem(path=members[n].name, error=error)
            for n, error in copies.unreadable.items()
        ],
    )


def _classes(items: list[Item]) -> dict[str, int]:
    """A free-text note counts under its condition."""
    names = (
        (label.condition if item.notes else None) or label.name
        for item in items
        for label in item.labels
    )
    return dict(sorted(Counter(names).items()))


def _census(members: list[Member]) -> Census:
    items = [member.item for member in members if member.item]
    people = defaultdict(list)
    for n, (member, item) in enumerate(zip(members, items, strict=True)):
        people[member.patient or n].append(item)
    known = ([item.age for item in own if item.age is not None] for own in people.values())
    ages = [own[0] for own in known if own]
    sexes = (next((i.sex for i in own if i.sex), "not stated") for own in people.values())
    return Census(
        images=len(items),
        patients=len({member.patient for member in members} - {None}),
        without_patient=sum(member.patient is None for member in members),
        age={"n": len(ages), "min": min(ages), "median": median(ages), "max": max(ages)}
        if ages
        else None,
        sex=Counter(sexes),
        views=Counter(item.view or "not stated" for item in items),
        classes=_classes(items),
    )


def _with_copy(groups: list[list[Member]], splits: tuple[str, ...], other: str) -> list[str]:
    mixed = (group for group in groups if any(member.split == other for member in group))
    return [member.name for group in mixed for member in group if member.split in splits]


def _meaning(label: Label) -> str:
    return " ".join(filter(None, (label.condition, label.answer))) or label.name


def _said(item: Item) -> set[str]:
    """An item's labels without tooth numbers, which differ in a mirrored copy."""
    return {_meaning(a) for a in item.labels if not a.uncertain and (a.condition or not a.tooth)}


def _between_copies(group: list[Member]) -> Iterator[Conflict]:
    """Copies within a source must have equal labels; across sources, no contradicting ones."""
    labelled = [(m, m.dataset, m.item) for m in group if m.dataset and m.item]
    paths = [member.name for member, _, _ in labelled]
    named = {label.condition for _, _, item in labelled for label in item.labels if label.condition}
    if disputed := [
        condition
        for condition in sorted(named)
        if {True, False} <= {dataset.state(item, condition) for _, dataset, item in labelled}
    ]:
        yield Conflict(paths=paths, message=f"Both present and absent: {', '.join(disputed)}")
        return
    by_source = defaultdict(set)
    for _, dataset, item in labelled:
        by_source[dataset.folder].add(" + ".join(sorted(_said(item))))
    for said in (own - {""} for own in by_source.values()):
        if len(said) > 1:
            yield Conflict(paths=paths, message=f"Copies differ: {' / '.join(sorted(said))}")


def _within(member: Member) -> Iterator[Conflict]:
    labels = member.item.labels[:500] if member.item else []
    messages = {
        f"One place is both {a.name} and {b.name}"
        for a, b in combinations(labels, 2)
        if _exclusive(a, b)
        and (iou(a.box, b.box) >= SAME_PLACE if a.box and b.box else a.box == b.box)
    }
    numbers = Counter(a.tooth for a in labels if a.tooth and not a.condition)
    messages |= {f"Tooth {tooth} is labelled {n} times" for tooth, n in numbers.items() if n > 1}
    yield from (Conflict(paths=[member.name], message=message) for message in sorted(messages))


def _exclusive(a: Label, b: Label) -> bool:
    if a.condition and b.condition:
        graded = a.condition == b.condition and a.answer != b.answer
        return graded or [a.condition, b.condition].count("normality") == 1
    return bool(a.box and a.tooth and b.tooth and a.tooth != b.tooth)


def _shortcuts(
    members: Sequence[Member], cues: dict[int, list[float]], groups: list[list[int]]
) -> Iterator[Shortcut]:
    clusters, by_source = np.arange(len(members)), defaultdict(list)
    for group in groups:
        clusters[group] = group[0]
    for n in sorted(cues):
        if (dataset := members[n].dataset) and (item := members[n].item):
            by_source[dataset.header.name].append((n, _said(item)))
    for name, own in by_source.items():
        rows = [n for n, _ in own]
        values = np.array([cues[n] for n in rows])
        yield from find_shortcuts(name, values, [said for _, said in own], clusters[rows])
