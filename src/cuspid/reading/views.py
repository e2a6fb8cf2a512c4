"""The one table that says what reads each view. docs/architecture.md shows how to add one."""

from collections.abc import Callable

from cuspid.dental.report import ImageReport
from cuspid.dental.views import PHOTO_VIEWS, View
from cuspid.reading.cephalogram import read_cephalogram
from cuspid.reading.panoramic import read_panoramic
from cuspid.reading.photo import read_photo
from cuspid.reading.subject import Subject
from cuspid.reading.whole_image import read_whole_image

ViewReader = Callable[[ImageReport, Subject], bool]
"""Fills in the record, in pixels of the subject. False if the image is not of its view."""


def _read_lateral(image: ImageReport, subject: Subject) -> bool:
    image.scale, grey = subject.picture.scale, subject.picture.grey()
    return read_cephalogram(image, grey, subject.guess.pose, subject.specialists, subject.norms)


READERS: dict[View, ViewReader] = {
    "panoramic": read_panoramic,
    "lateral": _read_lateral,
    **dict.fromkeys(PHOTO_VIEWS, read_photo),
    "histology": read_whole_image,
    "periapical": read_whole_image,
    "bitewing": read_whole_image,
}
