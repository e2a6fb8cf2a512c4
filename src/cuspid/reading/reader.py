"""Reading every image of a case into one report."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from cuspid.dental.cephalometry import Scale
from cuspid.dental.conditions import tasks_for
from cuspid.dental.evidence import coded
from cuspid.dental.norms import Norms, default_norms
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport, Problem, Report, Usage
from cuspid.dental.views import PHOTO_VIEWS, View
from cuspid.imaging.load import kind_of, load_image
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.reading.assembly import assemble_report
from cuspid.reading.cases import Case, Source
from cuspid.reading.cephalogram import read_cephalogram
from cuspid.reading.exam import Exam
from cuspid.reading.panoramic import read_panoramic
from cuspid.reading.photo import read_photo, read_slide, settle_view
from cuspid.reading.routing import choose_view
from cuspid.specialists import quality
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.photo_view import guess_photo_view
from cuspid.specialists.runtime import Specialists
from cuspid.specialists.view import ViewGuess, guess_view

PREVIEW_SIDE = 1500
MIN_SIDE = 64
SHARP_RADIOGRAPH, SHARP_PHOTO = 500, 200
"""The least longer side that gives no warning."""
_CREDIBLE = 0.02
"""Of a stated photo or slide, the view model must leave this much chance."""
_READ = ("panoramic", "lateral", "histology", *PHOTO_VIEWS)


@dataclass(frozen=True)
class Reading:
    report: Report
    previews: list[Array | None]
    """For each of the report's images, a copy small enough for a page."""


def shown(path: Path | str) -> str:
    """A path as text that any output can hold, whatever bytes its name has."""
    return os.fsencode(path).decode("utf-8", "replace")


@dataclass(frozen=True)
class CaseReader:
    specialists: Specialists = field(default_factory=Specialists)
    norms: Norms = field(default_factory=default_norms)
    say: Phrases = field(default_factory=Phrases)
    """The user's language and notation. Nothing that is read depends on them."""
    view: View | None = None
    pixel_mm: float | None = None
    exam: Exam | None = None
    mirrored: bool | None = None
    """Whether the photos are mirror shots, where the user said."""

    def read(self, case: Case) -> Reading:
        """The report holds evidence and warning codes, and is not yet worded."""
        exam, images, previews, problems = self.exam, [], [], []
        usage = Usage(model=exam.model.name, grounded=exam.grounding) if exam else None
        for source in case.sources:
            try:
                image, preview = self._read_source(source, usage)
            except UnreadableImageError as error:
                problems.append(Problem(path=shown(source.path), error=str(error)))
            else:
                images.append(image)
                previews.append(preview)
        report = assemble_report(
            shown(case.name),
            images,
            problems=problems,
            notes=case.notes,
            norms=shown(self.norms.name),
            own_specialists=self.specialists.replaced,
            synthetic=case.synthetic,
            skipped=list(map(shown, case.skipped)),
            usage=usage,
        )
        return Reading(report, previews)

    def _read_source(self, source: Source, usage: Usage | None) -> tuple[ImageReport, Array | None]:
        if unopened := self._not_a_picture(source):
            return unopened, None
        return self.read_image(source.path, load_image(source.path), usage)

    def read_image(
        self, path: Path, picture: Picture, usage: Usage | None = None
    ) -> tuple[ImageReport, Array]:
        """An image's whole record, and its preview. The VLM is asked only if `usage` is given."""
        image, preview = self.read_picture(path, picture)
        if self.exam and usage:
            self.exam.examine(image, picture, usage)
        if image.view == "unknown":
            image.warn("not_recognised")
        elif image.view not in _READ and not image.findings:
            image.warn("beyond_reader", view=image.view)
        answered = {finding.task for finding in image.findings}
        image.not_assessed = [task for task in tasks_for(image.view) if task not in answered]
        return image, preview

    def read_picture(self, path: Path, picture: Picture) -> tuple[ImageReport, Array]:
        """What the specialists alone make of an image, and its preview."""
        preview = fit_within(picture.pixels, PREVIEW_SIDE)
        guess = guess_view(preview, self.specialists["view"])
        route = choose_view(self.view, picture.view, guess, path.stem)
        width, height = picture.size_wh
        image = ImageReport(
            path=shown(path),
            view=route.view,
            view_source=route.source,
            width=width,
            height=height,
            warning_codes=list(map(coded, picture.notes)),
        )
        if image.view in ("panoramic", "lateral"):
            self._read_radiograph(image, picture, guess)
        elif image.view in _READ:
            mirrored = picture.mirrored if self.mirrored is None else self.mirrored
            self._read_colour(image, preview, guess, mirrored)
        if image.findings:
            _warn_of_quality(image, preview)
        return image, preview

    def _read_colour(
        self, image: ImageReport, pixels: Array, guess: ViewGuess, mirrored: bool | None
    ) -> None:
        specialists, kind = self.specialists, "photo" if image.view in PHOTO_VIEWS else image.view
        if min(image.width, image.height) < MIN_SIDE or guess.probabilities[kind] < _CREDIBLE:
            image.warn("not_as_stated")
        elif kind == "histology":
            read_slide(image, pixels, specialists)
        else:
            seen = guess_photo_view(pixels, specialists["backbone"], specialists["photo-view"])
            settle_view(image, seen, mirrored)
            read_photo(image, pixels, seen, specialists)

    def _not_a_picture(self, source: Source) -> ImageReport | None:
        """A video, mesh or CT series is named without decoding it."""
        header = source.header
        formats: dict[str, View] = {"video": "video", "mesh": "scan3d"}
        view = formats.get(kind_of(source.path))
        if header and header.view in formats.values() and not self.view:
            view = header.view
        if view is None:
            return None
        width, height = header.size_wh if header else (0, 0)
        image = ImageReport(
            path=shown(source.path),
            view=view,
            view_source="dicom" if header else "format",
            width=width,
            height=height,
        )
        image.warn("beyond_reader", view=view)
        if not header:
            image.warn("try_ask")
        if source.series_length > 1:
            image.warn("series", count=source.series_length)
        return image

    def _read_radiograph(self, image: ImageReport, picture: Picture, guess: ViewGuess) -> None:
        stated = image.view_source in ("option", "dicom")
        if min(picture.size_wh) < MIN_SIDE:
            done = False
        elif image.view == "panoramic":
            done = read_panoramic(
                image,
                picture.grey(),
                guess.pose,
                looks_right=guess.probabilities["panoramic"] > (0.5 if stated else 0.85),
                specialists=self.specialists,
            )
        else:
            given = Scale(pixel_mm=self.pixel_mm, basis="given") if self.pixel_mm else None
            image.scale = picture.scale or given
            done = read_cephalogram(image, picture.grey(), guess.pose, self.specialists, self.norms)
        if done and guess.best != image.view and stated:
            image.warn("view_disputed", view=guess.best)
        if not done and stated:
            image.warn("no_landmarks" if image.view == "lateral" else "no_teeth_found")
        elif not done:
            image.view, image.view_source, image.scale = "unknown", "pixels", None


def _warn_of_quality(image: ImageReport, pixels: Array) -> None:
    is_radiograph = image.view in ("panoramic", "lateral")
    image.warning_codes += map(coded, quality.faults(pixels, is_radiograph=is_radiograph))
    if max(image.width, image.height) < (SHARP_RADIOGRAPH if is_radiograph else SHARP_PHOTO):
        image.warn("low_resolution", width=image.width, height=image.height)
