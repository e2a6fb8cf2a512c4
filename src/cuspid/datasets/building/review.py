"""A sample of built items to read beside their images, and the error rates that it yields."""

import random
from collections import Counter, defaultdict
from functools import partial
from itertools import zip_longest
from pathlib import Path

import cv2
from pydantic import BaseModel

from cuspid.datasets.building.checks import ERRORS
from cuspid.datasets.format import Dataset, Sample
from cuspid.datasets.importers.intake import pictures_of
from cuspid.datasets.pages import PageSection, Strip, save_page, tile
from cuspid.dental.conditions import plain
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Pixels
from cuspid.specialists.frames import shrink
from cuspid.stats.intervals import Estimate, proportion
from cuspid.tables import Table, read_table, write_table
from cuspid.vlm.parsing.shapes import shapes_in

SIDE = 440
_FINE = ("ok", "none", "no", "correct", "good")
_MARK = (0, 255, 160)


class ErrorRates(BaseModel):
    reviewed: int
    any_error: Estimate
    by_type: dict[str, Estimate]
    by_builder: dict[str, Estimate]


def draw_samples(dataset: Dataset, count: int, seed: int) -> list[Sample]:
    """Builders take turns, so that small ones are seen."""
    rng, groups = random.Random(seed), defaultdict(list)
    for sample in dataset.samples:
        groups[sample.kind].append(sample)
    turns = zip_longest(*(rng.sample(own, min(count, len(own))) for own in groups.values()))
    if not (chosen := [sample for turn in turns for sample in turn if sample][:count]):
        raise CuspidError(f"{dataset.folder} has no samples. Make them with 'cuspid data build'.")
    return chosen


def draw_review(dataset: Dataset, out: Path, count: int, seed: int) -> list[Sample]:
    """Write `review.html` and `review.csv`."""
    table = out / "review.csv"
    if table.exists() and any(row.text("error") for row in _read(table).rows):
        raise CuspidError(f"{table} already holds verdicts. Choose another --out.")
    chosen = draw_samples(dataset, count, seed)
    note = f"In the error column of review.csv, write ok, or any of: {', '.join(ERRORS)}."
    strips = [_strip(dataset, sample, n) for n, sample in enumerate(chosen, 1)]
    save_page(
        out / "review.html", "Review", [PageSection(dataset.header.name, note, strips=strips)]
    )
    rows = ([n, sample.id, sample.kind, None, None] for n, sample in enumerate(chosen, 1))
    write_table(table, [["number", "id", "builder", "error", "comment"], *rows])
    return chosen


def _strip(dataset: Dataset, sample: Sample, number: int) -> Strip:
    items = [dataset.by_image[image] for image in sample.images]
    texts = [(str(turn.role), turn.text) for turn in sample.conversation()]
    if sample.text:
        texts.append(("text", sample.text))
    said = "\n".join(text for _, text in texts)
    names = dict.fromkeys(
        f"{a.name} (uncertain)" if a.uncertain else a.name for i in items for a in i.labels
    )
    side = SIDE if len(items) < 3 else SIDE // 3
    tiles = [
        tile(
            partial(_marked, dataset.path_of(item), said if n == 0 else ""),
            item.source or "",
            side=side,
        )
        for n, item in enumerate(items)
    ]
    if names:
        texts.append(("labels", ", ".join(names)))
    return Strip(tiles, f"{number}. {sample.id} ({sample.stage}, {sample.split})", texts)


def _marked(path: Path, text: str) -> Pixels:
    """The image with the text's own boxes and points, so that a wrong one shows."""
    picture = pictures_of(path)[0]
    zoom = SIDE / max(picture.size_wh)
    width, height = (max(round(side * zoom), 1) for side in picture.size_wh)
    small = shrink(picture.pixels, (width, height))
    pixels = cv2.merge([small] * 3) if small.ndim == 2 else small
    for shape in shapes_in(text):
        x, y, *far = (round(number * zoom) for number in shape.numbers)
        if far:
            cv2.rectangle(pixels, (x, y), far, _MARK, 2)
        else:
            cv2.circle(pixels, (x, y), 3, _MARK, -1)
    return pixels


def _read(table: Path, encoding: str | None = None) -> Table:
    return read_table(table, {"id", "error"}.issubset, "the columns id and error", encoding)


def error_rates(dataset: Dataset | None, table: Path, encoding: str | None = None) -> ErrorRates:
    """A blank verdict means not reviewed. Without a dataset, the table names the builders."""
    rows, types = _read(table, encoding).rows, {plain(e): e for e in ERRORS}
    if dataset:
        kinds = {sample.id: sample.kind for sample in dataset.samples}
    else:
        kinds = {row.text("id"): row.text("builder") or "not stated" for row in rows}
    verdicts: dict[str, set[str]] = {}
    for row in rows:
        if text := row.text("error"):
            if dataset and row.text("id") not in kinds:
                raise CuspidError(
                    f"{row.place}: {dataset.folder} has no sample '{row.text('id')}'. "
                    "For verdicts from the web app, name no dataset."
                )
            words = {plain(word) for word in text.replace(";", ",").split(",")} - {"", *_FINE}
            if words - types.keys():
                raise CuspidError(
                    f"{row.place}: '{text}' should be ok, or of: {', '.join(ERRORS)}."
                )
            verdicts.setdefault(row.text("id"), set()).update(types[word] for word in words)
    if not verdicts:
        raise CuspidError(f"{table} has no verdicts yet. Write ok or a type of error in each row.")
    return rates_of(verdicts, kinds)


def rates_of(verdicts: dict[str, set[str]], kinds: dict[str, str]) -> ErrorRates:
    """From each reviewed sample's errors, and each sample's builder, by id."""
    total, counts = len(verdicts), Counter(error for own in verdicts.values() for error in own)
    seen, wrong = (
        Counter(kinds[n] for n in verdicts),
        Counter(kinds[n] for n in verdicts if verdicts[n]),
    )
    return ErrorRates(
        reviewed=total,
        any_error=proportion(wrong.total(), total),
        by_type={error: proportion(counts[error], total) for error in ERRORS if counts[error]},
        by_builder={kind: proportion(wrong[kind], count) for kind, count in seen.items()},
    )
