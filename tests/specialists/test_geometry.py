import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.specialists.frames import Frame
from cuspid.specialists.panoramic.numbering import number_in_order
from cuspid.specialists.view import Pose


def centroid(image):
    ys, xs = np.indices(image.shape) + 0.5
    return np.array([(xs * image).sum(), (ys * image).sum()]) / image.sum()


@given(st.floats(-180, 180), st.booleans(), st.floats(100, 600), st.floats(100, 600))
def test_pixels_and_points_move_alike(degrees, mirror, width, height):
    image = np.zeros((500, 701), np.uint8)
    image[240:270, 330:360] = 255
    frame = Frame.around((350, 250), (width, height), (128, 96), degrees=degrees, mirror=mirror)
    assert centroid(frame.cut(image)) == pytest.approx(frame.to_canvas((345, 255)), abs=0.25)
    assert frame.to_image(frame.to_canvas((345, 255))) == pytest.approx((345, 255))


@pytest.mark.parametrize("turns", range(4))
def test_points_follow_a_pose(turns):
    stored, pose = np.zeros((30, 50), np.uint8), Pose(turns)
    stored[4, 11] = 255
    upright = centroid(pose.undo(stored))
    assert pose.restore(upright, (50, 30)) == pytest.approx((11.5, 4.5))
    assert pose.follow(np.array([11.5, 4.5]), (50, 30)) == pytest.approx(upright)


@given(st.integers(0, 4), st.integers(0, 1000))
def test_numbering_equals_exhaustive_search(count, seed):
    rng = np.random.default_rng(seed)
    fit, leave_out = rng.random((count, 4)) + 0.01, rng.random(count) * 0.3 + 0.01
    weights = {}
    for slots in itertools.product([None, *range(4)], repeat=count):
        used = [slot for slot in slots if slot is not None]
        if used == sorted(set(used)):
            weights[slots] = np.prod(
                [leave_out[i] if s is None else fit[i, s] for i, s in enumerate(slots)]
            )
    result = number_in_order(fit, leave_out)
    assert tuple(result.slots) == max(weights, key=weights.get)
    for i, j in np.ndindex(fit.shape):
        share = sum(w for slots, w in weights.items() if slots[i] == j) / sum(weights.values())
        assert result.posterior[i, j] == pytest.approx(share)
