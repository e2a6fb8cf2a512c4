"""Asking a vision-language model about a case's image, or about one that is being labelled."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from cuspid.datasets.notes import renumbered
from cuspid.dental.geometry import Box
from cuspid.dental.teeth import Notation
from cuspid.errors import CuspidError
from cuspid.imaging.picture import Picture
from cuspid.reading.conversation import Conversation, Response
from cuspid.reading.evidence import evidence_text, masked
from cuspid.reading.material import Exhibit, gather_material
from cuspid.reading.reader import CaseReader
from cuspid.vlm.protocol import Message
from cuspid.workspace.case_reading import OpenImage
from cuspid.workspace.chat_models import ChosenModel, for_a_browser
from cuspid.workspace.pictures import shown_picture
from cuspid.workspace.records import Prose, WorkspaceModel
from cuspid.workspace.schema import SetImage
from cuspid.workspace.store import Workspace

FRAMES = 8

_NO_TEETH = re.compile(
    r"(^[ \t#*]{0,8}\d\d?[.)] "  # the number of an item in a list
    r"|\[[\d., ]{7,60}\]|\(\d+, ?\d+\), ?\(\d+, ?\d+\)"  # coordinates
    r"|<(?:box|point)[^>]{0,80}>[^<]{0,200}<)",
    re.MULTILINE,
)

Material = list[str | Exhibit]


class Exchange(WorkspaceModel):
    question: Prose
    reply: Prose


class _Resumed(Conversation):
    def resume(self, question: str, reply: str) -> None:
        asked = Message("user", (*([] if self.turns else self._opening), question))
        self.turns += [asked, Message("assistant", (reply,))]


def prose_renumbered(text: str, source: Notation, target: Notation) -> str:
    """A question or a reply with its teeth in another notation, and its other numbers kept."""
    pieces = _NO_TEETH.split(text)
    pieces[::2] = [renumbered(piece, source, target) for piece in pieces[::2]]
    return "".join(pieces)


def ask(
    chosen: ChosenModel,
    reader: CaseReader,
    material: Material,
    question: str,
    on_text: Callable[[str], None],
    *,
    evidence: str = "",
    history: Sequence[Exchange] = (),
) -> Response:
    """Questions are in the reader's notation. The model gets FDI numbers, and replies in them."""
    notation = reader.say.notation
    try:
        with chosen as model:
            told = [evidence] if evidence and model.preset.takes_evidence else []
            if notation != "fdi":
                told.append(reader.say("reply_in_fdi"))
            talk = _Resumed(model, [*material, *told], reader, grounding=False, masks=())
            for past in history:
                talk.resume(prose_renumbered(past.question, notation, "fdi"), past.reply)
            response = talk.ask(prose_renumbered(question, notation, "fdi"), on_text)
            # Some servers report an ordinary end when the token limit has stopped the model.
            response.cut_off |= response.reply_tokens >= model.preset.max_tokens
    except CuspidError as error:
        raise CuspidError(for_a_browser(str(error))) from None
    response.error = response.error and for_a_browser(response.error)
    for mark in response.marks:
        mark.path = ""
    return response


def case_material(image: OpenImage, reader: CaseReader) -> tuple[Material, str]:
    """The image as shown, masks and all, and the corrected reading of it in words."""
    report, lang = image.result and image.result.report, reader.say.lang
    if report and report.view in ("video", "scan3d"):
        parts = (p for p in gather_material([image.path], FRAMES, lang) if isinstance(p, Exhibit))
        return [_covered(part, image.corrections.masks) for part in parts], ""
    return [Exhibit(image.path, image.picture())], evidence_text(report, lang) if report else ""


def _covered(exhibit: Exhibit, masks: Sequence[Box]) -> Exhibit:
    pixels = masked(exhibit.picture.pixels, masks)
    return replace(exhibit, picture=replace(exhibit.picture, pixels=pixels))


def label_material(
    workspace: Workspace, image: SetImage, region: Box | None, crop_xywh: Box | None
) -> Material:
    """The image within its crop, then the part of that in `region`. Both are given as fractions."""
    path = workspace.path_of(image.file)
    picture = shown_picture(path)
    left, top, width, height = crop_xywh or (0, 0, 1, 1)
    kept = _shared((0, 0, 1, 1), (left, top, left + width, top + height))
    boxes = [kept, _shared(kept, region)] if region else [kept]
    return [Exhibit(path, _part(picture, box)) for box in boxes]


def _shared(first: Box, second: Box) -> Box:
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    if left >= right or top >= bottom:
        raise CuspidError("That part of the image lies outside the crop.")
    return left, top, right, bottom


def _part(picture: Picture, box: Box) -> Picture:
    x1, y1, x2, y2 = (share * side for share, side in zip(box, picture.size_wh * 2, strict=True))
    pixels = picture.pixels[int(y1) : math.ceil(y2), int(x1) : math.ceil(x2)]
    return replace(picture, pixels=pixels.copy())
