"""The images of several datasets and benchmarks, as one list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cuspid.datasets.benchmarks import mmoral
from cuspid.datasets.benchmarks.questions import ImageFiles, ImageSource, text_of
from cuspid.datasets.format import Dataset, Item, is_dataset, load_dataset
from cuspid.datasets.importers.intake import images_under, pictures_of
from cuspid.errors import CuspidError
from cuspid.files import read_json_values, rows_in
from cuspid.imaging.picture import Picture, UnreadableImageError


@dataclass(frozen=True)
class Member:
    name: str
    load: Callable[[], Picture]
    dataset: Dataset | None = None
    item: Item | None = None
    """Both are None for a benchmark's image."""

    @property
    def split(self) -> str:
        return self.item.split if self.item else "benchmark"

    @property
    def patient(self) -> tuple[str, str] | None:
        """Two datasets may both have a patient 1."""
        if self.dataset and self.item and self.item.patient:
            return self.dataset.header.name, " ".join(self.item.patient.casefold().split())
        return None


def _picture(path: Path) -> Picture:
    return pictures_of(path)[0]


def members_of(datasets: Sequence[Dataset], show: Callable[[Path], str] = str) -> list[Member]:
    return [
        Member(show(dataset.path_of(item)), partial(_picture, dataset.path_of(item)), dataset, item)
        for dataset in datasets
        for item in dataset.items
    ]


def benchmark_members(paths: Sequence[Path]) -> list[Member]:
    members = []
    for path in paths:
        if not (own := list(_benchmark(path))):
            raise CuspidError(f"{path} has no images to check against.")
        members += own
    return members


def _benchmark(path: Path) -> Iterator[Member]:
    """A dataset's held-out images, a folder's images, or those that a benchmark's file names."""
    if not path.exists():
        raise CuspidError(f"{path} does not exist.")
    if is_dataset(path):
        members = members_of([load_dataset(path)])
        held = [member for member in members if member.split != "train"]
        yield from (Member(member.name, member.load) for member in held or members)
    elif path.is_dir():
        yield from (Member(str(image), partial(_picture, image)) for image in images_under(path))
    elif path.suffix.lower() in (".json", ".jsonl"):
        rows = [row for row in rows_in(read_json_values(path)) if isinstance(row, dict)]
        listed = (row.get("images") for row in rows)
        names = dict.fromkeys(text_of(n) for own in listed if isinstance(own, list) for n in own)
        for name in names:
            yield Member(name, partial(_nth, ImageFiles(path.parent, (name,)), 0))
        yield from () if names else _benchmark(path.parent)
    else:
        questions = mmoral.load_benchmark(path).questions
        for source in dict.fromkeys(q.images for q in questions if q.images):
            for n in range(_count(source)):
                yield Member(f"{path}: {source.name}", partial(_nth, source, n))


def _count(source: ImageSource) -> int:
    try:
        return len(source.load())
    except UnreadableImageError:
        return 1  # so that it is reported


def _nth(source: ImageSource, n: int) -> Picture:
    return source.load()[n]
