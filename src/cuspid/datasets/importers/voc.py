"""Pascal VOC: an XML file for each image."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from cuspid.datasets.format import Split
from cuspid.datasets.importers.intake import Intake, check_size, split_named
from cuspid.errors import CuspidError
from cuspid.files import read_text
from cuspid.tables import Row

MAX_XML_BYTES = 16 * 2**20


def import_voc(intake: Intake, files: list[Path]) -> None:
    splits = _listed_splits(intake.root.parent) | _listed_splits(intake.root)
    for path in files:
        try:
            if path.stat().st_size > MAX_XML_BYTES:
                raise ValueError(f"it is larger than {MAX_XML_BYTES // 2**20} MB")
            root = ElementTree.fromstring(path.read_bytes())
        except (ParseError, ValueError, LookupError) as error:
            intake.problems.append(f"{path} cannot be read as XML: {error}.")
            continue
        name = path.stem  # files get renamed together, and <filename> then goes stale
        try:
            intake.find(name, path)
        except CuspidError:
            name = root.findtext("filename") or name
        if item := intake.labelled(name, path, str(path)):
            item.split = splits.get(path.stem, item.split)
            with intake.whole(item, str(path)):
                size = _fields(root.find("size"))
                check_size(item, size.number("width"), size.number("height"))
                for number, part in enumerate(root.findall("object"), 1):
                    fields, corners = _fields(part), _fields(part.find("bndbox"))
                    x1, y1, x2, y2 = map(corners.number, ("xmin", "ymin", "xmax", "ymax"))
                    if x1 is None or y1 is None or x2 is None or y2 is None:
                        raise CuspidError(f"object {number} needs a <bndbox> with four corners.")
                    intake.add_label(
                        item,
                        fields.text("name") or "unnamed",
                        f"{path}, object {number}",
                        (x1, y1, x2, y2),
                        uncertain=fields.text("difficult") == "1",
                    )


def _fields(element: Element | None) -> Row:
    children = [] if element is None else list(element)
    place = "" if element is None else f"<{element.tag}>"
    return Row(place, {child.tag.lower(): (child.text or "").strip() for child in children})


def _listed_splits(root: Path) -> dict[str, Split]:
    return {
        stem: split
        for path in sorted(root.glob("ImageSets/Main/*.txt"))
        if (split := split_named(path.stem))
        for stem in read_text(path).split()
    }
