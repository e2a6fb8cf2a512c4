"""Whether an image is sharp and well enough exposed to be read. No network is used."""

import cv2
import numpy as np

from cuspid.specialists.frames import Array, fit_within

PHOTO_SIDE, RADIOGRAPH_SIDE = 320, 640
"""Sharpness is judged at about the resolution at which the networks read."""
_BLURRED = 1.9
_DARK, _BRIGHT, _FLAT, _BURNT = 70, 190, 30, 0.2


def sharpness(grey: Array) -> float:
    """How many times more fine detail the image has than a softened copy. Near 1 if blurred."""
    own, soft = (cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigma) for sigma in (0.7, 1.8))
    own_detail, soft_detail = (cv2.Laplacian(image, cv2.CV_32F).std() for image in (own, soft))
    return float(own_detail / (soft_detail + 1e-6))


def faults(pixels: Array, *, is_radiograph: bool) -> list[str]:
    """Codes of warnings. The margins are left out, where masks, lettering and retractors lie."""
    small = fit_within(pixels, RADIOGRAPH_SIDE if is_radiograph else PHOTO_SIDE)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY) if small.ndim == 3 else small
    height, width = grey.shape
    middle = grey[height // 5 : height - height // 5, width // 5 : width - width // 5]
    dark, bright = np.percentile(middle, [5, 95])
    found = ["blurred"] if sharpness(middle) < _BLURRED else []
    if bright < _DARK:
        found.append("underexposed")
    elif (dark > _BRIGHT and is_radiograph) or (middle >= 250).mean() > _BURNT:
        found.append("overexposed")
    elif bright - dark < _FLAT:
        found.append("low_contrast")
    return found
