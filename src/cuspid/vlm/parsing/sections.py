"""The Caption, Think and Answer sections of a reply, and the part that holds the answer."""

import json
import re
import unicodedata
from dataclasses import dataclass

_TAG = re.compile(r"<(/?)(caption|think|thinking|answer)>", re.IGNORECASE)
_FENCE = re.compile(r"```(?:[a-z]{1,12}(?=[ \t]{0,8}\r?\n)|json)?")
_ANSWER_FIELD = re.compile(
    r"""["'](?:final_)?(?:answer|答案|choice|option)["']\s{0,8}:\s{0,8}"""
    r"""("(?:[^"\\]|\\.){0,2000}"|'[^']{0,2000}'|\[[^\[\]]{0,2000}\]|[\w.-]{1,40})""",
    re.IGNORECASE,
)
_MARKER = re.compile(
    r"(?:\b(?:answer|conclusion|verdict|(?:correct|best) (?:option|choice))"
    r"(?: to (?:the|this|your) question)?(?: (?:is|would be|should be)\b ?:?| ?[:=])"
    r"|(?:答案|结论|回答|正确选项)(?:应该?)?(?:是 ?:|为 ?:?|:|是(?![。,.的]|$)))\s{0,8}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sections:
    caption: str = ""
    think: str = ""
    answer: str = ""
    """The Answer section if there is one; otherwise whatever stands outside the others."""
    tagged: bool = False
    """Whether the reply had an Answer section."""


def join_sections(caption: str, think: str, answer: str) -> str:
    """A text in OralGPT-Omni's TRACE form."""
    return f"<Caption>{caption}</Caption>\n<Think>{think}</Think>\n<Answer>{answer}</Answer>"


def split_sections(reply: str) -> Sections:
    """A section that is never closed runs to the next tag or the end."""
    parts: dict[str, list[str]] = {"caption": [], "think": [], "answer": [], "": []}
    current, start, tagged = "", 0, False
    for tag in _TAG.finditer(reply):
        parts[current].append(reply[start : tag.start()])
        closing, name = bool(tag[1]), tag[2].lower().removesuffix("ing")
        if closing and name == "think" and not current:  # the template had opened it
            parts["think"] += parts[""]
            parts[""] = []
        if name == "answer" and not closing:
            parts["answer"], tagged = [], True  # a later answer replaces an earlier one
        current, start = "" if closing else name, tag.end()
    parts[current].append(reply[start:])
    text = {name: "".join(pieces).strip() for name, pieces in parts.items()}
    return Sections(text["caption"], text["think"], text["answer" if tagged else ""], tagged)


def normalise(text: str) -> str:
    """One spelling for full-width forms, quotes, dashes and the variants of the character 𬌗."""
    text = unicodedata.normalize("NFKC", text).translate(_SPELLINGS)
    return re.sub(r"[^\S\n]+", " ", re.sub(r"(?<=[覆开反锁错])[颌𬌗殆]", "合", text))


_SPELLINGS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "‑": "-", "‐": "-", "—": " - ", "_": " "}
    | dict.fromkeys("*`\u200b\ufeff")
)


def answer_text(reply: str) -> str:
    """The reply's answer as plain text, without reasoning, fences, JSON or emphasis."""
    text = _FENCE.sub("\n", split_sections(reply).answer)
    if fields := _ANSWER_FIELD.findall(text):
        try:
            value = json.loads(fields[-1])
        except ValueError:
            value = fields[-1].strip("'")
        text = (", ".join(map(str, value)) or "none") if isinstance(value, list) else str(value)
    text = re.sub(r"\\boxed\{(?:\\text\{)?([^{}]{0,80})\}{1,2}", r"\nAnswer: \1\n", text)
    return normalise(text).lstrip(" \n#>-\"'$").rstrip(" \n\"'$")


def stated_answers(text: str) -> list[str]:
    """What follows "the answer is" and the like, last first, each to the end of its line."""
    starts = [marker.end() for marker in _MARKER.finditer(text)][-3:]
    return [text[start : start + 300].split("\n")[0].lstrip("\"'") for start in reversed(starts)]
