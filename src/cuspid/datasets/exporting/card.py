"""The data card of an export."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from cuspid.datasets.exporting.shipment import Shipment

_UNITS = {
    "original": "pixels of the exported image",
    "seen": "pixels of the exported image, which is resized as the model sees it",
    "thousandths": "thousandths of the image's width and height",
}


def _text(cell: object) -> str:
    return re.sub(r"([\\`*\[\]<>|&])", r"\\\1", " ".join(str(cell).split()))


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in (header, ["---"] * len(header), *rows)]
    return [f"## {title}", "\n".join(lines)] if len(lines) > 2 else []


def data_card(shipment: Shipment, target: str) -> str:
    dataset, made = shipment.dataset, dict(shipment.dataset.header.made)
    sources = Counter(tuple(dataset.credit(item).values()) for item in shipment.items.values())
    kinds = Counter(
        (s.kind, s.stage, s.made_by.partition(", passage")[0]) for s in shipment.samples
    )
    left_out = Counter(made.pop("left_out", {})) + shipment.left_out
    left_out["unreadable images"] = len(shipment.problems)
    made["masks"] = [str(mask) for mask in shipment.masks]
    settings = ((k, ", ".join(v) if isinstance(v, list) else v) for k, v in made.items() if v != [])
    parts = [
        f"# Data card: {_text(dataset.header.name)}",
        f"Exported by Cuspid in the {target} format, for research use. Coordinates are "
        f"{_UNITS[shipment.family.boxes if shipment.family else 'original']}, from the top left.",
        *_table("Files", ("File", "Entries"), shipment.written.items()),
        *_table(
            "Sources",
            ("Source", "Terms", "Labelled by", "Images"),
            ((*credit, count) for credit, count in sources.items()),
        ),
        *_table(
            "Samples",
            ("Builder", "Stage", "Worded by", "Samples"),
            ((*kind, count) for kind, count in sorted(kinds.items())),
        ),
        *_table("Settings", ("Setting", "Value"), settings),
        *_table("Left out", ("Cause", "Count"), (+left_out).items()),
        "## Limits",
        "- The data carries the terms of its sources, and their labelling errors.\n"
        "- Built captions, reasoning and notes are model-written from the labels. They give the "
        "usual signs of a labelled condition, which a single image may not all show.\n"
        "- Images have new names and no metadata. Burned-in text and faces remain unless they were "
        "masked, and free text from the sources is as it was written.",
    ]
    return "\n\n".join(parts) + "\n"
