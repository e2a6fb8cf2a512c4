"""Compressed pixel data, and tags that are wrong about it."""

import io
import shutil
import subprocess

import numpy as np
import pydicom
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import uid
from pydicom.encaps import encapsulate

from cuspid.imaging.codestream import read_codestream
from cuspid.imaging.load import load_image
from helpers import save_dicom

Y, X = np.mgrid[:64, :96]
GREY = (2 * X + Y).astype(np.uint8)
GUMS = np.dstack([60 + 2 * X, 20 + X + Y // 2, 30 + X + Y // 3]).astype(np.uint8)


def stream_of(pixels, kind="JPEG", **options):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.fixture
def shown(tmp_path):
    def load(pixels, stream, photometric=None, **tags):
        usual = "RGB" if pixels.ndim == 3 else "MONOCHROME2"
        dataset = pydicom.dcmread(save_dicom(tmp_path / "a", pixels, usual))
        dataset.update({"PhotometricInterpretation": photometric or usual, **tags})
        dataset.file_meta.TransferSyntaxUID = uid.JPEGBaseline8Bit
        dataset.PixelData = encapsulate([stream])
        dataset["PixelData"].is_undefined_length = True
        dataset.save_as(tmp_path / "a")
        return load_image(tmp_path / "a")

    return load


def distance(picture, pixels):
    return np.abs(picture.pixels.astype(int) - pixels).mean()


@pytest.mark.parametrize(
    "tags",
    [
        {"Rows": 96, "Columns": 64},
        {"Rows": 32, "Columns": 48, "PixelSpacing": [0.2, 0.2]},
        {"SamplesPerPixel": 3, "PlanarConfiguration": 0, "photometric": "YBR_FULL_422"},
        {"BitsAllocated": 16, "BitsStored": 12, "HighBit": 11},
        {"BitsStored": 6, "HighBit": 5},
    ],
)
@pytest.mark.parametrize("kind", ["JPEG", "JPEG2000"])
def test_the_stream_is_believed_before_the_tags(shown, kind, tags):
    picture = shown(GREY, stream_of(GREY, kind), **tags)
    assert distance(picture, GREY) < 2
    assert (picture.notes, picture.scale) == (("stream_differs",), None)


@pytest.mark.parametrize("photometric", ["RGB", "YBR_FULL", "YBR_FULL_422", "MONOCHROME2"])
def test_colour_is_right_whatever_the_tag(shown, photometric):
    jfif = stream_of(GUMS, quality=95, subsampling=0)
    adobe = b"\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\x01"
    streams = {
        "jfif": jfif,
        "unmarked": jfif[:2] + jfif[20:],
        "adobe": jfif[:2] + adobe + jfif[20:],
        "rgb": stream_of(GUMS, quality=95, keep_rgb=True),
        "jpeg 2000": stream_of(GUMS, "JPEG2000", mct=1),
    }
    for name, stream in streams.items():
        assert distance(shown(GUMS, stream, photometric), GUMS) < 2, name


@pytest.mark.parametrize("syntax", [None, uid.RLELossless])
def test_more_data_than_the_tags_describe_is_named(tmp_path, syntax):
    dataset = pydicom.dcmread(save_dicom(tmp_path / "a", GREY, syntax=syntax))
    assert load_image(tmp_path / "a").notes == ()
    dataset.Columns -= 6
    dataset.save_as(tmp_path / "a")
    assert "stream_differs" in load_image(tmp_path / "a").notes


@pytest.mark.parametrize(
    ("command", "pixels"),
    [
        ("dcmcjpeg +ee +bt +sp", GREY.astype(np.uint16) * 16),
        ("dcmcjpeg +e1", GREY.astype(np.int16) * 8 - 1000),
        ("dcmcjpeg +e1", GUMS),
        ("dcmcjpls", GREY.astype(np.uint16) * 16),
        ("dcmcjpls", GUMS),
    ],
)
def test_another_encoders_streams_equal_their_twins(tmp_path, command, pixels):
    if not shutil.which("dcmcjpeg"):
        pytest.skip("needs dcmtk")
    options = {"photometric": "RGB"} if pixels.ndim == 3 else {"bits": 12}
    plain = save_dicom(tmp_path / "a", pixels, **options)
    subprocess.run([*command.split(), plain, tmp_path / "b"], check=True)
    packed, twin = load_image(tmp_path / "b"), load_image(plain)
    assert distance(packed, twin.pixels) < 1 and packed.notes == twin.notes


@given(st.sampled_from(["JPEG", "JPEG2000"]), st.integers(0, 200), st.binary(max_size=9))
def test_a_damaged_header_raises_nothing(kind, cut, noise):
    stream = stream_of(GUMS, kind)
    assert read_codestream(stream).columns == 96
    read_codestream(stream[:cut] + noise)
