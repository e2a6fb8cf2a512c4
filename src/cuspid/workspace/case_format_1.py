"""Readings that were stored as sentences, without evidence or warning codes."""

from cuspid.dental.evidence import Coded, StoredText, coded
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import ImageReport
from cuspid.reading.cephalogram_scale import scale_warnings
from cuspid.vlm.parsing.sections import split_sections
from cuspid.workspace.schema import Json

# How that format's sentences began, for the warnings that corrections and the chat act on.
_OPENINGS = {
    "child": ("This looks like a child's", "图像像是儿童"),
    "long_bridge": ("There seems to be a long bridge", "图像中似有长桥"),
}
_ON_SCALE = (
    *("The image has no scale", "Millimetres are", "The scale makes"),
    *("图像没有比例尺", "毫米值", "按此比例"),
)


def upgrade(reading: ImageReport, wordings: Json, say: Phrases) -> None:
    """Give it codes and evidence that quote its sentences, in the wording asked for if stored.

    `wordings` holds the sentences by language and notation, such as `en/fdi`.
    """
    wanted = f"{say.lang}/{say.notation}"
    stored = wordings.get(wanted, {})
    if not stored:
        notation = next(iter(wordings)).partition("/")[2]
        reading.warn("first_wording", notation_phrase=f"notation_{notation}")
    for text in stored.get("warnings", reading.warnings):
        if not text.startswith(_ON_SCALE):
            reading.warning_codes.append(_warning(text))
    if reading.landmarks:
        reading.warning_codes += scale_warnings(reading)
    reading.warnings = []
    for finding in reading.findings:
        parts = split_sections(stored.get("findings", {}).get(finding.task, finding.rationale))
        finding.evidence = [StoredText(caption=parts.caption, think=parts.think)]


def _warning(text: str) -> Coded:
    for code, openings in _OPENINGS.items():
        if text.startswith(openings):
            return coded(code)
    return coded("verbatim", text=text)
