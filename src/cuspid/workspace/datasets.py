"""Corrections and labels as datasets, for `cuspid data build` and `cuspid train`."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select

from cuspid.datasets.format import Dataset, Header, Item, Label
from cuspid.dental.report import Finding, Site
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Picture
from cuspid.imaging.raster import save_raster
from cuspid.reading.reader import CaseReader
from cuspid.specialists.registry import Specialists
from cuspid.workspace.case_reading import OpenCase, OpenImage, open_case
from cuspid.workspace.correcting import Corrected
from cuspid.workspace.labels import labelled_images, outcome_of
from cuspid.workspace.meta_labels import labelled_item
from cuspid.workspace.metadent import safe_name
from cuspid.workspace.pictures import shown_picture
from cuspid.workspace.schema import CaseImage, LabelSet, StoredCase
from cuspid.workspace.set_views import detected_view
from cuspid.workspace.store import NotFoundError, Workspace, fetch
from cuspid.workspace.wording import WorkspacePhrases

VAL_SHARE = 0.2
SOURCE = "a Cuspid workspace"


@dataclass(frozen=True)
class Exported:
    dataset: Dataset | None
    folder: Path
    left_out: int
    """Images that are not in it."""


def export_datasets(workspace: Workspace, out: Path, set_id: int | None = None) -> list[Exported]:
    """One set as `out`; or else, inside it, the corrected cases and each set with labels."""

    def exported(dataset: Dataset | None, folder: Path, total: int) -> Exported:
        return Exported(dataset, folder, total - (len(dataset.items) if dataset else 0))

    with workspace.reading() as session:
        sets = (
            [fetch(session, LabelSet, set_id)]
            if set_id
            else session.scalars(select(LabelSet)).all()
        )
    results = []
    if not set_id:
        folder = out / "corrections"
        results.append(
            exported(corrections_dataset(workspace, folder), folder, count_case_images(workspace))
        )
    for own in sets:
        folder = out if set_id else out / safe_name(own.name)
        if not set_id and folder.exists():
            folder = folder.with_name(f"{folder.name}-{own.id}")
        results.append(exported(labels_dataset(workspace, own.id, folder), folder, own.size))
    if not any(result.dataset for result in results):
        raise CuspidError("Nothing has been corrected, signed off or labelled yet.")
    return [result for result in results if result.dataset or result.left_out]


def count_case_images(workspace: Workspace) -> int:
    with workspace.reading() as session:
        return session.scalar(select(func.count(CaseImage.id))) or 0


def corrections_dataset(workspace: Workspace, out: Path) -> Dataset | None:
    """Only what a dentist judged is a label. No name, patient id, date or note is written."""
    with workspace.reading() as session:
        ids = session.scalars(select(StoredCase.id).order_by(StoredCase.id)).all()
    items, groups, patients, reader = [], [], dict[str, int](), CaseReader(say=WorkspacePhrases())
    for case_id in ids:
        with suppress(NotFoundError):  # deleted meanwhile
            case = open_case(workspace, reader, case_id)
            own = case.details.patient.strip().casefold()
            patient = f"patient-{patients.setdefault(own, case_id) if own else case_id}"
            for image, result in case.read:
                if item := _corrected_item(case, image, result):
                    item.image, item.patient = (
                        _saved(image.picture(), out, str(image.row.id)),
                        patient,
                    )
                    items.append(item)
                    groups.append(patient)
    header = Header(name="corrections", source=SOURCE, labelled_by="named with each item")
    return _finished(Dataset(out, header, items), groups)


def _corrected_item(case: OpenCase, image: OpenImage, result: Corrected) -> Item | None:
    report, own, signer = result.report, image.corrections, case.row.signed_by
    judged = [finding for finding in report.findings if result.states[finding.task] != "open"]
    worked_on = judged or own.numbers or own.landmarks or image.setup.view or signer
    if not worked_on or report.view in ("video", "scan3d", "unknown"):
        return None
    # A panoramic without outlines would be learnt as toothless, so unchecked ones go in as doubts.
    doubt = not (signer or own.numbers)
    teeth = [
        Label(name=t.fdi, tooth=t.fdi, box=t.box, outline=t.outline, uncertain=doubt)
        for t in report.teeth
    ]
    people = ", ".join(dict.fromkeys(filter(None, [*image.row.editors, signer])))
    return Item(
        image="",
        width=report.width,
        height=report.height,
        view=report.view,
        age=case.details.age,
        sex=case.details.sex,
        pixel_mm=report.scale.pixel_mm if report.scale else None,
        labels=teeth + [label for finding in judged for label in _labels(finding)],
        absent=[finding.task for finding in judged if finding.answer == "no"],
        landmarks=report.landmarks if signer or own.landmarks else {},
        source="Cuspid's synthetic demo" if case.row.synthetic else None,
        model_labelled=True,
        labelled_by=f"model-labelled, then {'signed off' if signer else 'corrected'} by {people}",
    )


def _labels(finding: Finding) -> list[Label]:
    if finding.answer == "no":
        return []
    graded = finding.answer not in ("yes", "uncertain")
    sites = [(site, finding.answer == "uncertain") for site in finding.sites or [Site()]]
    return [
        Label(
            name=finding.task,
            condition=finding.task,
            answer=str(finding.answer) if graded else None,
            tooth=site.tooth,
            box=site.box,
            outline=site.outline or None,
            uncertain=doubt,
        )
        for site, doubt in sites + [(site, True) for site in finding.uncertain_sites]
    ]


def labels_dataset(
    workspace: Workspace, set_id: int, out: Path, limit: int | None = None
) -> Dataset | None:
    """Drafts, skips, open disagreements and unconfirmed suggestions are left out."""
    with workspace.reading() as session:
        name = fetch(session, LabelSet, set_id).name
    standing = [
        (image, outcome.content)
        for image, labels in labelled_images(workspace, set_id)
        if (outcome := outcome_of(image, labels)) and outcome.content and outcome.skip is None
    ]
    if limit:  # by digest, which is as good as at random
        standing = sorted(standing, key=lambda pair: pair[0].digest)[:limit]
    specialists, items = Specialists(), []
    for image, content in standing:
        picture = shown_picture(workspace.path_of(image.file))
        saved, view = (
            _saved(picture, out, str(image.id)),
            detected_view(workspace, specialists, image),
        )
        items.append(item := labelled_item(content, saved, picture.size_wh, view))
        if any(note.model_written for note in item.notes or []):
            item.model_labelled = True
    header = Header(name=name, source=SOURCE)
    return _finished(Dataset(out, header, items), [image.digest for image, _ in standing])


def _saved(picture: Picture, out: Path, stem: str) -> str:
    """The pixels alone, so that no tag of the file goes along."""
    name = f"images/{stem}{'.png' if picture.pixels.ndim == 2 else '.jpg'}"
    save_raster(out / name, picture.pixels)
    return name


def _lot(group: str) -> float:
    return int.from_bytes(hashlib.sha256(group.encode()).digest()[:4]) / 2**32


def _finished(dataset: Dataset, groups: list[str]) -> Dataset | None:
    """Hold out about a fifth of the groups, the same ones each time; of each view some, not all."""
    by_view = defaultdict(set)
    for item, group in zip(dataset.items, groups, strict=True):
        by_view[item.view].add(group)
    held = {group for group in groups if _lot(group) < VAL_SHARE}
    held |= {min(own, key=_lot) for own in by_view.values() if len(own) > 1}
    for own in by_view.values():
        held -= {max(own, key=_lot)} if own <= held else set()
    for item, group in zip(dataset.items, groups, strict=True):
        item.split = "val" if group in held else "train"
    if not dataset.items:
        return None
    dataset.save()
    return dataset
