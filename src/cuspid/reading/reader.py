"""Reading every image of a case into one report."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from cuspid.dental.cephalometry import Scale
from cuspid.dental.conditions import tasks_for
from cuspid.dental.norms import Norms, default_norms
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport, Problem, Report, Usage
from cuspid.dental.views import PHOTO_VIEWS, View
from cuspid.imaging.load import kind_of, load_image
from cuspid.imaging.picture import Picture, UnreadableImageError
from cuspid.reading.cases import Case, Source
from cuspid.reading.cephalogram import read_cephalogram
from cuspid.reading.exam import Exam
from cuspid.reading.panoramic import read_panoramic
from cuspid.reading.photo import read_photo, read_slide, settle_view
from cuspid.reading.routing import choose_view
from cuspid.reading.summary import summarise, votes
from cuspid.specialists import quality
from cuspid.specialists.frames import Array, fit_within
from cuspid.specialists.photo_view import guess_photo_view
from cuspid.specialists.runtime import Specialists
from cuspid.specialists.view import ViewGuess, guess_view

VERSION = version("cuspid")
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
    view: View | None = None
    pixel_mm: float | None = None
    exam: Exam | None = None
    mirrored: bool | None = None
    """Whether the photos are mirror shots, where the user said."""

    def read(self, case: Case) -> Reading:
        say = self.say
        report = Report(
            case=shown(case.name),
            skipped=list(map(shown, case.skipped)),
            lang=say.lang,
            synthetic=case.synthetic,
            notice=say("notice"),
            version=VERSION,
        )
        if self.exam:
            report.usage = Usage(model=self.exam.model.name, grounded=self.exam.grounding)
        previews = []
        for source in case.sources:
            try:
                image, preview = self._read_source(source, report.usage)
            except UnreadableImageError as error:
                report.problems.append(Problem(path=shown(source.path), error=str(error)))
            else:
                report.images.append(image)
                previews.append(preview)
        report.summary, report.voting = summarise(report.images), votes(report.images)
        report.warnings = [say(key) for key in ["synthetic"] * case.synthetic + case.notes]
        if reason := looks_like_several(report.images, say):
            report.warnings.append(say("several_patients", reason=reason))
        if report.usage and report.usage.questions:
            informed = report.usage.grounded and any(i.teeth or i.landmarks for i in report.images)
            notes = [say("vlm_notice", model=report.usage.model), *[say("vlm_grounded")] * informed]
            report.warnings.append(" ".join(notes))
        if self.specialists.replaced:
            report.warnings.append(
                say("own_specialists", names=say.join(self.specialists.replaced))
            )
        if any(image.measurements for image in report.images):
            report.norms = shown(self.norms.name)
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
            image.warnings.append(self.say("not_recognised"))
        elif image.view not in _READ and not image.findings:
            image.warnings.append(self.say("beyond_reader", view=self.say(f"view_{image.view}")))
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
            warnings=list(map(self.say, picture.notes)),
        )
        if image.view in ("panoramic", "lateral"):
            self._read_radiograph(image, picture, guess)
        elif image.view in _READ:
            mirrored = picture.mirrored if self.mirrored is None else self.mirrored
            self._read_colour(image, preview, guess, mirrored)
        if image.findings:
            image.warnings += self._faults(image, preview)
        return image, preview

    def _read_colour(
        self, image: ImageReport, pixels: Array, guess: ViewGuess, mirrored: bool | None
    ) -> None:
        specialists, kind = self.specialists, "photo" if image.view in PHOTO_VIEWS else image.view
        if min(image.width, image.height) < MIN_SIDE or guess.probabilities[kind] < _CREDIBLE:
            image.warnings.append(self.say("not_as_stated"))
        elif kind == "histology":
            read_slide(image, pixels, specialists, self.say)
        else:
            seen = guess_photo_view(pixels, specialists["backbone"], specialists["photo-view"])
            settle_view(image, seen, mirrored, self.say)
            read_photo(image, pixels, seen, specialists, self.say)

    def _faults(self, image: ImageReport, pixels: Array) -> list[str]:
        is_radiograph = image.view in ("panoramic", "lateral")
        keys = quality.faults(pixels, is_radiograph=is_radiograph)
        if max(image.width, image.height) < (SHARP_RADIOGRAPH if is_radiograph else SHARP_PHOTO):
            keys.append("low_resolution")
        return [self.say(key, width=image.width, height=image.height) for key in keys]

    def _not_a_picture(self, source: Source) -> ImageReport | None:
        """A video, mesh or CT series is named without decoding it."""
        header, say = source.header, self.say
        formats: dict[str, View] = {"video": "video", "mesh": "scan3d"}
        view = formats.get(kind_of(source.path))
        if header and header.view in formats.values() and not self.view:
            view = header.view
        if view is None:
            return None
        width, height = header.size_wh if header else (0, 0)
        warnings = [say("beyond_reader", view=say(f"view_{view}"))]
        if not header:
            warnings.append(say("try_ask"))
        if source.series_length > 1:
            warnings.append(say("series", count=source.series_length))
        return ImageReport(
            path=shown(source.path),
            view=view,
            view_source="dicom" if header else "format",
            width=width,
            height=height,
            warnings=warnings,
        )

    def _read_radiograph(self, image: ImageReport, picture: Picture, guess: ViewGuess) -> None:
        say, stated = self.say, image.view_source in ("option", "dicom")
        if min(picture.size_wh) < MIN_SIDE:
            done = False
        elif image.view == "panoramic":
            done = read_panoramic(
                image,
                picture.grey(),
                guess.pose,
                looks_right=guess.probabilities["panoramic"] > (0.5 if stated else 0.85),
                specialists=self.specialists,
                say=say,
            )
        else:
            given = Scale(pixel_mm=self.pixel_mm, basis="given") if self.pixel_mm else None
            image.scale = picture.scale or given
            done = read_cephalogram(
                image, picture.grey(), guess.pose, self.specialists, self.norms, say
            )
        if done and guess.best != image.view and stated:
            image.warnings.append(say("view_disputed", view=say(f"view_{guess.best}").lower()))
        if not done and stated:
            image.warnings.append(
                say("no_landmarks" if image.view == "lateral" else "no_teeth_found")
            )
        elif not done:
            image.view, image.view_source, image.scale = "unknown", "pixels", None


def looks_like_several(images: list[ImageReport], say: Phrases) -> str | None:
    counts = Counter(image.view for image in images)
    for view in ("panoramic", "lateral"):
        if counts[view] > 1:
            return say("reason_repeated_view", view=say(f"view_{view}").lower(), count=counts[view])
    folders = defaultdict(set)
    for image in images:
        path = Path(image.path)
        folders[path.name.casefold()].add(path.parent)
        if image.view in ("front", "left", "right", "upper", "lower"):
            folders[image.view].add(path.parent)
    return say("reason_repeated_folders") if any(len(f) > 1 for f in folders.values()) else None
