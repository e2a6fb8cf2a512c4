import numpy as np
import pytest

from cuspid.dental.geometry import iou
from cuspid.imaging.borders import find_picture
from helpers import CEPHALOGRAM, PANORAMIC, pixels_of
from viewer_frames import framed


def whole(pixels):
    return (0, 0, pixels.shape[1], pixels.shape[0])


@pytest.mark.parametrize("seed", range(8))
def test_the_picture_in_a_viewer(seed):
    shot, box = framed(pixels_of([PANORAMIC, CEPHALOGRAM][seed % 2]), seed)
    assert iou(find_picture(shot), box) > 0.93


def test_in_doubt_the_whole_image():
    panoramic = pixels_of(PANORAMIC)
    two = np.vstack([np.pad(panoramic, 90)] * 2)
    blank, thin = np.zeros((500, 700), np.uint8), np.ones((1, 5000), np.uint8)
    for pixels in (panoramic, pixels_of(CEPHALOGRAM), two, blank, thin):
        assert find_picture(pixels) == whole(pixels)


def test_real_images_keep_their_backgrounds_and_leave_their_frames(data):
    paths = sorted(data.glob("dentvlm/data/imgs/item*/*.jpg"))[::2]
    for seed, pixels in enumerate(map(pixels_of, paths)):
        assert iou(find_picture(pixels), whole(pixels)) > 0.85
        shot, box = framed(pixels, seed)
        assert iou(find_picture(shot), box) > 0.8
