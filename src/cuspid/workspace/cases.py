"""Cases: taking files in, changing and deleting."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Problem
from cuspid.errors import CuspidError
from cuspid.imaging.load import is_visible, kind_of
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.imaging.raster import save_raster
from cuspid.reading import cases as found
from cuspid.reading.demo import DEMO_PIXEL_MM, demo_case
from cuspid.workspace.case_search import images_of, index_case
from cuspid.workspace.pictures import Upload, shown_picture, suffix_of
from cuspid.workspace.records import Details, Setup
from cuspid.workspace.schema import CaseImage, StoredCase
from cuspid.workspace.store import Workspace, check_revision, fetch

MAX_IMAGES = 200
SEXES = {"F": "female", "M": "male", "O": "other"}
_YEARS = {"Y": 1, "M": 1 / 12, "W": 7 / 365.25, "D": 1 / 365.25}


def add_cases(workspace: Workspace, uploads: Sequence[Upload], name: str = "") -> list[int]:
    """One case, or one for each patient and visit that the DICOM tags show."""
    names = _names(uploads)
    first = next(upload.parts for upload in uploads if upload.path in names)
    alone = first.stem if len(names) == 1 else ""  # one of several files does not name them all
    name = name or (first.parts[0] if first.parts[1:] else alone).strip("/.")
    cases = found.find_cases(list(names), "together")
    _check_size(cases)
    added, problems = [], []
    for case in cases:
        case.name = name[:200]
        images, faults = _kept(workspace, case, names)
        problems += faults
        if images:
            added.append((case, images))
    if not added:
        raise _all_unreadable(problems)
    return [_insert(workspace, case, images, problems) for case, images in added]


def add_images(
    workspace: Workspace, case_id: int, revision: int, uploads: Sequence[Upload]
) -> None:
    """To a case, unless their DICOM tags show another patient or visit."""
    names = _names(uploads)
    with workspace.reading() as session:
        patient = Details.model_validate(fetch(session, StoredCase, case_id).details).patient
        old = [workspace.path_of(image.file) for image in images_of(session, case_id)]
    joined, *others = found.find_cases([*old, *names], "together")
    _check_size([joined])
    joined.sources = [source for source in joined.sources if source.path in names]
    ids = {own.strip().casefold() for own in (patient, _details(joined).patient)}
    if others or len(ids - {""}) > 1:
        raise CuspidError("These files are of another patient or visit. Add them as a new case.")
    images, problems = _kept(workspace, joined, names)
    if not images:
        raise _all_unreadable(problems)
    try:
        with changing(workspace, case_id, revision) as (session, case):
            case.notes = list(dict.fromkeys(case.notes + joined.notes))
            case.problems = case.problems + [problem.model_dump() for problem in problems]
            for image in images:
                image.case_id = case_id
                session.add(image)
    except CuspidError:
        workspace.discard(image.file for image in images)
        raise


def add_demo(workspace: Workspace, say: Phrases) -> int:
    case = demo_case()
    case.name = say("demo_name")
    images, _ = _kept(workspace, case, {source.path: source.path.name for source in case.sources})
    for image in images:
        image.setup = Setup(pixel_mm=DEMO_PIXEL_MM).model_dump()
    return _insert(workspace, case, images, [])


def _names(uploads: Sequence[Upload]) -> dict[Path, str]:
    """Without hidden files, and those in hidden folders."""
    names = {
        upload.path: upload.parts.name[:200]
        for upload in uploads
        if all(is_visible(part) for part in upload.parts.parts if part != "..")
    }
    if not names:
        raise CuspidError("Choose at least one image.")
    return names


def _check_size(cases: list[found.Case]) -> None:
    if any(len(case.sources) > MAX_IMAGES for case in cases):
        raise CuspidError(f"A case takes at most {MAX_IMAGES} images. Label more of them as a set.")


def _all_unreadable(problems: list[Problem]) -> CuspidError:
    causes = " ".join(f"{problem.path}: {problem.error}" for problem in problems[:3])
    return CuspidError(f"None of the files could be read. {causes}".strip())


def _kept(
    workspace: Workspace, case: found.Case, names: dict[Path, str]
) -> tuple[list[CaseImage], list[Problem]]:
    """Radiographs come first, the widest before the others, and then the rest by name."""
    images, problems, ranks = [], [], {}
    for source in case.sources:
        name = names[source.path]
        try:
            file, picture = _keep(workspace, source, suffix_of(name))
        except UnreadableImageError as error:
            problems.append(Problem(path=name, error=str(error)))
            continue
        if source.parts > 1:
            name = f"{name}#{source.part + 1}"
        width, height = picture.size_wh
        ranks[file] = (-width / height if _is_grey(picture) else 0, name.casefold())
        images.append(CaseImage(file=file, name=name, width=width, height=height))
        if source.series_length > 1:
            case.notes.append("first_slice_only")
    return sorted(images, key=lambda image: ranks[image.file]), problems


def _keep(workspace: Workspace, source: found.Source, suffix: str) -> tuple[str, Picture]:
    """The file as it came; or of a PDF, the one picture."""
    if kind_of(source.path) != "pdf":
        picture = shown_picture(source.path)
        return workspace.keep(source.path, suffix), picture
    picture = source.load()
    with workspace.scratch() as scratch:
        save_raster(path := scratch / "picture.png", picture.pixels)
        return workspace.keep(path, path.suffix), picture


def _is_grey(picture: Picture) -> bool:
    """Radiographs are often saved as colour files."""
    sample = np.atleast_3d(picture.pixels[::16, ::16])
    return bool(np.ptp(sample, axis=2).mean() < 8)


def _insert(
    workspace: Workspace, case: found.Case, images: list[CaseImage], problems: list[Problem]
) -> int:
    row = StoredCase(
        details=_details(case).model_dump(mode="json"),
        synthetic=case.synthetic,
        notes=list(dict.fromkeys(["synthetic", *case.notes] if case.synthetic else case.notes)),
        problems=[problem.model_dump() for problem in problems],
    )
    with workspace.writing() as session:
        session.add(row)
        session.flush()
        for image in images:
            image.case_id = row.id
            session.add(image)
        index_case(session, row)
    return row.id


def _details(case: found.Case) -> Details:
    """What DICOM tags state. A plain image does not say when it was taken, so the date is today."""
    details = Details(name=case.name[:200], date=datetime.date.today())
    for source in reversed(case.sources):
        if source.header is None:
            continue
        import pydicom  # slow to import

        identity = source.header.identity
        details.patient = identity.patient[:200] or details.patient
        details.patient_name = identity.full_name[:200] or details.patient_name
        with suppress(ValueError):
            details.date = datetime.datetime.strptime(identity.date, "%Y%m%d").date()
        with suppress(Exception):  # pydicom raises many types, and these tags are a convenience
            tags = pydicom.dcmread(source.path, stop_before_pixels=True, force=True)
            stated: dict[str, object] = {"sex": SEXES.get(tags.get("PatientSex", ""), details.sex)}
            if age := re.fullmatch(r"(\d+)([YMWD])", tags.get("PatientAge", "")):
                stated["age"] = round(int(age[1]) * _YEARS[age[2]], 1)
            details = Details.model_validate(details.model_dump() | stated)
    return details


def index_next(workspace: Workspace) -> bool:
    """Index a case that a migration left unindexed. False if there is none."""
    with workspace.reading() as session:
        unindexed = select(StoredCase.id).where(StoredCase.diagnosed.is_(None))
        if (case_id := session.scalar(unindexed.limit(1))) is None:
            return False
        paths = [workspace.path_of(image.file) for image in images_of(session, case_id)]
    tagged = Details()
    with suppress(CuspidError):
        tagged = _details(found.find_cases(paths, "together")[0])
    with workspace.writing() as session:
        if case := session.get(StoredCase, case_id):
            case.details = {"patient_name": tagged.patient_name} | case.details
            index_case(session, case)
    return True


@contextmanager
def changing(
    workspace: Workspace, case_id: int, revision: int, *, signed_too: bool = False
) -> Iterator[tuple[Session, StoredCase]]:
    """A person's change to the case as they last saw it."""
    with workspace.writing() as session:
        case = fetch(session, StoredCase, case_id)
        check_revision(case.revision, revision)
        if case.signed_by and not signed_too:
            raise CuspidError("This case is signed off. Reopen it to change it.")
        yield session, case
        case.revision += 1
        index_case(session, case)


def delete_case(workspace: Workspace, case_id: int, revision: int) -> None:
    with workspace.writing() as session:
        check_revision(fetch(session, StoredCase, case_id).revision, revision)
        files = [image.file for image in images_of(session, case_id)]
        session.execute(delete(StoredCase).where(StoredCase.id == case_id))
    workspace.purge(files)
