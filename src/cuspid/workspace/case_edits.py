"""What a dentist does to a case. Each change names the revision that it was made on."""

from collections.abc import Iterator
from contextlib import contextmanager

from cuspid.dental.norms import Norms
from cuspid.dental.report import ImageReport
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.workspace.case_search import images_of
from cuspid.workspace.cases import changing
from cuspid.workspace.correcting import acceptance, check_corrections, corrected, renumbered
from cuspid.workspace.pictures import Motion, moved_corrections, moved_setup
from cuspid.workspace.records import Corrections, Details, Setup
from cuspid.workspace.schema import CaseImage
from cuspid.workspace.store import NotFoundError, Workspace, fetch, now


class CaseEdit:
    """One change by one person."""

    def __init__(self, workspace: Workspace, case_id: int, revision: int, by: str) -> None:
        self._case, self._by = (workspace, case_id, revision), by

    def describe(self, details: Details) -> None:
        with changing(*self._case) as (_, case):
            case.details = details.model_dump(mode="json")

    def correct(self, image_id: int, corrections: Corrections) -> None:
        with self._image(image_id) as image:
            check_corrections(corrections, _reading(image) if image.reading else None)
            image.corrections = corrections.model_dump(mode="json")

    def renumber(self, image_id: int, tooth: str, number: str | None, *, shift: bool) -> None:
        with self._image(image_id) as image:
            old = Corrections.model_validate(image.corrections)
            new = renumbered(_reading(image), old, tooth, number, shift=shift)
            image.corrections = new.model_dump(mode="json")

    def move(self, image_id: int, motion: Motion) -> None:
        """Flip or turn an image. It then waits to be read again."""
        with self._image(image_id) as image:
            old, size = Corrections.model_validate(image.corrections), (image.width, image.height)
            setup = moved_setup(Setup.model_validate(image.setup), motion)
            _read_again(image, setup, moved_corrections(old, motion, size))
            if motion == "rotate":
                image.height, image.width = size

    def set_view(self, image_id: int, view: View | None, *, mirrored: bool | None) -> None:
        """Corrected numbers are dropped, unless the image keeps the view that it was read in."""
        with self._image(image_id) as image:
            old, kept = (
                Setup.model_validate(image.setup),
                Corrections.model_validate(image.corrections),
            )
            setup = old.model_copy(update={"view": view, "mirrored": mirrored})
            if setup == old:
                return
            if not (image.reading and _reading(image).view == view and mirrored == old.mirrored):
                kept.numbers = {}
            _read_again(image, setup, kept)

    def restore(self, image_id: int, setup: Setup, corrections: Corrections) -> None:
        """Put an image back as it was before a change."""
        with self._image(image_id) as image:
            present = Setup.model_validate(image.setup)
            if setup != present:
                _read_again(image, setup, corrections)
            if (setup.turns - present.turns) % 2:
                image.width, image.height = image.height, image.width
            check_corrections(corrections, _reading(image) if image.reading else None)
            image.corrections = corrections.model_dump(mode="json")

    def remove(self, image_id: int) -> None:
        with changing(*self._case) as (session, case):
            others = images_of(session, case.id)
            image = _of_case(fetch(session, CaseImage, image_id), case.id)
            if len(others) == 1:
                raise CuspidError("This is the case's only image. Delete the case instead.")
            session.delete(image)
        self._case[0].purge([image.file])

    def sign(self, norms: Norms) -> None:
        """Accepts whatever the model flags and the dentist has not judged, and locks the case."""
        with changing(*self._case) as (session, case):
            for image in (image for image in images_of(session, case.id) if not image.error):
                own = Corrections.model_validate(image.corrections)
                for finding in corrected(_reading(image), own, norms).awaiting:
                    own.reviews[finding.task] = acceptance(finding)
                image.corrections = own.model_dump(mode="json")
            case.signed_by, case.signed_at = self._by, now()

    def reopen(self) -> None:
        with changing(*self._case, signed_too=True) as (_, case):
            case.signed_by = case.signed_at = None

    @contextmanager
    def _image(self, image_id: int) -> Iterator[CaseImage]:
        with changing(*self._case) as (session, case):
            image = _of_case(fetch(session, CaseImage, image_id), case.id)
            yield image
            image.editors = list(dict.fromkeys([*image.editors, self._by]))


def _of_case(image: CaseImage, case_id: int) -> CaseImage:
    if image.case_id != case_id:
        raise NotFoundError("This image belongs to another case.")
    return image


def _reading(image: CaseImage) -> ImageReport:
    if image.reading is None:
        raise CuspidError("Wait until the images have been read.")
    return ImageReport.model_validate(image.reading)


def _read_again(image: CaseImage, setup: Setup, corrections: Corrections) -> None:
    image.setup, image.corrections = setup.model_dump(), corrections.model_dump(mode="json")
    image.reading, image.error, image.wordings = None, None, {}
