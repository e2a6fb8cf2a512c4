"""The images of benchmarks, for an audit or a split to keep out of training."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from cuspid.datasets.auditing.pool import Member, first_picture, members_of
from cuspid.datasets.format import is_dataset, load_dataset
from cuspid.datasets.importers.intake import images_under
from cuspid.datasets.questions import ImageFiles, ImageSource, text_of
from cuspid.errors import CuspidError
from cuspid.evaluation.suites.mmoral import files as mmoral
from cuspid.files import read_json_values, rows_in
from cuspid.imaging.picture import Picture, UnreadableImageError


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
        yield from (
            Member(str(image), partial(first_picture, image)) for image in images_under(path)
        )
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
