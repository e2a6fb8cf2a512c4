"""Opening what is to be audited, whatever format it is in."""

import logging
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from cuspid.datasets.auditing.audit import AuditProblem
from cuspid.datasets.auditing.pool import Member, members_of
from cuspid.datasets.format import Header, is_dataset, load_datasets
from cuspid.datasets.importers.problems import ImportProblem
from cuspid.datasets.importing import ImportOptions, read_dataset

log = logging.getLogger(__name__)


def open_sources(
    paths: Sequence[Path], scratch: Path, **options: Unpack[ImportOptions]
) -> tuple[list[Member], list[AuditProblem]]:
    options["notation"] = "fdi"  # an audit only compares tooth numbers, so any notation serves
    members, problems = [], list[AuditProblem]()
    for n, path in enumerate(paths):
        if is_dataset(path) or any(map(is_dataset, path.glob("*"))):
            members += members_of(load_datasets([path]), _from_here)
            continue
        header = Header(name=path.resolve().stem)
        read = read_dataset(path, scratch / str(n), header, **options)
        root = path if path.is_dir() else path.parent
        members += members_of([read.dataset], partial(_as_given, root=root))
        problems += map(_audit_problem, read.failures)
        for warning in read.warnings:
            log.info("%s", warning)
    return members, problems


def _audit_problem(problem: ImportProblem) -> AuditProblem:
    origin, cause = problem.origin, problem.cause
    return AuditProblem(
        path=str(origin.path), error=f"{origin.part}: {cause}" if origin.part else cause
    )


def _from_here(image: Path) -> str:
    return str(image.relative_to(Path.cwd()) if image.is_relative_to(Path.cwd()) else image)


def _as_given(image: Path, root: Path) -> str:
    return os.path.normpath(root / os.path.relpath(image, root.resolve()))
