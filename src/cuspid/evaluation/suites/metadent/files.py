"""MetaDent's benchmark folder and prediction files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from cuspid.datasets.questions import Benchmark, ImageFiles, Question, load_by_image, text_of
from cuspid.dental.geometry import Box
from cuspid.dental.photo_classes import photo_classes
from cuspid.errors import CuspidError
from cuspid.imaging.load import IMAGE_SUFFIXES

Task = Literal["vqa", "classification", "captioning"]


def load_results(path: Path) -> dict[str, Any]:
    """A folder stands for its `results.json`, or else its `results.jsonl`."""
    merged = path / "results.json"
    return load_by_image(
        path if not path.is_dir() else merged if merged.exists() else path / "results.jsonl"
    )


def load_benchmark(path: Path, task: Task, sources: Path | None = None) -> Benchmark:
    """`path` is the benchmark's folder, or the task's file in it."""
    file = path / f"{task}.json" if path.is_dir() else path
    entries, folder = load_by_image(file), file.absolute().parent
    source_of = _sources(sources or folder / "distribution.json", needed=sources is not None)
    labels = {
        label.parent.name: label for p in ("*/*", "*") for label in folder.glob(f"{p}/label.json")
    }
    images = {
        image.stem: f"images/{image.name}"
        for place in (folder.parent, folder)
        for image in sorted(place.glob("images/*"), key=lambda image: image.suffix == ".png")
        if image.suffix.lower() in IMAGE_SUFFIXES
    }
    questions = []
    for stem, entry in entries.items():
        findings, doubted, crop = _meta_label(labels[stem]) if stem in labels else (None, (), None)
        files = ImageFiles(folder, (images.get(stem, f"images/{stem}.jpg"),), crop)
        groups = {"source": (source_of[stem],)} if stem in source_of else {}
        for fields in _FIELDS[task](f"{file}: {stem}", stem, entry):
            fields["groups"] = fields.get("groups", {}) | groups
            questions.append(
                Question(
                    cluster=stem,
                    images=files,
                    view="photo",
                    findings=findings,
                    doubted=doubted,
                    **fields,
                )
            )
    return Benchmark(file, questions)


def _vqa(place: str, stem: str, entry: Any) -> Iterator[dict[str, Any]]:
    for number, row in enumerate(entry if isinstance(entry, list) else [None], 1):
        if not (
            isinstance(row, dict) and isinstance(row.get("choice"), dict) and row.get("answer")
        ):
            raise CuspidError(f"{place} should list questions, each with 'choice' and 'answer'.")
        kind = "true_false" if row.get("question_type") == "judge" else "choice"
        yield {
            "id": f"{stem}-{number}",
            "text": text_of(row.get("question")),
            "truth": text_of(row["answer"]).strip().upper(),
            "options": {text_of(k).strip().upper(): text_of(v) for k, v in row["choice"].items()},
            "groups": {"type": (kind,)},
            "row": row,
        }


def _classification(place: str, stem: str, entry: Any) -> Iterator[dict[str, Any]]:
    listed = entry if isinstance(entry, list) else [None]
    ids = {text_of(e.get("id") if isinstance(e, dict) else e).strip().upper() for e in listed}
    if ids - photo_classes().keys():
        raise CuspidError(f"{place} should list class ids from C1 to C18.")
    yield {"id": stem, "text": "", "truth": [key for key in photo_classes() if key in ids]}


def _captioning(place: str, stem: str, entry: Any) -> Iterator[dict[str, Any]]:
    caption = entry.get("description") if isinstance(entry, dict) else entry
    if not (isinstance(caption, str) and caption.strip()):
        raise CuspidError(f"{place} has no 'description'.")
    yield {"id": stem, "text": "", "truth": text_of(caption)}


_FIELDS = {"vqa": _vqa, "classification": _classification, "captioning": _captioning}


def _sources(path: Path, *, needed: bool) -> dict[str, str]:
    listed = load_by_image(path) if needed or path.exists() else {}
    if not all(isinstance(stems, list) for stems in listed.values()):
        raise CuspidError(f"{path} should give each source a list of images.")
    return {text_of(stem): source for source, stems in listed.items() for stem in stems}


def _meta_label(path: Path) -> tuple[tuple[str, ...], tuple[str, ...], Box | None]:
    """The sure findings, the uncertain ones, and the crop."""
    label = load_by_image(path)
    try:
        items = [(text_of(i["description"]), i.get("lowConfidence")) for i in label["items"]]
        x, y, width, height = map(float, label.get("crop") or (0, 0, 1, 1))
        if not all(0 <= share <= 1 for share in (x, y, width, height)):
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise CuspidError(
            f"{path} should have 'items' with a 'description' each, and a 'crop' that is null or "
            "four fractions."
        ) from None
    return (
        tuple(text for text, doubted in items if text.strip() and not doubted),
        tuple(text for text, doubted in items if doubted),
        (x, y, x + width, y + height) if label.get("crop") else None,
    )
