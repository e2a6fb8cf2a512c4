"""Plain images and MetaDent's folders, into a set and out of it again."""

import hashlib
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

from pydantic import BaseModel, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from cuspid.datasets.importers.metadent import META_FILES
from cuspid.errors import CuspidError, first_fault
from cuspid.files import read_text, write_json, write_text
from cuspid.imaging.load import IMAGE_SUFFIXES, is_visible, load_image
from cuspid.workspace.accounts import clean_name, name_key, spelling_in
from cuspid.workspace.labels import labelled_images, labels_of, outcome_of, put_label, standing_of
from cuspid.workspace.meta_labels import SETTLED, Annotation, MetaLabel, Skip, as_stored, claims_in
from cuspid.workspace.pictures import Upload, suffix_of
from cuspid.workspace.schema import Json, LabelSet, SetImage, StoredLabel
from cuspid.workspace.store import Workspace, fetch

EVERYONE = "annotators.json"
"""Our own addition to an image's folder: each annotator's label, where there are several."""
NAMELESS = "imported"
MAX_META_BYTES = 4 * 2**20

_KEPT = ("info.json", "lock.json")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class _Everyone(BaseModel):
    format: Literal[1] = 1
    labels: dict[str, Annotation]
    settled: bool = False


@dataclass
class ImportedLabels:
    images: int = 0
    labels: int = 0
    known: int = 0
    """Images that the set already had."""
    problems: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    """Files that are neither images nor MetaDent's."""


def safe_name(name: str) -> str:
    """One part of an exported path, which every system can store and which leads nowhere else."""
    safe = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).strip(". ")
    safe = safe.encode(errors="replace")[-200:].decode(errors="ignore") or "_"
    return f"_{safe}" if _RESERVED.fullmatch(safe) else safe


def _natural_order(upload: Upload) -> list[tuple[str, int]]:
    """As a file manager sorts: 2.jpg before 10.jpg."""
    runs = re.findall(r"([^0-9]*)([0-9]{0,18})", upload.name.casefold())
    return [(text, int(digits or -1)) for text, digits in runs]


def paired(uploads: Sequence[Upload], result: ImportedLabels) -> list[tuple[Upload, list[Upload]]]:
    """Each image with the files of the metadata folder that has its stem, in name order."""
    images, folders = defaultdict(list), defaultdict(list)
    for upload in sorted(
        (own for own in uploads if is_visible(own.parts.name)), key=_natural_order
    ):
        if upload.parts.name in (*META_FILES, *_KEPT, EVERYONE):
            folders[upload.parts.parent.name].append(upload)
        elif suffix_of(upload.name) in IMAGE_SUFFIXES:
            images[upload.parts.stem].append(upload)
        else:
            result.ignored.append(upload.name)
    pairs: list[tuple[Upload, list[Upload]]] = []
    for stem, own in images.items():
        files = folders.pop(stem, [])
        if files and (own[1:] or len({file.parts.parent for file in files}) > 1):
            result.problems.append(f"{stem}: several images or folders have this name; left out.")
        else:
            pairs += [(image, files) for image in own]
    result.problems += [
        f"{own[0].parts.parent}: no image has this name." for own in folders.values()
    ]
    return pairs


def import_pairs(
    workspace: Workspace,
    set_id: int,
    pairs: Iterable[tuple[Upload, list[Upload]]],
    result: ImportedLabels,
) -> None:
    """Importing the same files again adds nothing, and no label in the set is ever replaced."""
    for image, files in pairs:
        try:
            _import(workspace, set_id, image, {file.parts.name: file for file in files}, result)
        except CuspidError as error:
            result.problems.append(f"{image.name}: {error}")


def _import(
    workspace: Workspace,
    set_id: int,
    upload: Upload,
    files: dict[str, Upload],
    result: ImportedLabels,
) -> None:
    texts = {name: _text(file) for name, file in files.items()}
    labels = _labels(texts)
    width, height = load_image(upload.path).size_wh
    with upload.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    folder = next((str(file.parts.parent) for file in files.values()), None)
    new = SetImage(
        set_id=set_id,
        file=workspace.keep(upload.path, suffix_of(upload.name)),
        name=upload.parts.name[-200:],
        stem=upload.parts.stem[-200:],
        width=width,
        height=height,
        digest=digest,
        origin={
            "image": str(upload.parts.parent) if folder else None,
            "folder": folder and str(PurePosixPath(folder).parent),
            "files": {name: texts[name] for name in _KEPT if name in texts},
        },
    )
    with workspace.writing() as session:
        image = _placed(session, new)
        present = {label.annotator: label for label in labels_of(session, image.id)}
        for label in labels:
            if label.annotator != SETTLED and label.annotator not in present:
                label.annotator = spelling_in(session, label.annotator)
            if (own := present.get(label.annotator)) is None:
                present[label.annotator] = put_label(session, image, label)
                result.labels += 1
            elif (own.content, own.skip) != (label.content, label.skip):
                result.problems.append(f"{upload.name}: kept the set's label by {own.annotator}.")
    result.images += image is new
    result.known += image is not new
    if image is not new:
        workspace.discard([new.file])


def _placed(session: Session, new: SetImage) -> SetImage:
    """The set's own copy if it has one. Another picture of the same name gets a longer stem."""
    row = fetch(session, LabelSet, new.set_id)
    for stem in (new.stem, f"{new.stem}-{new.digest[:12]}"):
        same = select(SetImage).where(SetImage.set_id == new.set_id, SetImage.stem == stem)
        if (known := session.scalar(same)) is None:
            break
        if known.digest == new.digest:
            return known
    new.stem = stem
    row.size += 1
    session.add(new)
    session.flush()
    return new


def _text(file: Upload) -> str:
    try:
        return read_text(file.path, MAX_META_BYTES)
    except CuspidError as error:
        raise CuspidError(str(error).replace(str(file.path), file.parts.name)) from None


def _labels(texts: dict[str, str]) -> list[StoredLabel]:
    """The settling label comes last. A lone `label.json` is its last annotator's."""
    name = ""
    try:
        content = (
            MetaLabel.model_validate_json(texts[name]) if (name := "label.json") in texts else None
        )
        skip = Skip.model_validate_json(texts[name]) if (name := "skip.json") in texts else None
        everyone = (
            _Everyone.model_validate_json(texts[name]) if (name := EVERYONE) in texts else None
        )
    except ValidationError as error:
        raise CuspidError(f"{name}: {first_fault(error)}; left out.") from None
    annotations = dict(everyone.labels) if everyone else {}
    if everyone and not everyone.settled:
        annotations.pop(SETTLED, None)
    if not everyone and (content or skip):
        who = ((content and content.annotators) or [""])[-1].strip() or NAMELESS
        annotations[who] = Annotation(
            state="skipped" if skip else "done", content=content, skip=skip
        )
    return [
        StoredLabel(
            annotator=who if who == SETTLED else clean_name(who),
            revision=1,
            state=own.state,
            content=as_stored(own.content),
            skip=as_stored(own.skip),
            dismissed=own.dismissed,
            claims=claims_in(as_stored(own.content)),
        )
        for who, own in sorted(annotations.items(), key=lambda pair: pair[0] == SETTLED)
    ]


def export_metadent(
    workspace: Workspace, set_id: int, out: Path, *, everything: bool = True
) -> Counter[str]:
    """Write the images as they came, and their folders. Counts them by what stands for each.

    Without `everything`, only the labelled images are written, and no drafts.
    """
    counts, stems = Counter[str](), set()
    for image, labels in labelled_images(workspace, set_id):
        standing = standing_of(image, labels)
        if not everything:
            if standing != "labelled":
                continue
            labels = [label for label in labels if label.state != "draft"]
        counts[standing] += 1
        stem = safe_name(image.stem)
        if stem.casefold() in stems:
            stem += f"-{image.id}"
        stems.add(stem.casefold())
        suffix = PurePosixPath(image.name).suffix
        path = _below(out, image.origin.get("image") or "images") / safe_name(stem + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(workspace.path_of(image.file), path)
        folder = _below(out, image.origin.get("folder") or "meta") / path.stem
        for name, text in image.origin.get("files", {}).items():
            write_text(folder / safe_name(name), text)
        if not image.origin.get("folder"):
            write_json(folder / "info.json", _info(image, path.relative_to(out)))
        outcome = outcome_of(image, labels)
        if outcome and outcome.content:
            write_json(folder / "label.json", outcome.content)
        if outcome and outcome.skip is not None:
            write_json(folder / "skip.json", outcome.skip)
        if labels[1:] or (labels and not (outcome and _is_named(labels[0]))):
            write_json(folder / EVERYONE, _everyone(image, labels))
    return counts


def _below(out: Path, folder: str) -> Path:
    return out.joinpath(*map(safe_name, PurePosixPath(folder).parts[-8:]))


def _info(image: SetImage, path: Path) -> Json:
    size = {"width": image.width, "height": image.height}
    return {"file_name": path.name, **size, "source": "", "path": path.as_posix()}


def _is_named(label: StoredLabel) -> bool:
    """Whether MetaDent's own files would give this label back to its annotator."""
    names: list[str] = (label.content or {}).get("annotators") or [NAMELESS]
    return name_key(names[-1]) == name_key(label.annotator)


def _everyone(image: SetImage, labels: list[StoredLabel]) -> Json:
    fields = ("state", "content", "skip", "dismissed")
    own = {label.annotator: {name: getattr(label, name) for name in fields} for label in labels}
    return {"format": 1, "labels": own, "settled": image.dispute == "settled"}
