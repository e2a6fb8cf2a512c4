"""An audit as tables and a contact sheet."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath

from cuspid.datasets.auditing.audit import Audit, Census
from cuspid.datasets.auditing.pool import Member
from cuspid.datasets.pages import PageSection, Strip, Tile, save_page, tile

PAGE_FILE = "audit.html"
MAX_STRIPS = 60
MAX_TILES = 16
EXAMPLES = 7
MAX_ROWS = 200


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def census_table(audit: Audit) -> list[list[object]]:
    def row(split: str, own: Census) -> list[object]:
        age = "{median:g} ({min:g} to {max:g})".format(**own.age) if own.age else "not stated"
        patients = str(own.patients or "no ids")
        if own.patients and own.without_patient:
            patients += f" (+{own.without_patient} images without an id)"
        sex = _tally(own.sex) if set(own.sex) != {"not stated"} else "not stated"
        return [split, own.images, patients, age, sex]

    rows = [row(split, own) for split, own in audit.splits.items()]
    return [["Split", "Images", "Patients", "Median age", "Sex"], *rows]


def class_table(audit: Audit) -> list[list[object]]:
    splits = audit.splits.values()
    rows: list[list[object]] = [
        [name, *(own.classes.get(name, 0) for own in splits)] for name in audit.classes
    ]
    return [["Class", *audit.splits], *rows[:MAX_ROWS]] if rows else []


def findings(audit: Audit) -> dict[str, int]:
    return {
        "Groups of copies": len(audit.duplicates),
        "Groups of exact copies": len(audit.exact_duplicates),
        "Held-out images with a copy in train": len(audit.leaks),
        "Held-out images of a patient in train": len(audit.patient_leaks),
        "Training images with a copy in a benchmark": len(audit.benchmark_leaks),
        "Conflicting labels": len(audit.conflicts),
        "Shortcuts": len(audit.shortcuts),
        "Broken files and labels": len(audit.problems),
    }


def save_audit_page(path: Path, audit: Audit, members: Sequence[Member]) -> None:
    by_name, leaked = {m.name: m for m in members}, {*audit.leaks, *audit.benchmark_leaks}

    def shown(member: Member) -> Tile:
        short = "/".join(PurePath(member.name).parts[-2:])
        flag = "leak" if member.name in leaked else ""
        return tile(lambda: member.load().pixels, member.split, short, flag=flag)

    def strip(names: Sequence[str], title: str = "") -> Strip:
        own = sorted((by_name[name] for name in names), key=lambda m: m.split == "train")
        kept = own if len(own) <= MAX_TILES else own[: MAX_TILES // 2] + own[-MAX_TILES // 2 :]
        return Strip([shown(member) for member in kept], title or f"{len(own)} copies")

    def first(count: int) -> str:
        return f"The first {MAX_STRIPS} of {count}; --json lists all." if count > MAX_STRIPS else ""

    by_class = defaultdict(list)
    for member in random.Random(0).sample(members, len(members)):
        for name in (
            {a.name for a in member.item.labels if a.condition or not a.tooth}
            if member.item
            else ()
        ):
            by_class[name].append(member.name)
    groups = sorted(audit.duplicates, key=leaked.isdisjoint)
    cues = [[s.dataset, s.name, s.cue, f"{s.auroc:.2f}"] for s in audit.shortcuts]
    broken = [[problem.path, problem.error] for problem in audit.problems[:MAX_ROWS]]
    sections = [
        PageSection("Findings", table=[("Check", "Found"), *findings(audit).items()]),
        PageSection("Splits", table=census_table(audit)),
        PageSection("Labels", table=class_table(audit)),
        PageSection(
            "Shortcuts",
            "These cues predict a class without any look at the mouth.",
            [["Dataset", "Class", "Cue", "AUROC"], *cues] if cues else [],
        ),
        PageSection(
            "Broken files and labels", table=[["File", "Cause"], *broken] if broken else []
        ),
        PageSection("Copies", first(len(groups)), strips=[strip(g) for g in groups[:MAX_STRIPS]]),
        PageSection(
            "Conflicting labels",
            first(len(audit.conflicts)),
            strips=[strip(c.paths, c.message) for c in audit.conflicts[:MAX_STRIPS]],
        ),
        PageSection(
            "Examples of each class",
            strips=[strip(by_class[n][:EXAMPLES], n) for n in sorted(by_class)[:MAX_STRIPS]],
        ),
    ]
    save_page(path, "Dataset audit", [s for s in sections if s.table or s.strips])
