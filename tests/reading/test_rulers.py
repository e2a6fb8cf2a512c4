import numpy as np
import pytest

from cuspid.reading.cephalogram_scale import read_scale
from drawn_rulers import DECOYS, RULERS, with_ruler
from helpers import CEPHALOGRAM, pixels_of


@pytest.fixture
def scale_of(demo):
    def read(pixels, zoom):
        points = demo.images[1].landmarks.items()
        return read_scale(pixels, {name: (x * zoom, y * zoom) for name, (x, y) in points})

    return read


@pytest.mark.parametrize(("seed", "style"), list(enumerate(RULERS)))
def test_each_style_of_ruler_is_read(scale_of, style, seed):
    pixels, zoom = with_ruler(pixels_of(CEPHALOGRAM), 0.2, style, seed)
    scale = scale_of(pixels, zoom)
    assert scale.pixel_mm * zoom == pytest.approx(0.2, rel=0.015)
    gaps = np.linalg.norm(np.diff(scale.marks, axis=0), axis=1)
    assert gaps * scale.pixel_mm == pytest.approx(scale.mark_mm, rel=0.05)


@pytest.mark.parametrize(("seed", "style"), list(enumerate(DECOYS)))
def test_what_is_no_metric_ruler_gives_no_scale(scale_of, style, seed):
    assert scale_of(*with_ruler(pixels_of(CEPHALOGRAM), 0.2, style, seed)) is None


def test_a_ruler_that_does_not_fit_the_head_gives_no_scale(scale_of):
    assert scale_of(*with_ruler(pixels_of(CEPHALOGRAM), 0.3, "centimetres", 1)) is None


@pytest.mark.parametrize(("far_pitch", "expected"), [(45, 0.2), (40, None), (56, None)])
def test_of_two_scales_the_cephalostats_wins_if_magnification_explains_them(
    scale_of, far_pitch, expected
):
    pixels = np.pad(pixels_of(CEPHALOGRAM), ((0, 400), (0, 150)))
    pixels[200:600:50, -90:-70] = 255
    pixels[-380:-10:far_pitch, 50:70] = 255
    scale = scale_of(pixels, 1)
    assert (scale and round(scale.pixel_mm, 3)) == expected
