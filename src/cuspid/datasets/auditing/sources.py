"""Opening what is to be audited, whatever format it is in."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cuspid.datasets.auditing.audit import AuditProblem
from cuspid.datasets.auditing.pool import Member, members_of
from cuspid.datasets.format import Header, is_dataset, load_datasets
from cuspid.datasets.importers.layouts import Layout
from cuspid.datasets.importing import read_dataset

_PLACE = re.compile(r"(.+?\.\w{2,5})(?=[:,] | )[:,]? (.*)", re.DOTALL)


def open_sources(
    paths: Sequence[Path], scratch: Path, layout: Layout | None, images: Path | None
) -> tuple[list[Member], list[AuditProblem]]:
    members, problems = [], []
    for n, path in enumerate(paths):
        if is_dataset(path) or any(map(is_dataset, path.glob("*"))):
            members += members_of(load_datasets([path]), _from_here)
            continue
        # An audit only compares tooth numbers, so any notation serves.
        header = Header(name=path.resolve().stem)
        read = read_dataset(
            path, scratch / str(n), header, layout=layout, images=images, notation="fdi"
        )
        root = path if path.is_dir() else path.parent
        members += members_of([read.dataset], partial(_as_given, root=root))
        for problem in read.problems:
            place = _PLACE.fullmatch(problem)
            where, error = (place[1], place[2]) if place else (str(path), problem)
            problems.append(AuditProblem(path=where, error=error))
    return members, problems


def _from_here(image: Path) -> str:
    return str(image.relative_to(Path.cwd()) if image.is_relative_to(Path.cwd()) else image)


def _as_given(image: Path, root: Path) -> str:
    return os.path.normpath(root / os.path.relpath(image, root.resolve()))
