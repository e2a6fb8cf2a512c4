"""What DICOM tags say of an image's patient, view and scale."""

import math
import re

from pydicom import Dataset
from pydicom.multival import MultiValue

from cuspid.dental.cephalometry import Scale, ScaleBasis
from cuspid.dental.views import View, view_named_in
from cuspid.imaging.identity import Identity

MAKER = "Cuspid"
"""The manufacturer of the objects that we export. They are never read as a patient's images."""

_STORAGE = "1.2.840.10008.5.1.4.1.1."
_VOLUME_CLASSES = ("2", "2.1", "2.2", "13.1.2")
_VIDEO_CLASSES = ("77.1.1.1", "77.1.2.1", "77.1.4.1")
_PHOTO_CODES: dict[str, View] = {"399033003": "front", "399198007": "right", "399173006": "left"}
_OCCLUSAL = "260499007"
_JAW_CODES: dict[str, View] = {"70925003": "upper", "91609006": "lower"}
_MIRROR_CODES = {"789135000": True, "787610003": False}
_DIRECTIONS: dict[str, complex] = {"L": 1, "R": -1, "F": 1j, "H": -1j}
"""As x + iy on a panoramic in its usual display."""
_NOT_THE_HEAD = re.compile(
    r"CHEST|ABDOMEN|PELVIS|BREAST|HAND|WRIST|ELBOW|SHOULDER|HIP|KNEE|ANKLE|FOOT|[LT]SPINE|LIVER"
    r"|HEART|LUNG|EXTREMITY|LEG|ARM|WHOLEBODY"
)
_NOT_DENTAL_MODALITIES = ("MR", "US", "NM", "PT", "MG", "XA", "OP", "OPT", "RTDOSE", "RTIMAGE")


def _text(tags: Dataset, keyword: str) -> str:
    return str(tags.get(keyword) or "").strip("\0 \t\r\n")


def numbers(tags: Dataset, keyword: str) -> list[float]:
    """A tag's numbers; none if it is absent or malformed."""
    try:
        value = tags.get(keyword)
        found = [float(v) for v in (value if isinstance(value, MultiValue) else [value])]
    except (TypeError, ValueError):
        return []
    return found if all(map(math.isfinite, found)) else []


def _codes(tags: Dataset, keyword: str) -> list[str]:
    """The code values in a sequence, with those of its modifiers."""
    return [
        str(element.value)
        for item in tags.get(keyword) or []
        for element in item.iterall()
        if element.keyword == "CodeValue"
    ]


def identity_of(tags: Dataset) -> Identity:
    dates = (_text(tags, keyword) for keyword in ("StudyDate", "AcquisitionDate", "ContentDate"))
    return Identity(
        patient_id=_text(tags, "PatientID"),
        issuer=_text(tags, "IssuerOfPatientID"),
        name=_text(tags, "PatientName"),
        born=re.sub(r"\D", "", _text(tags, "PatientBirthDate")),
        sex=_text(tags, "PatientSex").upper(),
        date=re.sub(r"\D", "", next(filter(None, dates), "")),
        series=_text(tags, "SeriesInstanceUID"),
    )


def view_of(tags: Dataset) -> View | None:
    """The view that the tags establish, or None if the pixels have to decide."""
    kind = _text(tags, "SOPClassUID").removeprefix(_STORAGE)
    modality = _text(tags, "Modality").upper()
    # A study's description is left out: one study often holds several views.
    words = " ".join(_text(tags, k) for k in ("SeriesDescription", "ProtocolName", "ImageComments"))
    named = view_named_in(words)
    if modality in _NOT_DENTAL_MODALITIES:
        return "unknown"
    if _NOT_THE_HEAD.search(_text(tags, "BodyPartExamined").upper()):
        return "unknown"
    cephalostat = _text(tags, "PositionerType").upper() == "CEPHALOSTAT"
    # Combined units write PX on their cephalograms too.
    if modality == "PX" and (named == "panoramic" or not (cephalostat or named == "lateral")):
        return "panoramic"
    if modality == "CT" or kind in _VOLUME_CLASSES:
        return "scan3d"
    if kind in _VIDEO_CLASSES:
        return "video"
    if modality == "IO" or kind in ("1.3", "1.3.1"):
        both_jaws = _JAW_CODES.keys() <= set(_codes(tags, "AnatomicRegionSequence"))
        return "bitewing" if named == "bitewing" or both_jaws else "periapical"
    if modality in ("SM", "GM") or kind in ("77.1.2", "77.1.6"):
        return "histology"
    if modality in ("XC", "ES") or kind in ("77.1.1", "77.1.4"):
        return _photo_view(tags)
    position = _text(tags, "ViewPosition").upper()
    cephalogram = cephalostat or modality == "PX" or "ceph" in words.lower()
    if position in ("AP", "PA") or (cephalogram and re.search(r"\b(PA|AP)\b", words)):
        return "unknown" if cephalogram else None
    if cephalogram:
        return "lateral"
    return named if named in ("panoramic", "periapical", "bitewing") else None


def _photo_view(tags: Dataset) -> View | None:
    codes = _codes(tags, "ViewCodeSequence")
    if _OCCLUSAL in codes:
        jaws = _codes(tags, "AnatomicRegionSequence") + _codes(
            tags, "PrimaryAnatomicStructureSequence"
        )
        return next((_JAW_CODES[code] for code in jaws if code in _JAW_CODES), "photo")
    return next((_PHOTO_CODES[code] for code in codes if code in _PHOTO_CODES), None)


def mirror_state(tags: Dataset) -> bool | None:
    codes = _codes(tags, "ViewCodeSequence") + _codes(tags, "ViewModifierCodeSequence")
    return next((_MIRROR_CODES[code] for code in codes if code in _MIRROR_CODES), None)


def sides_reversed(tags: Dataset) -> bool | None:
    """Whether PatientOrientation shows the head as from behind, whichever way up it is stored.

    None if the tag is absent or invalid, or describes a view from the side.
    """
    value = tags.get("PatientOrientation")
    if not isinstance(value, MultiValue) or len(value) != 2:
        return None
    # A direction may have up to three letters, of which the first is the main one.
    along_row, down_column = (_DIRECTIONS.get(str(own).strip().upper()[:1], 0) for own in value)
    handedness = (along_row.conjugate() * down_column).imag
    return handedness < 0 if handedness else None


def _pair(tags: Dataset, keyword: str) -> list[float]:
    """Row spacing (vertical), then column spacing."""
    found = numbers(tags, keyword)
    return [found[0], found[-1]] if found and min(found) > 0 else []


def geometry_of(tags: Dataset) -> tuple[float, Scale | None]:
    """How many times higher than wide a pixel is, and the scale once pixels are square."""
    spacing = _pair(tags, "PixelSpacing")
    detector = _pair(tags, "ImagerPixelSpacing") or _pair(tags, "NominalScannedPixelSpacing")
    basis: ScaleBasis
    # A PixelSpacing that merely repeats the detector's has not been corrected (PS3.3 10.7).
    if spacing and (spacing != detector or _text(tags, "PixelSpacingCalibrationType")):
        basis = "calibrated"
    elif detector and (factor := _magnification(tags)):
        spacing, basis = [mm / factor for mm in detector], "estimated"
    elif detector:
        spacing, basis = detector, "at detector"
    else:
        high, wide = _pair(tags, "PixelAspectRatio") or [1, 1]
        return high / wide, None
    return spacing[0] / spacing[1], Scale(pixel_mm=min(spacing), basis=basis)


def _magnification(tags: Dataset) -> float | None:
    factors = numbers(tags, "EstimatedRadiographicMagnificationFactor")
    to_detector = numbers(tags, "DistanceSourceToDetector")
    to_patient = numbers(tags, "DistanceSourceToPatient")
    if to_detector and to_patient and to_patient[0] > 0:
        factors.append(to_detector[0] / to_patient[0])
    return next((factor for factor in factors if 1 <= factor <= 2), None)
