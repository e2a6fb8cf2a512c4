"""The codes that DICOM and FHIR exports share. Standard ones come from pydicom's dictionary."""

from functools import cache

from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from cuspid.dental.conditions import conditions
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, answer_key
from cuspid.reading.claims import SiteClaim
from cuspid.reports.exports.record import ExportRecord
from cuspid.reports.exports.statements import verdict

OWN = "99CUSPID"
"""DICOM reserves the prefix 99 for private schemes."""

# SNOMED CT, by quadrant from the midline, as in DICOM's context groups 4018 and 4019.
_QUADRANTS = (
    "422653006 424877001 860767006 57826002 36492000 865995000 863902006 68085002",
    "424399000 423185002 860780009 61897005 23226009 865988009 863901004 87704003",
    "425106001 423331005 860782001 2400006 24573005 866006002 863898000 74344005",
    "424575004 423937004 860785004 80140008 8873007 866005003 863899008 38994002",
    "88824007 65624003 30618001 17505006 27855007",
    "51678005 43622005 73937000 45234009 51943008",
    "89552004 14770005 43281008 38896004 49330006",
    "67834006 22445006 6062009 58646007 61868007",
)


def own_code(value: str, meaning: str) -> Code:
    return Code(value, OWN, meaning)


@cache
def _teeth() -> dict[str, Code]:
    groups = (codes.cid4018, codes.cid4019)
    known = {code.value: code for group in groups for code in group.concepts.values()}
    return {
        f"{quadrant}{position}": known[value]
        for quadrant, row in enumerate(_QUADRANTS, 1)
        for position, value in enumerate(row.split(), 1)
    }


def tooth_code(fdi: str) -> Code:
    return _teeth().get(fdi) or own_code(f"tooth_{fdi}", fdi)


def task_code(finding: Finding, say: Phrases) -> Code:
    return own_code(finding.task, say.title_of(finding))


def answer_code(claim: SiteClaim, record: ExportRecord) -> Code:
    """What is experimental or bears on cancer gets private codes, never filed as a diagnosis."""
    key, known = answer_key(claim.answer), conditions().get(claim.finding.task)
    standard = {"yes": codes.SCT.Yes, "no": codes.SCT.No, "uncertain": codes.SCT.Uncertain}
    if key in standard and known and known.referral:
        key = f"referral_{key}"
    if claim.finding.experimental:
        key = f"experimental_{key}"
    code: Code = standard[key] if key in standard else own_code(key, verdict(claim, record))
    return code


def side_code(side: str) -> Code:
    code: Code = codes.SCT.Left if side == "left" else codes.SCT.Right
    return code
