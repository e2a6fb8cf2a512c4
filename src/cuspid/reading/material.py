"""Turning the files of a free question into text and images, in the user's order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from cuspid.dental.conditions import Language
from cuspid.errors import CuspidError
from cuspid.files import read_text
from cuspid.imaging.load import IMAGE_SUFFIXES, files_under, kind_of, load_image
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.vlm.questions import prompt_words

MAX_IMAGES = 64
MAX_CASE_TEXT_BYTES = 2**20
_TEXT_SUFFIXES = (".txt", ".md", ".markdown")
_LINK = re.compile(r"""!\[([^\]\n]{0,200})\]\(<?([^)<>"\n]{1,500}?)>?(?: "[^"\n]{0,200}")?\)""")


@dataclass(frozen=True)
class Exhibit:
    """One picture for the model."""

    path: Path
    picture: Picture
    heading: str = ""
    """What the picture is, for a video frame or a rendering; empty for a plain image."""


def gather_material(paths: Sequence[Path], frames: int, lang: Language) -> list[str | Exhibit]:
    material: list[str | Exhibit] = []
    for given in paths:
        before = len(material)
        for path in filter(_is_material, files_under(given)) if given.is_dir() else [given]:
            for part in _parts(path, frames, lang, may_link=True):
                material.append(part)
                if sum(isinstance(part, Exhibit) for part in material) > MAX_IMAGES:
                    raise CuspidError(f"One question takes at most {MAX_IMAGES} images or frames.")
        if len(material) == before:
            raise CuspidError(f"{given} holds no image, video, scan or text.")
    return material


def _is_material(path: Path) -> bool:
    """A PDF is sent to a model only if the user names it."""
    has_suffix = path.suffix.lower() in (*_TEXT_SUFFIXES, *IMAGE_SUFFIXES)
    return has_suffix or kind_of(path) not in ("other", "pdf")


def _parts(path: Path, frames: int, lang: Language, *, may_link: bool) -> Iterator[str | Exhibit]:
    words = prompt_words(lang)
    try:
        kind = kind_of(path)
        if kind == "video":
            from cuspid.imaging.video import sample_frames

            for seconds, pixels in sample_frames(path, frames):
                yield Exhibit(path, Picture(pixels), words["frame"].format(seconds=seconds))
        elif kind == "mesh":
            from cuspid.imaging.mesh import render_scan

            for direction, pixels in zip(words["directions"], render_scan(path), strict=True):
                yield Exhibit(path, Picture(pixels), words["rendering"].format(direction=direction))
        elif kind == "pdf":
            from cuspid.imaging.pdf import count_images

            for part in range(max(count_images(path), 1)):  # loading says why there is none
                yield Exhibit(path, load_image(path, part))
        elif may_link and kind == "other" and path.suffix.lower() in _TEXT_SUFFIXES:
            yield from _case_text(path, frames, lang)
        else:
            yield Exhibit(path, load_image(path))
    except UnreadableImageError as error:
        raise CuspidError(f"{path}: {error}") from None


def _case_text(path: Path, frames: int, lang: Language) -> Iterator[str | Exhibit]:
    """Text, with each Markdown image link replaced by its image. Nothing is fetched."""
    pieces = _LINK.split(read_text(path, MAX_CASE_TEXT_BYTES))
    for n, piece in enumerate(pieces):
        if n % 3 != 2:
            yield from [piece.strip()] if piece.strip() else []
        elif re.match(r"\w\w+:|//|\\\\", piece):
            raise CuspidError(f"{path} links to {piece[:80]}. Save that image beside it instead.")
        else:
            linked = path.parent / unquote(piece.strip()).replace("\\", "/")
            yield from _parts(linked, frames, lang, may_link=False)
