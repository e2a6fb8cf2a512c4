"""What every format is written from: a report, its images, its patient and who confirmed it."""

import hashlib
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Report, SummaryItem
from cuspid.dental.teeth import Notation
from cuspid.errors import CuspidError
from cuspid.imaging.identity import PERSON, Identity
from cuspid.imaging.load import kind_of, load_image
from cuspid.imaging.picture import Pixels, UnreadableImageError
from cuspid.reports import wording

if TYPE_CHECKING:
    from pydicom import Dataset

_NAMESPACE = uuid.UUID("6f1d5f0e-6c0b-4d8e-9a57-0c3f4b1e7a21")


@dataclass(frozen=True)
class Original:
    """The file that one of a report's images came from."""

    path: Path
    pixels: Pixels | None = None
    """The image as the report's coordinates see it, at any size. None loads the file."""
    turned: bool = False
    """Whether it was flipped or rotated, so that the coordinates are not the file's."""


@dataclass(frozen=True)
class Confirmation:
    by: str
    at: datetime


@dataclass(frozen=True)
class Entered:
    """What a dentist typed about a case. DICOM tags go before it."""

    patient: Identity = field(default_factory=Identity)
    age: float | None = None
    remarks: str = ""


@dataclass(frozen=True)
class Sheet:
    """One image of the report."""

    number: int
    image: ImageReport
    original: Original
    tags: "Dataset | None" = None
    identity: Identity = field(default_factory=Identity)

    def pixels(self) -> Pixels | None:
        """None for what the reader names without decoding it."""
        if self.original.pixels is not None or self.image.view in ("video", "scan3d"):
            return self.original.pixels
        try:
            return load_image(self.original.path).pixels
        except UnreadableImageError as error:
            raise CuspidError(f"{self.image.path}: {error}") from None


@dataclass(frozen=True)
class ExportRecord:
    report: Report
    sheets: list[Sheet]
    say: Phrases
    confirmed: Confirmation | None
    patient: Identity
    """What the DICOM tags state, or else a dentist. Nothing comes from a file's name."""
    entered: Entered

    @classmethod
    def of(
        cls,
        report: Report,
        originals: Sequence[Original],
        notation: Notation,
        confirmed: Confirmation | None,
        entered: Entered,
    ) -> "ExportRecord":
        pairs = zip(report.images, originals, strict=True)
        sheets = [_sheet(number, *pair) for number, pair in enumerate(pairs, 1)]
        identities = [sheet.identity for sheet in sheets]
        if any(len({own.key(part) for own in identities} - {""}) > 1 for part in PERSON):
            raise CuspidError("The DICOM tags show several patients. Give each a case of its own.")
        stated = {part: own for part, own in asdict(Identity.joint(identities)).items() if own}
        patient = replace(entered.patient, **stated)
        return cls(report, sheets, Phrases(report.lang, notation), confirmed, patient, entered)

    def word(self, key: str, **values: object) -> str:
        return _words()[key][self.say.lang].format(**values)

    def status(self) -> str:
        if self.confirmed is None:
            return self.word("preliminary")
        return self.word("confirmed", by=self.confirmed.by, day=self.confirmed.at.date())

    def dentists_remarks(self) -> list[str]:
        text = self.entered.remarks.strip()
        return [self.word("remarks", text=text)] if text else []

    def remarks(self, finding: Finding) -> list[str]:
        flags = {
            "experimental": finding.experimental,
            "borderline": finding.borderline,
            "not_validated": finding.is_vlm,
        }
        return [self.say(key) for key, applies in flags.items() if applies]

    def identifier(self, *parts: object) -> uuid.UUID:
        """The same for the same results on the same files, so an archive keeps them once."""
        return uuid.uuid5(self._fingerprint, ascii(parts))

    def new_study(self) -> uuid.UUID:
        """For images that are in no study. Corrected and confirmed results join the same one."""
        digests = []
        for sheet in self.sheets:
            with sheet.original.path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        return uuid.uuid5(_NAMESPACE, ascii([self.report.case, self.patient, sorted(digests)]))

    @cached_property
    def _fingerprint(self) -> uuid.UUID:
        sources = [s.tags.get("SOPInstanceUID") if s.tags else None for s in self.sheets]
        content = self.report.model_dump(exclude={"usage", "skipped"})
        people = self.patient, self.entered, self.confirmed
        return uuid.uuid5(_NAMESPACE, ascii([content, sources, self.say, *people]))


def summary_lines(report: Report, say: Phrases) -> list[str]:
    """The summary as plain text, with what was not found and what was not assessed."""
    lines, lists = summary_rows(report, say), wording.task_lists(report, say).items()
    lines += [f"{heading}: {say.join(names)}" for heading, names in lists]
    return lines + [f"{say('problems')}: {len(report.problems)}"] * bool(report.problems)


def summary_rows(report: Report, say: Phrases) -> list[str]:
    lines = [summary_line(item, say) for item in wording.rows(report)]
    return lines or [wording.verdict_without_rows(report, say)]


def summary_line(item: SummaryItem, say: Phrases) -> str:
    notes = "; ".join(filter(None, [wording.location(item, say), *wording.remarks(item, say)]))
    line = f"{wording.title(item, say)}: {say.verdict(item.task, item.answer)}"
    return f"{line} ({notes})" if notes else line


def day_of(digits: str) -> date | None:
    """A DICOM date, if it is one."""
    with suppress(ValueError):
        return date.fromisoformat(digits) if len(digits) == 8 else None
    return None


def _sheet(number: int, image: ImageReport, original: Original) -> Sheet:
    try:
        if kind_of(original.path) != "dicom":
            return Sheet(number, image, original)
        from cuspid.imaging.dicom import read_tags  # pydicom is slow to import
        from cuspid.imaging.dicom_tags import identity_of

        tags = read_tags(original.path)
        return Sheet(number, image, original, tags, identity_of(tags))
    except UnreadableImageError as error:
        raise CuspidError(f"{image.path}: {error}") from None


@cache
def _words() -> dict[str, dict[str, str]]:
    text = (files(__package__) / "words.yaml").read_text(encoding="utf-8")
    words: dict[str, dict[str, str]] = yaml.safe_load(text)
    return words
