"""Telling the artwork of a viewer on a patient's disc from the patient's images."""

import re
from pathlib import Path

from cuspid.imaging.borders import is_graphic
from cuspid.imaging.load import load_image
from cuspid.imaging.picture import UnreadableImageError

MAX_ARTWORK_BYTES = 2 * 2**20
"""A larger file is not decoded to find out."""
MIN_SIDES = (128, 256)
"""An image whose shorter or longer side is under these is an icon or a thumbnail."""

_ARTWORK = re.compile(r"(?<![a-z])(logos?|icons?|splash(screen)?)(?![a-z])")
_PROGRAM_SUFFIXES = (".exe", ".dll", ".jar", ".dylib")


def has_directory(folder: Path) -> bool:
    """Whether a folder is the top of a DICOM disc."""
    return any((folder / name).is_file() for name in ("DICOMDIR", "dicomdir"))


def is_artwork(path: Path, top: Path) -> bool:
    """For a file among DICOM images: by its name, a program beside it, or on a disc its looks."""
    below = path.relative_to(top)
    if _ARTWORK.search(str(below).lower()):
        return True
    try:
        if any(_holds_program(top / folder) for folder in below.parents[:-1]):
            return True
        has_viewer = has_directory(top) or _holds_program(top) or "viewer" in str(below).lower()
        if not has_viewer or path.stat().st_size > MAX_ARTWORK_BYTES:
            return False
        picture = load_image(path)
    except (OSError, UnreadableImageError):
        return False
    shorter, longer = sorted(picture.size_wh)
    return shorter < MIN_SIDES[0] or longer < MIN_SIDES[1] or is_graphic(picture.pixels)


def _holds_program(folder: Path) -> bool:
    if folder.suffix == ".app":
        return True
    return any(child.suffix.lower() in _PROGRAM_SUFFIXES for child in folder.iterdir())
