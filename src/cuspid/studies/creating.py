"""From a design file to a study's folder."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from cuspid.datasets.questions import ImageSource
from cuspid.dental.conditions import Language, conditions, plain
from cuspid.errors import CuspidError
from cuspid.files import new_folder
from cuspid.imaging.picture import UnreadableImageError
from cuspid.imaging.raster import save_raster
from cuspid.jobs.progress import Progress, silent
from cuspid.reading.evidence import check_masks, masked
from cuspid.studies.allocation import allocate, met_again
from cuspid.studies.answers import typed_answer
from cuspid.studies.cells import READER_KEYS
from cuspid.studies.design import ALL_LEVELS, MAX_READERS, Design, check_distinct, load_design
from cuspid.studies.items import load_items, sampled
from cuspid.studies.records import StudyItem, StudyReader
from cuspid.studies.replies import add_replies
from cuspid.studies.store import IMAGES, Study, write_study
from cuspid.tables import read_table

MAX_SHOWINGS = 2_000_000

_LANGUAGES: dict[str, Language] = {"en": "en", "english": "en", "zh": "zh", "chinese": "zh"}
_LANGUAGES |= {"zhcn": "zh", "中文": "zh"}


def create_study(
    path: Path, folder: Path, progress: Progress = silent, encoding: str = "utf-8"
) -> tuple[Study, list[str]]:
    """The study that the design file describes, and warnings for its organiser.

    `encoding` is that of the CSV tables that the design names.
    """
    design = load_design(path)
    check_masks(design.masks)
    readers = readers_of(design, path.parent, encoding)
    source = load_items(design, path.parent, encoding)
    items = [item for item, _ in source.chosen]
    add_replies(design, path.parent, source.benchmark, items, encoding)
    sources = {item.id: question.images for item, question in source.chosen}
    items, warnings = _complete(design, items, sources)
    items = sampled(items, design.sample, design.seed)
    _check_items(design, items)
    levels = [reader.level for reader in readers]
    check_size(design, len(items), readers)
    allocation = allocate(design, [item.task for item in items], levels)
    again, with_less = met_again(allocation.slots)
    if with_less:
        raise CuspidError(
            "A level has fewer readers than there are arms, so a reader would see help with an "
            "item and later read it with less. Add readers, or keep the arms in the order alone, "
            "answer, rationale, without 'counterbalance'."
        )
    if again:
        warnings.append(
            f"A level has fewer readers than there are arms, so {again} readings are of an item "
            "that the reader met in an earlier arm."
        )
    with new_folder(folder) as scratch:
        _copy_images(design, items, sources, scratch / IMAGES, progress)
        write_study(scratch, design, items, readers, allocation)
    return Study(folder), [*warnings, *_warnings(design, items, levels)]


def check_size(design: Design, items: int, readers: list[StudyReader]) -> None:
    levels = len({reader.level for reader in readers})
    each = (1 - design.shared) * (1 + design.repeat) * levels + design.shared / 4 * len(readers)
    if items * each * len(design.arms) > MAX_SHOWINGS:
        raise CuspidError(f"The study would need over {MAX_SHOWINGS:,} readings. Use fewer items.")


def readers_of(design: Design, folder: Path, encoding: str = "utf-8") -> list[StudyReader]:
    if isinstance(design.readers, str):
        readers = list(_listed_readers(folder / design.readers, design.language, encoding))
    else:
        readers = [
            StudyReader(name, level, design.language)
            for level, own in design.readers.items()
            for name in (own if isinstance(own, list) else (f"{level}-{n + 1}" for n in range(own)))
        ]
    if not 1 <= len(readers) <= MAX_READERS:
        raise CuspidError(f"A study needs from 1 to {MAX_READERS} readers, not {len(readers)}.")
    levels = {reader.level for reader in readers}
    if len(levels) > 1 and ALL_LEVELS in levels:
        raise CuspidError(
            f"The report uses '{ALL_LEVELS}' for all levels together. Rename that one."
        )
    try:
        check_distinct("readers", (reader.name for reader in readers))
        check_distinct("levels", levels)
    except ValueError as error:
        raise CuspidError(f"{error}.") from None
    return readers


def _listed_readers(path: Path, usual: Language, encoding: str) -> Iterator[StudyReader]:
    table = read_table(
        path,
        lambda keys: "level" in keys and not keys.isdisjoint(READER_KEYS),
        "name and level",
        encoding,
    )
    levels: dict[str, str] = {}
    for row in table.rows:
        name, level, language = row.text(*READER_KEYS), row.text("level"), row.text("language")
        if not (name and level):
            raise CuspidError(f"{row.place}: the {'level' if name else 'name'} is blank.")
        if language and plain(language) not in _LANGUAGES:
            raise CuspidError(f"{row.place}: the language should be en or zh, not '{language}'.")
        yield StudyReader(
            name, levels.setdefault(plain(level), level), _LANGUAGES.get(plain(language), usual)
        )


def _complete(
    design: Design, items: list[StudyItem], sources: Mapping[str, ImageSource | None]
) -> tuple[list[StudyItem], list[str]]:
    """The items that have their image files and every model's answer, and what was left out."""
    gaps = {
        f"no stored answer of {model}": [item.id for item in items if model not in item.replies]
        for model in design.models
    }
    gaps["no image file"] = [name for name, own in sources.items() if own and not own.exists()]
    found = [
        f"{len(ids)} of {len(items)} items with {lack}, such as '{ids[0]}'"
        for lack, ids in gaps.items()
        if ids
    ]
    lacking = set().union(*gaps.values())
    if len(lacking) == len(items):
        raise CuspidError(f"No item is complete: there are {'; '.join(found)}.")
    if lacking and not design.drop_incomplete:
        raise CuspidError(
            f"There are {'; '.join(found)}. Supply what they lack, or add "
            "'drop_incomplete: true' to the design to leave them out."
        )
    return [item for item in items if item.id not in lacking], [f"Left out {n}." for n in found]


def _bare(design: Design, items: list[StudyItem]) -> int:
    """How many of the helping model's replies are an answer and no more."""
    texts = ((item, item.replies[str(design.assistant)].text) for item in items)
    return sum(not text or (len(text) < 500 and bool(typed_answer(i, text))) for i, text in texts)


def _check_items(design: Design, items: list[StudyItem]) -> None:
    if design.diagnostic_arms and (free := [item for item in items if not item.options]):
        raise CuspidError(
            f"{len(free)} items, such as '{free[0].id}' with the truth '{free[0].truth[:40]}', "
            "have no options to choose from, so their responses can only be rated. Give them "
            "options, or put 'arms: [rating]' or "
            "'only: {kind: closed}' in the design."
        )
    if "rationale" in design.arms and _bare(design, items) == len(items):
        raise CuspidError(
            f"No answer of {design.assistant} has a rationale. Add them, or leave that arm out."
        )


def _warnings(design: Design, items: list[StudyItem], levels: list[str]) -> Iterator[str]:
    if blank := sum(not item.images for item in items):
        yield f"{blank} items have no image."
    if "rationale" in design.arms and (bare := _bare(design, items)):
        yield f"{bare} stored answers of {design.assistant} have no rationale."
    for model in design.models:
        if unread := sum(bool(i.options) and i.replies[model].answer is None for i in items):
            yield f"{unread} replies of {model} state no answer, and count as wrong."
    alike = Counter(
        (*item.images, item.task, item.truth, *item.options)
        for item in items
        if item.images and item.task in conditions()
    )
    if twins := sum(alike.values()) - len(alike):
        yield (
            f"{twins} items ask what another asks of the same image, so help with one is help with "
            "both. If they are translations, add 'only: {language: en}' to the design."
        )
    for level, count in Counter(levels).items():
        if count < 3:
            lost = "no intervals and no" if count == 1 else "no"
            yield f"The level '{level}' has too few readers: it will have {lost} group consistency."


def _copy_images(
    design: Design,
    items: list[StudyItem],
    sources: Mapping[str, ImageSource | None],
    folder: Path,
    progress: Progress,
) -> None:
    """Pixels alone, under random names: a file's name, format or tags could give the truth away."""
    copies: dict[ImageSource, list[str]] = {}
    for done, item in enumerate(items, 1):
        if (source := sources[item.id]) and source not in copies:
            try:
                pictures = source.load()
            except UnreadableImageError as error:
                raise CuspidError(f"Item {item.id}: {source.name[:200]}: {error}") from None
            copies[source] = []
            for picture in pictures:
                name = secrets.token_hex(8) + (".png" if picture.pixels.ndim == 2 else ".jpg")
                save_raster(folder / name, masked(picture.pixels, design.masks))
                copies[source].append(name)
        item.images = copies[source] if source else []
        progress("Copying images", done, len(items), 0)
