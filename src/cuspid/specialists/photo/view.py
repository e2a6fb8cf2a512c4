"""What a photo shows: its standard view, which way up it is, and whether it is a mouth at all."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from cuspid.dental.views import View
from cuspid.specialists.frames import Array
from cuspid.specialists.logits import softmax
from cuspid.specialists.photo.encoder import GRID, WIDTH, EncodedImage, Encoding
from cuspid.specialists.specialist import Specialist

Scene = Literal["mouth", "portrait", "drawing", "cast", "other"]
SCENES: tuple[Scene, ...] = get_args(Scene)
FRAMINGS = ("front", "buccal", "upper", "lower", "photo", "smile")
TURNS = ("turned_1", "turned_2", "turned_3")
OUTPUTS = (*FRAMINGS, *TURNS, "left", "in_occlusion", "child", *SCENES)

HAS_AN_UP: tuple[View, ...] = ("front", "left", "right")
"""An arch or a close-up is the same view whichever way it lies."""
OTHER_SIDE: dict[View, View] = {"left": "right", "right": "left"}
CLEAR = 0.8
_SHARPNESS = 7.0
"""From regression scores, which aim at 0 and 1, to logits."""
_TURNED, _IN_OCCLUSION, _CHILD, _NOT_A_MOUTH = 0.45, 0.35, 0.5, 0.9
_VIEWS: dict[str, View] = {"front": "front", "upper": "upper", "lower": "lower"}


@dataclass(frozen=True)
class PhotoView:
    view: View
    """A buccal photo taken in a mirror appears as the other side."""
    probability: float
    turns: int
    """Quarter turns anticlockwise from upright."""
    scene: Scene
    mouth: float
    """The probability that the scene is a mouth."""
    is_smile: bool
    """The lips are not drawn back, so that little mucosa can be seen."""
    in_occlusion: bool
    is_childs: bool


def view_features(encoding: Encoding) -> Array:
    """The embedding, the middle of the image, the whole, and how its halves differ."""
    tokens, half = encoding.tokens[..., WIDTH:], GRID // 2
    left, right = tokens[:, :half].mean((0, 1)), tokens[:, half:].mean((0, 1))
    top, bottom = tokens[:half].mean((0, 1)), tokens[half:].mean((0, 1))
    parts = [encoding.embedding, encoding.middle, (left + right) / 2, left - right, top - bottom]
    return np.concatenate(parts)


def guess_photo_view(image: EncodedImage, specialist: Specialist) -> PhotoView:
    if specialist.stand_in:
        seen: PhotoView = specialist.stand_in(image)
        return seen
    return view_from(specialist.head(view_features(image.encoding_for(specialist))))


def view_from(outputs: Array) -> PhotoView:
    scores = dict(zip(OUTPUTS, outputs.tolist(), strict=True))
    shares = softmax(_SHARPNESS * np.array([scores[name] for name in FRAMINGS]))
    framing = FRAMINGS[shares.argmax()]
    side: View = "left" if scores["left"] > 0.5 else "right"
    view = side if framing == "buccal" else _VIEWS.get(framing, "photo")
    turns = np.array([scores[name] for name in TURNS])
    scenes = softmax(np.array([scores[name] for name in SCENES]))
    return PhotoView(
        view=view,
        probability=float(shares.max()),
        turns=int(turns.argmax()) + 1 if turns.sum() > _TURNED and view in HAS_AN_UP else 0,
        scene=SCENES[scenes.argmax()] if 1 - scenes[0] > _NOT_A_MOUTH else "mouth",
        mouth=float(scenes[0]),
        is_smile=framing == "smile",
        in_occlusion=scores["in_occlusion"] > _IN_OCCLUSION and view not in ("upper", "lower"),
        is_childs=scores["child"] > _CHILD,
    )
