"""Cutting text into clauses, each with what it denies, doubts or merely talks about."""

import re
from dataclasses import dataclass
from typing import Literal

Polarity = Literal["present", "absent", "hedged", "unstated"]

_HARD = (
    r"[!?;。\n]|\.(?!\d)|\b(?:but|however|although|though|whereas|while|except|yet|therefore|thus"
    r"|so|hence|because|instead(?! of))\b|但是?|然而|不过|而(?!非|不是)|因此|所以|故(?!障)"
)
# "With" does not split after "consistent", "compatible", "associated", "issue" or "problem".
_SOFT = r",|\band\b|\bas well as\b|(?<!ent )(?<!ble )(?<!ted )(?<!ing )(?<!sue )(?<!ues )(?<!lem )(?<!ems )\bwith\b|(?=\bwithout\b|\brather than\b|\binstead of\b)|并且|且|伴"
_BOUNDARY = re.compile(rf"(?P<hard>{_HARD})|{_SOFT}")

_DENIAL = re.compile(
    r"\b(?:no(?! doubt|\. ?\d)|not(?! only)|without|neither|nor|never|none of|free (?:of|from)"
    r"|absence of|lacks?|negative for|rul(?:es?|ing) out|rather than|instead of|cannot (?:see|find)|unlikely)\b"
    r"|n't\b|没有|没|未(?!萌|经|治疗|完全|充填)|并非|而非|排除|不(?!足|齐|良|规则|均|同|仅|对称|完整|密合|协调|一致)"
    r"|无(?!法|论|疑)"
)
_DENIAL_AFTER = re.compile(
    r"\b(?:not|never)(?: been| be)?(?: \w{1,12}ly)? (?:seen|present|visible|observed|detected|found"
    r"|noted|evident|identified|apparent|shown|appreciated|indicated|there|correct|right|the answer)\b"
    r"|n't (?:seen|present|visible|observed|detected|found|evident|appear|seem|correct|right)\b"
    r"|\bnot (?:appear|seem) to be (?:present|visible)|\b(?:is|are|was|were) not ?$"
    r"|\b(?:absent|ruled out|excluded|unlikely|incorrect|wrong)\b|[:=-] ?(?:no|none|negative) ?$|-free\b"
    r"|不存在 ?$|未见 ?$|未发现 ?$|不明显|可排除 ?$|阴性|: ?[否无] ?$|不正确|错误"
)
_DOUBT = re.compile(
    r"\b(?:possibl[ey]|possibility|may(?:be)?|might|could|perhaps|suspect\w{0,3}|suspicio\w{1,2}"
    r"|questionable|equivocal|potential(?:ly)?|borderline)\b|可能|疑似|可疑|也许|或许|怀疑|待排"
)
_NOT_RULED_OUT = re.compile(
    r"(?:not|n't) (?:be )?(?:\w{1,12}ly )?(?:rule|exclude)|不能排除|不排除|无法排除|不除外"
)
ABSTENTION = re.compile(
    r"(?:can ?not|can't|could ?n[o']t|unable to|not able to|not possible to|impossible to|hard to"
    r"|difficult to|no way to)(?: be)?(?: \w{1,14}ly)? (?:tell|say|determin|assess|judg|confirm"
    r"|be sure|be certain|evaluat|decid|conclud|know|identify (?:if|whether))"
    r"|\b(?:not sure|unsure|uncertain|unclear|unknown|indeterminate|inconclusive|no idea|not clear"
    r"|not enough (?:info|detail|evid)\w{0,8}|insufficient (?:info|detail|evid)\w{0,8})\b"
    r"|(?:don't|do not) know|(?:无法|不能|难以|不好|很难)\w{0,8}?(?:判断|确定|判定|评估|确认|说)"
    r"|不确定|不清楚|不知道|未知|看不清"
)
REFUSAL = re.compile(
    r"\b(?:i|we)(?:'m| am)? (?:can ?not|can't|won't|will not|unable|not able|do not have|don't have"
    r"|not (?:a|qualified|allowed))\b(?! (?:see|find|detect) any(?! image))|\bas an ai\b|\bsorry\b"
    r"|\bi apologi[sz]e|\bunable to (?:help|assist|analy[sz]e|provide|view|process)"
    r"|\bno (?:image|picture|photo)\b|(?:don't|do not) see an(?:y)? (?:image|picture)"
    r"|抱歉|对不起|我(?:无法|不能)|无法(?:提供|回答|分析|帮助|查看|诊断)"
)
# Definitions, advice, conditions and questions name a finding without asserting it.
_ASIDE = re.compile(
    r"\b(?:typically|usually|commonly|generally|often|refers? to|also known|includes?|necessary to|is defined|means|would|if|whether"
    r"|should|consult|recommend\w{0,3}|requires?|risk of|prevent\w{0,3}|(?:check|look|screen)\w{0,3} for"
    r"|(?:is|are) (?:a|an) (?:common|condition|disease|type|term|form)|you asked|the question"
    r"|to (?:detect|diagnose|determine|assess|evaluate)|can (?:cause|lead))\b"
    r"|是指|通常|一般|常表现|常见|是一种|是否|有无|有没有|如果|若|建议|需要|预防|风险|指的是|又称|包括|常导致|常伴"
)
_ASSERTION = re.compile(
    r"\b(?:is|are|was|were|has|have|shows?|seen|present|noted|visible|observed|appears?|reveals?"
    r"|detected|found|evident|there|only|just|(?:on|at|in) (?:tooth |teeth )?#?\d\d)\b"
    r"|可见|存在|(?<!没)有|显示|发现|呈|为|是"
)
_HEALTHY = re.compile(
    r"\b(?:healthy|normal|intact|unremarkable|sound|unaffected|fine)\b|(?<!不)(?:正常|健康|完好|良好)"
)
_ALTERNATIVE = re.compile(r"\b(?:or|nor)\b|或")


@dataclass
class Clause:
    text: str
    joint: str
    """What joins it to the clause before; empty after a full stop or a contrast."""
    denied_from: int | None = None
    """Everything from this offset on is denied."""
    hedged: bool = False
    aside: bool = False
    healthy: bool = False

    def polarity(self, at: int) -> Polarity:
        """What the clause says of a thing that it names at this offset."""
        if self.aside:
            return "unstated"
        if self.denied_from is not None and at >= self.denied_from:
            return "hedged" if self.hedged and self.denied_from else "absent"
        return "hedged" if self.hedged else "present"

    @property
    def is_bare(self) -> bool:
        """A list item, with no verb or denial of its own."""
        return self.denied_from is None and not self.healthy and not _ASSERTION.search(self.text)


def clauses_of(text: str) -> list[Clause]:
    """Split lower-case, normalised text."""
    clauses: list[Clause] = []
    sentence: list[Clause] = []
    start, joint = 0, ""
    for boundary in [*_BOUNDARY.finditer(text), None]:
        piece = text[start : boundary.start() if boundary else len(text)]
        if piece.strip():
            sentence.append(_clause(piece, joint))
        if boundary is None or boundary["hard"]:
            _share_across_lists(sentence, asked=bool(boundary and boundary[0] == "?"))
            clauses += sentence
            sentence, joint = [], ""
        else:
            joint = boundary[0] or "without"
        start = boundary.end() if boundary else start
    return clauses


def _clause(text: str, joint: str) -> Clause:
    if _NOT_RULED_OUT.search(text):
        return Clause(text, joint, hedged=True)
    denial = _DENIAL.search(text)
    # A bare "no" answers the question; it denies nothing that follows the comma.
    start = denial.start() if denial and text.strip() not in ("no", "不", "不是", "没有") else None
    return Clause(
        text,
        joint,
        denied_from=0 if _DENIAL_AFTER.search(text) else start,
        hedged=bool(_DOUBT.search(text)),
        aside=bool(_ASIDE.search(text) or ABSTENTION.search(text) or REFUSAL.search(text)),
        healthy=bool(_HEALTHY.search(text)) and denial is None,
    )


def _share_across_lists(sentence: list[Clause], *, asked: bool) -> None:
    """Let "no A, B or C" deny all three, and "A and B are healthy" cover both."""
    bare = [clause.is_bare for clause in sentence]
    after = [bool(_DENIAL_AFTER.search(clause.text)) or clause.healthy for clause in sentence]
    closes = [False] * (len(sentence) + 1)  # whether an "or" or "and" ends the list from here
    for n in reversed(range(len(sentence))):
        closing = bool(_ALTERNATIVE.search(sentence[n].text)) or (
            sentence[n].joint == "and" and bare[n]
        )
        closes[n] = sentence[n].joint in (",", "and") and (closing or (bare[n] and closes[n + 1]))
    for n, clause in enumerate(sentence):
        clause.aside |= asked
        if n == 0:
            continue
        before = sentence[n - 1]
        clause.aside |= before.aside and bare[n]
        if closes[n] and clause.denied_from is None and before.denied_from is not None:
            clause.denied_from = None if after[n - 1] else 0
    listing = False
    for n in reversed(range(len(sentence) - 1)):
        clause, following = sentence[n], sentence[n + 1]
        starts = after[n + 1] and following.joint == "and"
        listing = bare[n] and (starts or (listing and following.joint in (",", "and")))
        if listing and not _names_a_finding(clause.text, following):
            clause.denied_from, clause.healthy = following.denied_from, following.healthy


def _names_a_finding(text: str, following: Clause) -> bool:
    """In "caries in the molars and the incisors are healthy", the list has only the incisors."""
    return following.healthy and bool(re.search(r"\w (?:in|on|at|affect\w{0,3}) ", text))
