"""An item's options, and which of them a text picks."""

import re
from string import ascii_uppercase

from cuspid.dental.conditions import condition_named, conditions
from cuspid.dental.photo_classes import photo_classes
from cuspid.dental.phrases import Phrases
from cuspid.studies.design import BilingualText
from cuspid.studies.records import NONE, StudyItem
from cuspid.vlm.parsing.answers import parse_answer, parse_yes_no
from cuspid.vlm.parsing.classes import parse_classes
from cuspid.vlm.parsing.options import parse_option
from cuspid.vlm.parsing.sections import answer_text, normalise

_OTHER_SPELLINGS = {
    "yes": ("1",),
    "no": ("0",),
    "I": ("1", "class 1"),
    "II": ("2", "class 2"),
    "III": ("3", "class 3"),
}
_YES_NO_WORDS = {
    "yes": {"yes", "y", "true", "present", "positive", "是", "是的", "有", "存在", "阳性", "正确"},
    "no": {"no", "n", "false", "absent", "negative", "否", "不是", "无", "没有", "阴性", "错误"},
}
_NOTHING = (NONE, "normal", "no", "[]", "无", "正常", "否")


def worded(keys: tuple[str, ...]) -> dict[str, BilingualText]:
    """Answers of the vocabulary, in both languages."""
    en, zh = Phrases("en").answer, Phrases("zh").answer
    return {key: BilingualText(en=en(key)[:1].upper() + en(key)[1:], zh=zh(key)) for key in keys}


def task_options(task: str | None) -> dict[str, BilingualText]:
    """Empty for a task that the vocabulary lacks, or whose answer is not a choice."""
    known = conditions().get(task or "")
    return worded(known.members or known.choices) if known else {}


def _spelling(text: str) -> str:
    """Without case, spaces or sentence marks. Signs and decimal points tell grades apart."""
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", normalise(text).casefold().strip())
    return re.sub(r"[\s'\"。!]|\.(?!\d)|(?<=\w)-(?=[a-z])", "", text)


def yes_no_keys(item: StudyItem) -> dict[str, str]:
    """The keys of the options that say `yes` and `no`, however spelt. Empty unless it has both."""
    keys = {}
    for (answer, words), digit in zip(_YES_NO_WORDS.items(), "10", strict=True):
        spellings = words | {digit} if len(item.options) == 2 else words  # else digits are grades
        own = [key for key, text in item.options.items() if _spelling(text.en) in spellings]
        if len(own) != 1 or item.multiple:
            return {}
        keys[answer] = own[0]
    return keys


def _key(item: StudyItem, text: str) -> str | None:
    if text in item.options:
        return text
    wanted = _spelling(text)
    for spellings in (
        lambda key: (key,),
        lambda key: (item.options[key].en, item.options[key].zh),
        lambda key: _OTHER_SPELLINGS.get(key, ()) if len(item.options) <= 3 else (),
    ):
        if keys := [key for key in item.options if wanted in map(_spelling, spellings(key))]:
            return keys[0] if len(keys) == 1 and wanted else None
    if item.multiple:
        return condition_named(text)
    said = (answer for answer, words in _YES_NO_WORDS.items() if wanted in words)
    return yes_no_keys(item).get(next(said, ""))


def typed_answer(item: StudyItem, text: str) -> str | None:
    """The answer that a cell names and nothing else: by key or text, in either language."""
    if (key := _key(item, text)) in item.options:
        return item.answer_of([str(key)])
    if not item.multiple:
        return None
    if _spelling(text) in map(_spelling, _NOTHING):
        return NONE
    parts = re.split(r"[|;；\n]" if re.search(r"[|;；]", text) else r"[,，、\n]", text)
    keys = [_key(item, part.strip()) or "" for part in parts if part.strip()]
    return item.answer_of(keys) if keys else None


def stated_answer(item: StudyItem, reply: str) -> str | None:
    """The answer in a model's reply, read as the benchmarks read it."""
    if not item.options:
        return None
    if len(reply) < 500 and (answer := typed_answer(item, reply)):
        return answer
    known = conditions().get(item.task)
    if known and tuple(item.options) == (known.members or known.choices):
        value = parse_answer(reply, item.task).value
    elif item.options.keys() == photo_classes().keys():
        value = parse_classes(reply).value
    elif len(item.options) == 2 and "A" not in item.options and (keys := yes_no_keys(item)):
        value = keys.get(str(parse_yes_no(reply, task="").value))
    elif item.multiple:
        return typed_answer(item, answer_text(reply).partition("\n")[0][:500])
    else:
        lettered = set(item.options) <= set(ascii_uppercase)
        keys = dict(zip(item.options if lettered else ascii_uppercase, item.options, strict=False))
        letter = parse_option(reply, {x: item.options[key].en for x, key in keys.items()}).value
        value = keys.get(str(letter))
    return None if value is None else item.answer_of([value] if isinstance(value, str) else value)


def expected(item: StudyItem) -> str:
    """For a message."""
    listed = ", ".join(item.options)
    return f"any of {listed}, or {NONE}" if item.multiple else f"one of {listed}"
