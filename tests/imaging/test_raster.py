import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cuspid.imaging.load import files_under, load_image
from cuspid.imaging.picture import UnreadableImageError
from helpers import FIXTURES, save_image

RAMP = np.tile(np.linspace(0, 1, 1024), (32, 1))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP", "WEBP"])
def test_formats_are_known_by_content(tmp_path, kind):
    path = save_image(tmp_path / "scan.txt", (RAMP * 255).astype(np.uint8), format=kind)
    assert np.abs(load_image(path).grey() - RAMP * 255).mean() < 2


@pytest.mark.parametrize("top", [4095, 65535])
@pytest.mark.parametrize(("name", "order"), [("a.png", "<u2"), ("a.tif", ">u2")])
def test_deep_grey_keeps_its_levels(tmp_path, top, name, order):
    picture = load_image(save_image(tmp_path / name, (RAMP * top).astype(order)))
    assert len(np.unique(picture.pixels)) > 250
    assert (np.diff(picture.pixels[0].astype(int)) >= 0).all()


def test_twelve_bit_colour_keeps_its_levels(tmp_path):
    import cv2

    cv2.imwrite(str(tmp_path / "a.png"), np.dstack([(RAMP * 4095).astype(np.uint16)] * 3))
    assert len(np.unique(load_image(tmp_path / "a.png").pixels)) > 250


@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.png", "a.webp", "heic"])
def test_rotation_is_applied_once(tmp_path, name):
    stored = np.full((96, 128, 3), 30, np.uint8)
    stored[:24, :32] = 240
    exif = Image.Exif()
    exif[274] = 6
    path = FIXTURES / "corner-rotated.heic"
    if name != "heic":
        path = save_image(tmp_path / name, stored, exif=exif)
    shown = load_image(path).pixels
    assert shown.shape == (128, 96, 3)
    assert np.abs(shown - np.rot90(stored, -1).astype(int)).mean() < 3


def test_unequal_resolutions_are_squared(tmp_path):
    picture = load_image(
        save_image(tmp_path / "a.tif", np.zeros((50, 100), np.uint8), dpi=(300, 150))
    )
    assert (picture.size_wh, picture.scale) == ((100, 100), None)


def test_causes_are_named(tmp_path):
    whole = save_image(
        tmp_path / "a.jpg", np.random.default_rng(0).integers(0, 255, (99, 99), np.uint8)
    )
    (tmp_path / "cut.jpg").write_bytes(whole.read_bytes()[:2000])
    (tmp_path / "empty.png").touch()
    (tmp_path / "text.png").write_text("hello")
    Image.new("1", (9000, 9000)).save(tmp_path / "big.png")
    causes = {
        "cut.jpg": "Damaged",
        "empty.png": "empty",
        "text.png": "Not a JPEG",
        "big.png": "Too large: 9000 x 9000",
        "gone.png": "No such file",
    }
    for name, cause in causes.items():
        with pytest.raises(UnreadableImageError, match=cause):
            load_image(tmp_path / name)


@given(
    st.sampled_from(["png", "jpg", "tif", "bmp", "webp"]),
    st.integers(0, 199),
    st.binary(max_size=6),
)
def test_a_corrupt_file_loads_or_is_refused(tmp_path, suffix, at, junk):
    path = save_image(tmp_path / f"a.{suffix}", (RAMP[:, :64] * 4000).astype(np.uint8))
    content = path.read_bytes()
    path.write_bytes(content[:at] + junk + content[at + len(junk) :])
    try:
        assert load_image(path).pixels.dtype == np.uint8
    except UnreadableImageError as error:
        assert str(error).endswith(".")


def test_a_folder_that_links_to_itself_is_walked_once(tmp_path):
    (tmp_path / "a.png").touch()
    (tmp_path / "._a.png").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [path.name for path in files_under(tmp_path)] == ["a.png"]
