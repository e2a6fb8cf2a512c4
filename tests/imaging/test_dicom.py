import numpy as np
import pydicom
import pytest
from pydicom import Dataset, uid
from pydicom.pixels import convert_color_space

from cuspid.imaging.load import load_image
from cuspid.imaging.picture import UnreadableImageError
from helpers import save_dicom

RAMP = np.tile(np.arange(4096, dtype=np.uint16)[::8], (40, 1))


@pytest.fixture
def shown(tmp_path):
    return lambda pixels=RAMP, **tags: load_image(save_dicom(tmp_path / "IM0001", pixels, **tags))


def code(value, **more):
    item = Dataset()
    item.CodeValue = value
    item.update(more)
    return item


@pytest.mark.parametrize("shape", [{}, {"PresentationLUTShape": "INVERSE"}])
def test_monochrome1_is_inverted_once_after_the_window(shown, shape):
    window = {"bits": 12, "WindowCenter": 1000, "WindowWidth": 800}
    positive = shown(**window)
    negative = shown(photometric="MONOCHROME1", **window, **shape)
    assert positive.pixels[0, [75, 125, 175]].tolist() == [0, 128, 255]
    assert (negative.pixels == 255 - positive.pixels).all()


@pytest.mark.parametrize(
    "window",
    [
        {},
        {"WindowCenter": 32768, "WindowWidth": 65536},
        {"WindowCenter": 50, "WindowWidth": 100},
        {"WindowCenter": 2000, "WindowWidth": 0},
    ],
)
def test_a_missing_or_useless_window_falls_back(shown, window):
    pixels = RAMP // 8 + 1800
    pixels[0, :3] = 0, 4095, 4000
    picture = shown(pixels, bits=12, **window)
    assert np.ptp(np.percentile(picture.pixels, [5, 95])) > 200
    assert picture.notes == ("automatic_contrast",)


def test_signed_values_rescale_and_lut(shown):
    signed = shown(RAMP.astype(np.int16) - 2048, RescaleSlope=2, RescaleIntercept=100,
                   WindowCenter=100, WindowWidth=8192)  # fmt: skip
    assert np.abs(signed.pixels - RAMP / 16).max() <= 1
    table = Dataset()
    table.add_new("LUTDescriptor", "US", [4096, 0, 16])
    table.add_new("LUTData", "OW", (np.linspace(0, 1, 4096) ** 2 * 4095).astype("<u2").tobytes())
    assert shown(bits=12, VOILUTSequence=[table]).pixels[0, 256] == 64


def test_ybr_is_converted_once_and_mistagged_rgb_is_caught(shown):
    grey = np.dstack([(RAMP // 16).astype(np.uint8)] * 3)
    right = shown(convert_color_space(grey, "RGB", "YBR_FULL"), photometric="YBR_FULL")
    wrong = shown(grey, photometric="YBR_FULL")
    assert (right.pixels == grey).all() and (wrong.pixels == grey).all()
    assert (right.notes, wrong.notes) == ((), ("mistagged_colour",))


def test_jpeg_2000_equals_its_twin(shown):
    assert (shown(bits=12, syntax=uid.JPEG2000Lossless).pixels == shown(bits=12).pixels).all()


def test_jpeg_lossless_equals_its_twin_and_survives_damage(tmp_path):
    import gdcm

    plain, packed = save_dicom(tmp_path / "a.dcm", RAMP, bits=12), tmp_path / "b.dcm"
    reader, change, writer = (
        gdcm.ImageReader(),
        gdcm.ImageChangeTransferSyntax(),
        gdcm.ImageWriter(),
    )
    reader.SetFileName(str(plain))
    assert reader.Read()
    change.SetTransferSyntax(gdcm.TransferSyntax(gdcm.TransferSyntax.JPEGLosslessProcess14_1))
    change.SetInput(reader.GetImage())
    assert change.Change()
    writer.SetFileName(str(packed))
    writer.SetFile(reader.GetFile())
    writer.SetImage(change.GetOutput())
    assert writer.Write()
    assert pydicom.dcmread(packed).file_meta.TransferSyntaxUID == uid.JPEGLosslessSV1
    assert (load_image(packed).pixels == load_image(plain).pixels).all()

    content = packed.read_bytes()
    start = content.index(b"\xff\xd8") + 2
    packed.write_bytes(content[:start] + bytes(40) + content[start + 40 :])
    with pytest.raises(UnreadableImageError, match="Damaged DICOM"):
        load_image(packed)


@pytest.mark.parametrize(
    ("tags", "length", "basis"),
    [
        ({"EstimatedRadiographicMagnificationFactor": 1.1}, 10.0, "estimated"),
        ({"DistanceSourceToDetector": 1650, "DistanceSourceToPatient": 1500}, 10.0, "estimated"),
        ({}, 11.0, "at detector"),
        ({"PixelSpacing": [0.1, 0.1]}, 11.0, "at detector"),
        ({"PixelSpacing": [0.09, 0.09]}, 9.9, "calibrated"),
    ],
)
def test_scale(shown, tags, length, basis):
    scale = shown(ImagerPixelSpacing=[0.1, 0.1], **tags).scale
    assert (110 * scale.pixel_mm, scale.basis) == (pytest.approx(length), basis)


def test_no_spacing_gives_no_scale_and_tall_pixels_are_squared(shown):
    assert shown().scale is shown(PixelSpacing=[0, 0]).scale is None
    tall = shown(PixelSpacing=[0.2, 0.1])
    assert (tall.size_wh, tall.scale.pixel_mm) == ((512, 80), 0.1)


@pytest.mark.parametrize(
    ("tags", "view"),
    [
        ({"Modality": "DX"}, None),
        ({"Modality": "PX"}, "panoramic"),
        ({"Modality": "PX", "SeriesDescription": "Ceph Lateral"}, "lateral"),
        ({"Modality": "PX", "PositionerType": "CEPHALOSTAT"}, "lateral"),
        ({"Modality": "PX", "PositionerType": "CEPHALOSTAT", "ViewPosition": "PA"}, "unknown"),
        ({"Modality": "DX", "PositionerType": "CEPHALOSTAT"}, "lateral"),
        ({"Modality": "DX", "PositionerType": "CEPHALOSTAT", "ViewPosition": "PA"}, "unknown"),
        ({"Modality": "DX", "BodyPartExamined": "CHEST"}, "unknown"),
        ({"Modality": "IO"}, "periapical"),
        ({"Modality": "IO", "SeriesDescription": "Bitewing left"}, "bitewing"),
        ({"Modality": "CT"}, "scan3d"),
        ({"Modality": "XC", "ViewCodeSequence": [code("399198007")]}, "right"),
    ],
)
def test_view_tags(shown, tags, view):
    assert shown(**tags).view == view


@pytest.mark.parametrize(
    ("orientation", "is_reversed"),
    [
        *[(own, False) for own in ("L\\F", "R\\H", "F\\R", "LP\\FR")],
        *[(own, True) for own in ("R\\F", "L\\H", "F\\L", "RA\\F")],
        *[(own, None) for own in ("", "A\\F", "L", "L\\R", "0\\0")],
    ],
)
def test_patient_orientation(shown, orientation, is_reversed):
    assert shown(PatientOrientation=orientation).sides_reversed is is_reversed


def test_zero_padding_changes_nothing(tmp_path):
    path = save_dicom(tmp_path / "a", RAMP, Modality="PX", PatientID="A77")
    clean = load_image(path)
    path.write_bytes(path.read_bytes().replace(b"OME2 ", b"OME2\0") + bytes(4097))
    padded = load_image(path)
    assert (padded.pixels == clean.pixels).all() and padded.notes == clean.notes


def test_mirror_state(shown):
    view = code("399033003", ViewModifierCodeSequence=[code("789135000")])
    assert shown(Modality="XC", ViewCodeSequence=[view]).mirrored is True
    assert shown(Modality="XC").mirrored is None


def test_a_file_without_preamble_loads_and_a_cut_one_is_refused(tmp_path):
    path = save_dicom(tmp_path / "a", RAMP)
    content = path.read_bytes()
    path.write_bytes(content[132:])
    assert load_image(path).size_wh == (512, 40)
    for length in (140, 400, len(content) - 999):
        path.write_bytes(content[:length])
        with pytest.raises(UnreadableImageError):
            load_image(path)


def test_a_real_periapical_without_a_window_has_contrast(data):
    pixels = load_image(data / "singles" / "periapical.dcm").pixels
    assert pixels.std() > 45 and 70 < np.median(pixels) < 170
