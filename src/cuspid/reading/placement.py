"""Moving everything in an image's record from the pixels that were read to those displayed."""

from collections.abc import Callable

import cv2
import numpy as np

from cuspid.dental.geometry import Box, Point, bounds
from cuspid.dental.report import ImageReport
from cuspid.specialists.frames import Array


def move_record(
    image: ImageReport,
    moved: Callable[[Array], Array],
    from_wh: tuple[int, int],
    to_wh: tuple[int, int],
) -> None:
    """`moved` is an affine map of points, between images of these two sizes."""

    def points(own: object) -> list[Point]:
        placed = moved(np.reshape(np.array(own, float), (-1, 2))).clip(0, to_wh)
        return [(x, y) for x, y in placed.round(1).tolist()]

    def box(own: Box) -> Box:
        return bounds(points(own))

    for tooth in image.teeth:
        tooth.box, tooth.outline = box(tooth.box), points(tooth.outline)
    image.landmarks = {name: points(point)[0] for name, point in image.landmarks.items()}
    if image.scale and image.scale.marks:
        image.scale = image.scale.model_copy(update={"marks": tuple(points(image.scale.marks))})
    for finding in image.findings:
        for site in (*finding.sites, *finding.uncertain_sites):
            site.box = site.box and box(site.box)
            site.outline = site.outline and points(site.outline)
            site.point = site.point and points(site.point)[0]
        if finding.heat_map:
            finding.heat_map = _moved_map(
                finding.heat_map, lambda own: moved(own * from_wh) / to_wh
            )


def _moved_map(rows: list[list[int]], moved: Callable[[Array], Array]) -> list[list[int]]:
    """A heat map stretches over the whole image, so here `moved` takes and gives fractions."""
    cells = np.array(rows, np.float32)
    size, corners = cells.shape[::-1], np.array([(0, 0), (1, 0), (0, 1)], float)
    before, after = (np.asarray(own * size - 0.5, np.float32) for own in (corners, moved(corners)))
    warped = cv2.warpAffine(cells, cv2.getAffineTransform(before, after), size)
    result: list[list[int]] = (100 * warped / max(warped.max(), 1)).round().astype(int).tolist()
    return result
