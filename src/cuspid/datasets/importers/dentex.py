"""DENTEX: COCO with three categories for each annotation, its quadrant, tooth and disease."""

from pathlib import Path
from typing import Any

from cuspid.errors import CuspidError


def as_coco(path: Path, content: dict[str, Any]) -> dict[str, Any]:
    """With the disease as the category, or the tooth in the subset that has no diseases."""
    try:
        names = {
            level: {own["id"]: str(own["name"]) for own in content.get(f"categories_{level}", [])}
            for level in (1, 2, 3)
        }
        annotations = [_annotation(fields, names) for fields in content.get("annotations", [])]
    except (KeyError, TypeError, AttributeError):
        raise CuspidError(
            f"{path} is not a DENTEX file: each category_id_1, _2 and _3 should be the id of a "
            "named entry in categories_1, _2 or _3."
        ) from None
    used = dict.fromkeys(own["category_id"] for own in annotations)
    categories = [{"id": name, "name": name} for name in used]
    return content | {"annotations": annotations, "categories": categories}


def _annotation(fields: dict[str, Any], names: dict[int, dict[Any, str]]) -> dict[str, Any]:
    quadrant, position, disease = (
        names[level][fields[key]] if (key := f"category_id_{level}") in fields else ""
        for level in (1, 2, 3)
    )
    if not (quadrant and position):
        return fields | {"category_id": disease or f"quadrant {quadrant}"}
    tooth = f"FDI {quadrant}{position}"
    attributes = fields.get("attributes", {}) | {"tooth": tooth}
    return fields | {"category_id": disease or tooth, "attributes": attributes}
