"""What is kept of an image to recognise its copies, and the test of whether two are copies."""

import hashlib
from dataclasses import dataclass

import cv2
import numpy as np

from cuspid.imaging.picture import Picture, Pixels
from cuspid.specialists.frames import shrink

SIDE = 256
"""Images are compared at the area of a square of this side."""
KEYPOINTS = 300
KEYPOINT_ZOOM = 0.65
"""SIFT doubles an image first, and the specks that it then finds seldom survive a copy."""
GIST_SIDE = 12
MIN_INLIERS = 5
MIN_OVERLAP = 0.25
"""Of the image that the other covers better."""
MIN_AGREEMENT = 0.6
TILE = 24

# A mirror reverses a descriptor's rows and the sense of its eight directions.
_MIRRORED = np.arange(128).reshape(4, 4, 8)[::-1][..., -np.arange(8)].ravel()


@dataclass(frozen=True)
class Fingerprint:
    digest: bytes
    """Equal for equal pixels."""
    grey: Pixels
    points: Pixels
    """Keypoints x (x, y), strongest first."""
    bins: Pixels
    """Their SIFT descriptors."""

    def descriptors(self, *, mirrored: bool = False) -> Pixels:
        """RootSIFT: unit vectors."""
        bins = self.bins.astype(np.float32)
        roots = np.sqrt(bins / (bins.sum(1, keepdims=True) + 1e-6))
        return np.asarray(roots[:, _MIRRORED] if mirrored else roots)

    def gists(self) -> Pixels:
        """The whole image in a few numbers, for each of the eight turns and flips."""
        small = shrink(self.grey, (GIST_SIDE, GIST_SIDE)).astype(np.float32)
        small -= cv2.GaussianBlur(small, (0, 0), 2)
        small /= np.linalg.norm(small) + 1e-6
        return np.array([_posed(small, pose).ravel() for pose in range(8)])


def _posed(image: Pixels, pose: int) -> Pixels:
    return np.ascontiguousarray(np.rot90(image[:, ::-1] if pose >= 4 else image, pose))


def fingerprint_of(picture: Picture) -> Fingerprint:
    width, height = picture.size_wh
    zoom = SIDE / (width * height) ** 0.5
    size = np.clip([round(width * zoom), round(height * zoom)], 2 * TILE, 4 * SIDE).tolist()
    grey = shrink(picture.grey(), size)
    small = cv2.resize(grey, None, None, KEYPOINT_ZOOM, KEYPOINT_ZOOM, cv2.INTER_AREA)
    even = cv2.createCLAHE(2.0, (4, 4)).apply(small)
    found, bins = cv2.SIFT.create(KEYPOINTS, contrastThreshold=0.01).detectAndCompute(even, None)
    # Large blobs outlive blur and resizing; fine specks do not.
    order = np.argsort([-point.response * point.size**0.5 for point in found], kind="stable")
    digest = hashlib.sha256(repr(picture.pixels.shape).encode())
    digest.update(np.ascontiguousarray(picture.pixels).data)
    return Fingerprint(
        digest.digest(),
        grey,
        np.array([point.pt for point in found], np.float32).reshape(-1, 2)[order] / KEYPOINT_ZOOM,
        (bins[order] if found else np.empty((0, 128))).astype(np.uint8),
    )


def same_framing(first: Fingerprint, second: Fingerprint) -> bool:
    """Whether one is the other, resized, squeezed, flipped or turned by quarters."""
    pose = int((second.gists() @ first.gists()[0]).argmax())
    moved = cv2.resize(_posed(second.grey, pose), first.grey.shape[::-1])
    return _agreement(first.grey, moved, np.ones_like(moved)) >= MIN_AGREEMENT


def overlapping(first: Fingerprint, second: Fingerprint, *, mirrored: bool) -> bool:
    """Whether keypoints lay one over the other, and their fine detail then agrees."""
    if min(len(first.points), len(second.points)) < MIN_INLIERS:
        return False
    likeness = first.descriptors() @ second.descriptors(mirrored=mirrored).T
    best, rows = likeness.argmax(1), np.arange(len(likeness))
    next_near, near = 1 - np.partition(likeness, -2, 1)[:, -2:].T
    kept = (near < 0.8 * next_near) & (likeness.argmax(0)[best] == rows)
    if kept.sum() < MIN_INLIERS:
        return False
    ours, theirs = first.points[kept], second.points[best[kept]]
    matrix, inliers = cv2.estimateAffine2D(theirs, ours, ransacReprojThreshold=3, maxIters=1000)
    if matrix is None or len(np.unique(ours[inliers[:, 0] > 0].round(), axis=0)) < MIN_INLIERS:
        return False
    longest, shortest = np.linalg.svd(matrix[:, :2])[1]
    if not (0.2 < shortest <= longest < min(5, 2.5 * shortest)):
        return False
    if longest * shortest > 1:  # compare at the coarser of the two scales
        first, second, matrix = second, first, cv2.invertAffineTransform(matrix)
    size, zoom = first.grey.shape[::-1], abs(np.linalg.det(matrix[:, :2]))
    smooth = cv2.GaussianBlur(second.grey, (0, 0), max(0.5 * (1 / zoom - 1) ** 0.5, 0.01))
    moved = cv2.warpAffine(smooth, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    covered = cv2.warpAffine(np.ones_like(smooth), matrix, size, flags=cv2.INTER_NEAREST)
    if np.count_nonzero(covered) < MIN_OVERLAP * min(covered.size, zoom * smooth.size):
        return False
    return _agreement(first.grey, moved, covered) >= MIN_AGREEMENT


def _agreement(first: Pixels, second: Pixels, covered: Pixels) -> float:
    """The median correlation of fine detail, tile by tile.

    Two patients on one device share a frame, a ruler and the broad anatomy. Those fill too few
    tiles, or are too coarse, to lift the median.
    """
    a, b = _detail(first), _detail(second)
    tiles = (first.shape[1] // TILE, first.shape[0] // TILE)
    aa, bb, ab, inside = (
        cv2.resize(values, tiles, interpolation=cv2.INTER_AREA)
        for values in (a * a, b * b, a * b, covered.astype(np.float32))
    )
    textured = (inside > 0.9) & (np.minimum(aa, bb) > 0.1)
    if textured.sum() < max(6, 0.25 * (inside > 0.9).sum()):
        return 0.0
    return abs(float(np.median(ab[textured] / np.sqrt(aa * bb)[textured])))


def _detail(grey: Pixels) -> Pixels:
    values = grey.astype(np.float32)
    band = cv2.GaussianBlur(values, (0, 0), 0.9) - cv2.GaussianBlur(values, (0, 0), 2.2)
    # One strong edge must not speak for its whole tile.
    strength = np.sqrt(cv2.blur(band * band, (7, 7)).clip(0))
    return np.asarray(band / (1 + strength / 2))
