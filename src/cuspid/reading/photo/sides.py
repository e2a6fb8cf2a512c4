"""A photo's view, and whether a mirror has swapped its sides."""

from cuspid.dental.report import ImageReport
from cuspid.specialists.photo.view import CLEAR, OTHER_SIDE, PhotoView


def settle_view(image: ImageReport, seen: PhotoView, mirrored: bool | None) -> None:
    """Name a plain photo's view. A stated view stands; the pixels alone leave the side in doubt."""
    shown = OTHER_SIDE.get(seen.view, seen.view) if mirrored else seen.view
    stated = image.view != "photo" or image.view_source == "option"
    if not stated and shown != "photo":
        image.view, image.view_source = shown, "pixels"
    elif "photo" not in (shown, image.view) and shown != image.view and seen.probability >= CLEAR:
        code = "side_disputed" if OTHER_SIDE.get(shown) == image.view else "view_disputed"
        image.warn(code, view=shown)
    if image.view in ("left", "right"):
        if stated or mirrored is not None:
            image.side = image.view
        else:
            image.warn("side_unknown")


def sides_swapped(image: ImageReport, seen: PhotoView, mirrored: bool | None) -> bool | None:
    """Whether the teeth appear on the other side than they are. None if that is in doubt.

    A frontal intraoral photo needs no mirror, so only a statement of one puts its sides in doubt.
    """
    if image.view == seen.view == "front":
        return None if mirrored else False
    if image.side and seen.view in OTHER_SIDE:
        swapped = seen.view != image.side
        return swapped if mirrored in (None, swapped) else None
    return mirrored
