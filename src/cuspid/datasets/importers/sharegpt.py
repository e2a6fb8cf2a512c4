"""Conversations, as ShareGPT, OpenAI and ms-swift write them, and DentVLM's test rows."""

from pathlib import Path
from typing import Any, Literal, get_args

from cuspid.datasets.format import IMAGE_MARK, Item, Sample, Stage, Turn
from cuspid.datasets.importers.intake import Intake
from cuspid.datasets.importers.problems import Origin
from cuspid.datasets.questions import text_of
from cuspid.dental.conditions import CHINESE
from cuspid.errors import CuspidError
from cuspid.files import rows_in
from cuspid.vlm.parsing.shapes import in_image_pixels

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    "system": "system",
    "human": "user",
    "user": "user",
    "gpt": "assistant",
    "assistant": "assistant",
}
_ROW_KEYS = {"conversations", "messages", "gt_ans", "text"}


def holds_conversations(values: list[Any]) -> bool:
    return any(isinstance(row, dict) and _ROW_KEYS & row.keys() for row in rows_in(values)[:20])


def import_conversations(intake: Intake, path: Path, values: list[Any]) -> None:
    taken = {sample.id for sample in intake.samples}
    for number, row in enumerate(rows_in(values), 1):
        origin = Origin(path, f"row {number}")
        try:
            sample = _sample(intake, path, row)
        except (KeyError, TypeError, AttributeError):
            intake.report(origin, "expected turns with a role and text; left out.")
        except CuspidError as error:
            intake.report(origin, f"{error}; left out.")
        else:
            if sample:
                if not sample.id or sample.id in taken:
                    sample.id = f"{path.stem}-{number}"
                taken.add(sample.id)
                intake.samples.append(sample)


def _sample(intake: Intake, path: Path, row: dict[str, Any]) -> Sample | None:
    if row.get("objects"):
        raise CuspidError("its boxes are in 'objects', which is not read; write them into the text")
    turns, items = _turns(row), list[Item]()
    for key in ("images", "image", "videos"):
        for name in row[key] if isinstance(row.get(key), list) else filter(None, [row.get(key)]):
            if not (item := intake.item(intake.find(text_of(name), path))):
                return None
            items.append(item)
    marks = sum(turn.text.count(IMAGE_MARK) for turn in turns)
    if items and not marks and (asked := next((t for t in turns if t.role == "user"), None)):
        asked.text = IMAGE_MARK * len(items) + asked.text
    elif marks != len(items):
        raise CuspidError(f"it has {marks} {IMAGE_MARK} marks for {len(items)} images")
    if intake.family and items:
        canvas = intake.family.canvas((items[0].width, items[0].height))
        for turn in turns:
            turn.text = in_image_pixels(turn.text, canvas)
    split = intake.split_of(path) or (items[0].split if items else "train")
    for item in items:  # an image that is ever held out is held out
        item.split = split if item.split == "train" else item.split
    plain = text_of(row["text"]) if not turns else None
    if len(turns) == 1 and not items:  # ms-swift's form of plain text
        plain, turns = turns[0].text, []
    named = next((stage for stage in get_args(Stage) if path.stem.startswith(f"{stage}_")), None)
    return Sample(
        id=text_of(row.get("id")),
        kind="imported",
        stage=named or ("sft" if turns else "knowledge"),
        split=split,
        lang="zh" if CHINESE.search(turns[-1].text if turns else plain or "") else "en",
        images=[item.image for item in items],
        turns=turns,
        text=plain,
        made_by=text_of(row.get("made_by")) or "not stated",
    )


def _turns(row: dict[str, Any]) -> list[Turn]:
    if "gt_ans" in row:
        said = [("user", row["question"]), ("assistant", row["gt_ans"])]
    else:
        said = [
            (
                turn.get("from") or turn["role"],
                turn["value"] if "value" in turn else turn["content"],
            )
            for turn in row.get("conversations") or row.get("messages") or []
        ]
    said[:0] = [("system", row["system"])] if row.get("system") else []
    said += [("assistant", row["solution"])] if "solution" in row else []
    return [Turn(role=_ROLES[role.lower()], text=_text(content)) for role, content in said]


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(
            part["text"] if part["type"] == "text" else IMAGE_MARK for part in content
        )
    return text_of(content).replace("<video>", IMAGE_MARK)
