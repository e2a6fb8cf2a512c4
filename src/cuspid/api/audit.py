"""`cuspid.audit`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from cuspid.api.options import listed
from cuspid.datasets.auditing.audit import Audit, run_audit
from cuspid.datasets.auditing.page import PAGE_FILE, save_audit_page
from cuspid.datasets.auditing.sources import open_sources
from cuspid.datasets.importing import ImportOptions
from cuspid.evaluation.suites.images import benchmark_members
from cuspid.files import PathLike, write_json
from cuspid.jobs.progress import Progress, silent


def audit(
    paths: PathLike | Iterable[PathLike],
    *,
    against: PathLike | Iterable[PathLike] = (),
    out: PathLike | None = None,
) -> Audit:
    """Find copies, leaks, conflicts and shortcuts in labelled data. `out` gets a contact sheet."""
    return run(listed(paths), listed(against), Path(out) if out else None, silent)


def run(
    paths: Sequence[Path],
    against: Sequence[Path],
    out: Path | None,
    progress: Progress,
    **options: Unpack[ImportOptions],
) -> Audit:
    with TemporaryDirectory() as scratch:
        benchmarks = benchmark_members(against)
        members, problems = open_sources(paths, Path(scratch), **options)
        result = run_audit(members + benchmarks, problems, progress)
        if out:
            write_json(out / "audit.json", result.model_dump())
            save_audit_page(out / PAGE_FILE, result, members + benchmarks)
    return result
