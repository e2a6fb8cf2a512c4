import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from cuspid.imaging.sides import Sides, patient_sides, reversed_by_markers
from helpers import PANORAMIC, pixels_of


def marked(left="", right="", size=40, ink=255):
    image = Image.open(PANORAMIC).convert("L")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    draw.text((25, image.height - 70), left, ink, font, anchor="ls")
    draw.text((image.width - 25, image.height - 70), right, ink, font, anchor="rs")
    return np.array(image)


@pytest.mark.parametrize("size", [22, 70])
@pytest.mark.parametrize("letters", [("R", "L"), ("R", ""), ("", "L")])
def test_markers_tell_the_sides(letters, size):
    assert reversed_by_markers(marked(*letters, size)) is False
    assert reversed_by_markers(marked(*letters, size)[:, ::-1]) is True
    assert reversed_by_markers(marked(*letters[::-1], size)) is True


@pytest.mark.parametrize(
    "letters",
    [
        ("", ""),
        ("R", "R"),
        ("LAB", "DR"),
        ("P", "A"),
        ("J", "B"),
        ("1", "K"),
        ("", "CR 7"),
        ("L: 2048", ""),
    ],
)
def test_other_text_gives_no_answer(letters):
    assert reversed_by_markers(marked(*letters)) is None


def test_markers_go_before_tags():
    assert patient_sides(marked(), None) == patient_sides(marked("R"), False) == Sides(False)
    assert patient_sides(marked(), True) == Sides(True, "sides_reversed_tags")
    assert patient_sides(marked("R"), True) == Sides(False, "sides_disputed")
    assert patient_sides(marked("L"), None) == Sides(True, "sides_reversed_markers")


def test_real_markers(data):
    for folder in ("dc1000/images", "paraguay/images/val"):
        for path in sorted((data / folder).iterdir())[:2]:
            grey = np.atleast_3d(pixels_of(path))[..., 0]
            assert (reversed_by_markers(grey), reversed_by_markers(grey[:, ::-1])) == (False, True)
