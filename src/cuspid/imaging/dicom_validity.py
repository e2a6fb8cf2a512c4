"""Keeping a device's invalid tags out of the objects that we write."""

import re
from contextlib import suppress

from pydicom import DataElement, Dataset, config, datadict, valuerep
from pydicom.multival import MultiValue

_LINKING = ("PatientID", "PatientName", "StudyInstanceUID", "AccessionNumber")
"""An archive files an object by these, so they are copied even if they break a rule."""
_ENUMERATED = {
    "PatientSex": ("M", "F", "O"),
    "PatientIdentityRemoved": ("YES", "NO"),
    "QualityControlSubject": ("YES", "NO"),
    "SmokingStatus": ("YES", "NO", "UNKNOWN"),
    "PatientSexNeutered": ("ALTERED", "UNALTERED"),
    "PregnancyStatus": ("1", "2", "3", "4"),
}
_MULTILINE = ("LT", "ST", "UT")
_AXES = ("AP", "RL", "HF")


def valid_tags(tags: Dataset) -> Dataset:
    """A copy of the tags that have a valid value. Padding and a date's separators are mended."""
    valid = Dataset()
    for element in tags:
        with suppress(KeyError, OverflowError, TypeError, ValueError):
            if not element.is_empty:
                valid.add(_checked(element))
    return valid


def _checked(element: DataElement) -> DataElement:
    """Raises ValueError if the element cannot be made valid."""
    if element.VR == "SQ":
        return DataElement(element.tag, "SQ", [_checked_item(item) for item in element.value])
    values = list(element.value) if isinstance(element.value, MultiValue) else [element.value]
    if element.VR in valuerep.STR_VR:
        values = [_mended(str(value), element.VR) for value in values]
    if element.keyword in _LINKING:
        return DataElement(element.tag, element.VR, values, validation_mode=config.IGNORE)
    allowed = _ENUMERATED.get(element.keyword)
    if (
        element.VR not in datadict.dictionary_VR(element.tag)
        or (len(values) > 1 and datadict.dictionary_VM(element.tag) == "1")
        or (allowed and str(values[0]) not in allowed)
        or (element.keyword == "PatientOrientation" and not _is_orientation(values))
    ):
        raise ValueError(element.keyword)
    for value in values:
        valuerep.validate_value(element.VR, value, config.RAISE)
        if element.VR == "DA":
            valuerep.DA(value)  # the calendar, which the pattern does not check
    return DataElement(element.tag, element.VR, values)


def _checked_item(item: Dataset) -> Dataset:
    """A sequence is kept whole or not at all, since its parts require each other."""
    checked = Dataset()
    for element in item:
        if not element.tag.is_private:
            checked.add(element if element.is_empty else _checked(element))
    is_code = "CodeValue" in item or "CodeMeaning" in item
    if not checked or (
        is_code and not (item.get("CodeMeaning") and item.get("CodingSchemeDesignator"))
    ):
        raise ValueError("incomplete item")
    return checked


def _mended(text: str, representation: str) -> str:
    text = text.strip("\0 ")
    if representation == "DA":
        return re.sub(r"^(\d{4})[-./](\d\d)[-./](\d\d)$", r"\1\2\3", text)
    if representation == "TM":
        return text.replace(":", "")
    if representation == "CS":
        return text.upper()
    return text if representation in _MULTILINE else re.sub(r"[\x00-\x1f]", " ", text)


def _is_orientation(values: list[str]) -> bool:
    """Two directions, whose main letters lie on different axes."""
    if len(values) != 2 or not all(re.fullmatch("[APRLHF]{1,3}", value) for value in values):
        return False
    return not any(values[0][0] in axis and values[1][0] in axis for axis in _AXES)
