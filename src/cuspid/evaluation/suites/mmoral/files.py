"""The MMOral benchmarks: tables with base64 images, which stay on disk until they are asked."""

import base64
import hashlib
import os
import re
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path

from cuspid.datasets.questions import Benchmark, Question
from cuspid.dental.conditions import plain
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.imaging.raster import load_raster
from cuspid.tables import Row, TableFile, read_table

MAX_REFERENCE = 64
"""An image cell up to this long is another row's index."""
MAX_IMAGES = 256
HOSTED = {
    "MMOral-Uni": ("OralGPT/MMOral-Omni-Bench", "MMOral-Omni-Bench.tsv"),
    "MMOral-Uni-Mini": ("OralGPT/MMOral-Omni-Bench-Mini", "MMOral-Omni-Bench-Mini.tsv"),
    "MMOral-OPG-Open": ("OralGPT/MMOral-OPG-Bench", "MMOral-OPG-Bench-Open-Ended.tsv"),
    "MMOral-OPG-Closed": ("OralGPT/MMOral-OPG-Bench", "MMOral-OPG-Bench-Closed-Ended.tsv"),
}
MODALITIES = ("II_Loc", "II_Dx-I", "II_Dx-R", "PA", "PI", "CE", "TP", "IV")
"""MMOral-Uni's main categories. Its other keys are parts of these."""
_NO_IMAGE = ("", "nan", "none", "null", "n/a", "<na>")
"""How pandas and spreadsheets write the empty image cell of a text-only question."""


@dataclass(frozen=True, slots=True)
class EmbeddedImages:
    content: str
    """A digest of the cell."""
    name: str = field(compare=False)
    table: TableFile = field(compare=False)
    offset: int = field(compare=False)

    def exists(self) -> bool:
        return self.offset >= 0

    def digest(self) -> str:
        return self.content

    def load(self) -> list[Picture]:
        if not self.exists():
            raise UnreadableImageError("It refers to a row that has no image.")
        cell = self.table.row_at(self.offset).text("image")
        if _digest(cell) != self.content:
            raise UnreadableImageError("The table has changed since it was opened.")
        # A list literal is split as data, never evaluated.
        cell = re.sub(r"data:[\w/]{1,40};base64,", "", cell)
        parts = [part for part in cell.split(",", MAX_IMAGES) if part.strip("[]'\" ")]
        if len(parts) > MAX_IMAGES:
            raise UnreadableImageError(f"It holds more than {MAX_IMAGES} images.")
        try:
            return [load_raster(BytesIO(base64.b64decode(part + "=="))) for part in parts]
        except ValueError:
            raise UnreadableImageError("It is not base64.") from None


def _digest(cell: str) -> str:
    return hashlib.sha256(cell.encode()).hexdigest()[:16]


def locate(name: Path) -> Path:
    """A local file, or a benchmark on Hugging Face by our name for it or by its file's."""
    wanted = plain(name.name.removesuffix(".tsv"))
    hosted = (
        place for ours, place in HOSTED.items() if wanted in (plain(ours), plain(place[1][:-4]))
    )
    if name.is_file() or name.suffix:
        return name
    if (place := next(hosted, None)) is None:
        raise CuspidError(f"'{name}' is neither a file nor one of {', '.join(HOSTED)}.")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(*place, repo_type="dataset"))
    except Exception as error:  # the hub's and its HTTP library's errors share no base class
        cause = " ".join(str(error).split())[:200]
        raise CuspidError(
            f"Cannot download {place[1]} from {place[0]} on Hugging Face: {cause} "
            "Download it yourself, and give its path."
        ) from None


def index_of(row: Row, *keys: str) -> str:
    """A spreadsheet may have turned 7 into 7.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", row.text(*keys or ("index",)))


def load_benchmark(name: Path, encoding: str | None = None) -> Benchmark:
    path, needed = locate(name), {"index", "question", "answer"}
    table = TableFile.find(path, needed.issubset, "index, question and answer", encoding)
    letters = {
        letter: key
        for n, letter in enumerate("ABCDEFGH", 1)
        for key in (letter.lower(), f"option{n}")
        if key in table.headings
    }
    headings, questions, references = table.headings, [], {}
    for row in table:
        index, cell = index_of(row), row.text("image")
        if lacking := [key for key in sorted(needed) if not row.text(key)]:
            raise CuspidError(f"{row.place}: the {lacking[0]} is blank.")
        images = None
        if len(cell) > MAX_REFERENCE:
            images = EmbeddedImages(_digest(cell), f"the image of row {index}", table, row.offset)
        elif cell.strip("[]'\" ").casefold() not in _NO_IMAGE:
            references[index] = index_of(row, "image")
        options = {letter: row.text(key) for letter, key in letters.items()}
        options = options if any(options.values()) else {}
        questions.append(
            Question(
                id=index,
                text=row.text("question"),
                truth=row.text("answer").upper() if options else _unescaped(row.text("answer")),
                cluster=images.content if images else index,
                images=images,
                options=options,
                groups=_groups(row.text("category")),
                row={name: row.text(key) for key, name in headings.items() if key != "image"},
            )
        )
    owners = {question.id: question.images for question in questions}
    for n, question in enumerate(questions):
        if (other := references.get(question.id)) is not None:
            lost = EmbeddedImages(f"row {other}", f"the image of row {question.id}", table, -1)
            shared = owners.get(other) or lost
            questions[n] = replace(question, images=shared, cluster=shared.digest())
    return Benchmark(path, questions)


def _unescaped(text: str) -> str:
    """MMOral-Uni writes a line break as two characters. Questions are sent that way too."""
    return text.replace("\\n", "\n")


def _groups(category: str) -> dict[str, tuple[str, ...]]:
    """Whole keys only. A condition counts under its own modality."""
    keys = list(dict.fromkeys(key.strip() for key in category.split(",") if key.strip()))
    main = [key for key in keys if key in MODALITIES]
    parts = tuple(f"{main[0]}: {key}" for key in keys if main and key not in main)
    groups = {"category": tuple(main or keys), "subcategory": parts}
    return {name: own for name, own in groups.items() if own}


def load_predictions(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """Each row's index and reply."""
    table = read_table(path, {"index", "prediction"}.issubset, "index and prediction", encoding)
    return [(index_of(row), row.text("prediction")) for row in table.rows]
