"""The kinds of dental image."""

import re
from typing import Literal, get_args

View = Literal[
    "panoramic",
    "lateral",
    "periapical",
    "bitewing",
    "front",
    "left",
    "right",
    "upper",
    "lower",
    "photo",
    "histology",
    "video",
    "scan3d",
    "unknown",
]
VIEWS: tuple[View, ...] = get_args(View)
PHOTO_VIEWS: tuple[View, ...] = ("front", "left", "right", "upper", "lower", "photo")
RADIOGRAPHS: tuple[View, ...] = ("panoramic", "lateral", "periapical", "bitewing")

# Earlier rows win: "left bitewing" is a bitewing, and "right lateral photo" a buccal photo.
_WORDS: list[tuple[View, str]] = [
    ("bitewing", r"bite ?wings?|bw|bwx|咬翼片?"),
    ("periapical", r"peri ?apicals?|iopa|根尖片"),
    ("scan3d", r"cbct|cone ?beam"),
    ("panoramic", r"pan|pano|panorex|panoram\w*|opg|opt|dpt|orthopan\w*|全景片?|曲面断层"),
    ("lateral", r"ceph\w*|头颅侧位片?|侧位片"),
    ("histology", r"histo\w*|cytolog\w*|biopsy|病理"),
    ("upper", r"upper|maxillary|上颌|上牙弓"),
    ("lower", r"lower|mandibular|下颌|下牙弓"),
    ("left", r"left|左侧"),
    ("right", r"right|右侧"),
    ("front", r"front|frontal|正面"),
    ("lateral", r"lateral|lat"),
]


def view_named_in(text: str) -> View | None:
    """The view that a file name or a description mentions."""
    spaced = re.sub(r"[_\-.]|(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return next(
        (view for view, words in _WORDS if re.search(rf"(?<![a-z])({words})(?![a-z])", spaced)),
        None,
    )
