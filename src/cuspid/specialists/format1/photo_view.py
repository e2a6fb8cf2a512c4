"""Which of the five standard views a photo appears to be, and which way up it is."""

from dataclasses import replace

import numpy as np

from cuspid.dental.views import PHOTO_VIEWS
from cuspid.specialists.format1.backbone import encode, run_head, squeezed
from cuspid.specialists.frames import Array
from cuspid.specialists.network import Network
from cuspid.specialists.photo.encoder import EncodedImage
from cuspid.specialists.photo.view import HAS_AN_UP, OTHER_SIDE, PhotoView, guess_photo_view
from cuspid.specialists.specialist import Specialist

CANVAS = (140, 140)
OUTPUTS = (*PHOTO_VIEWS, "turned")
CLEAR = 0.6
_MIDDLES = (1.0, 0.7, 0.5)
_MIRRORED = [OUTPUTS.index(OTHER_SIDE.get(view, view)) for view in PHOTO_VIEWS] + [-1]


def view_features(pixels: Array, backbone: Network) -> Array:
    return encode(squeezed(pixels, CANVAS), backbone).pooled(1, 3)


def guess_view(
    backbone: Network, head: Network, shipped: Specialist, image: EncodedImage
) -> PhotoView:
    """The middle of an unclear photo is tried too. `shipped` says what else the photo shows."""
    pixels = image.pixels

    def scores_of(canvas: Array) -> Array:
        both = np.stack([view_features(own, backbone) for own in (canvas, canvas[:, ::-1])])
        own, mirrored = run_head(head, both)[0]
        return np.asarray((own + mirrored[_MIRRORED]) / 2)

    closer = []
    for share in _MIDDLES:
        top, left = (int(side * (1 - share) / 2) for side in pixels.shape[:2])
        canvas = squeezed(pixels[top : -top or None, left : -left or None], CANVAS)
        closer.append((scores_of(canvas), canvas))
        if closer[-1][0].max() >= CLEAR:
            break
    scores, canvas = max(closer, key=lambda pair: pair[0].max())
    tries, turns = [scores], 0
    if OUTPUTS[scores.argmax()] == "turned":
        tries += [scores_of(np.rot90(canvas, -turns)) for turns in (1, 2, 3)]
        turns = int(np.argmax([own[: len(HAS_AN_UP)].max() - own[-1] for own in tries]))
    scores = tries[turns][:-1]
    view = PHOTO_VIEWS[scores.argmax()]
    turns = turns if view in HAS_AN_UP else 0
    seen = guess_photo_view(image, shipped)
    return replace(seen, view=view, turns=turns, probability=float(scores.max().clip(0, 1)))
