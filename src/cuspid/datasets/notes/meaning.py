"""What a note's statements claim, and what in them was not understood."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from cuspid.datasets.notes.cues import Clause, Stance, clauses_of
from cuspid.datasets.notes.lexicon import kinds_of, lexicon, packaged
from cuspid.datasets.notes.senses import has_doubtful_crown
from cuspid.datasets.notes.statements import Statement, statements_in
from cuspid.datasets.notes.tokens import Token, tokens_in
from cuspid.dental.conditions import Language
from cuspid.dental.teeth import Notation, to_notation

NO_TOOTH = (None,)
_NEVER_DARK = {"tooth_fracture", "dental_spacing", "tooth_torsion", "tooth_misalignment"}
"""A dark colour beside these is something further, such as caries."""


class NotedFinding(NamedTuple):
    condition: str
    tooth: str | None
    stance: Stance
    answer: str | None = None
    """The class, for a condition that has one."""
    local: bool = False
    """Whether it is said of some teeth or of a region, and not of the whole image."""


class Unread(NamedTuple):
    text: str
    """The statement, as it was written."""
    reason: str
    """A key of `data/hints.yaml`."""
    words: str = ""
    """Those that are at fault."""

    def hint(self, lang: Language, notation: Notation) -> str:
        """A sentence that says what would work."""
        closest = []
        if self.reason == "unknown":
            closest = get_close_matches(self.words.lower()[:40], lexicon().spellings, 1, 0.78)
        template: str = packaged("hints.yaml")["misspelt" if closest else self.reason][lang]
        tooth = ("#" if notation == "universal" else "") + to_notation("36", notation)
        return template.format(words=self.words[:80], closest="".join(closest), tooth=tooth)


@dataclass
class NoteMeaning:
    findings: list[NotedFinding] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    healthy: bool = False
    """Whether it calls the whole image healthy."""


def read_note(text: str, notation: Notation = "fdi") -> NoteMeaning:
    clauses = clauses_of(statements_in(tokens_in(text, notation)))
    meaning = NoteMeaning()
    meaning.findings = list(dict.fromkeys(own for clause in clauses for own in _findings(clause)))
    any_seen = any(finding.stance in ("present", "doubted") for finding in meaning.findings)
    described = False
    for clause, following in pairwise([*clauses, None]):
        assert clause
        statement = clause.statement
        explained = following and following.conditions and following.statement.borrowed
        follows_on = statement.link in ("comma", "with", "and")
        own_place = statement.has(["teeth", "soft_tissue", "gums"])
        described = bool(clause.conditions or explained) or (
            described and follows_on and not own_place
        )
        words = text[statement.tokens[0].start : statement.tokens[-1].end]
        for reason, tokens in _faults(clause, notation, described=described, any_seen=any_seen):
            meaning.unread.append(Unread(words, reason, _quoted(text, tokens)))
            break
    meaning.healthy = not (any_seen or meaning.unread) and _calls_healthy(clauses)
    return meaning


def _quoted(text: str, tokens: list[Token]) -> str:
    """The first of the tokens, and those that follow it without another between them."""
    if not tokens:
        return ""
    end = tokens[0].end
    for token in tokens[1:]:
        if not text[end : token.start].strip(" -"):
            end = token.end
    return text[tokens[0].start : end]


def _findings(clause: Clause) -> Iterator[NotedFinding]:
    statement = clause.statement
    teeth = {fdi for token in statement.teeth for fdi in token.teeth} - clause.excepted
    region = statement.has(kinds_of("regions") - {"everywhere"} | {"grade", "follows"})
    local = bool(statement.teeth or clause.excepted) or region
    for said in clause.conditions:
        stance = said.stance
        if statement.link == "except" and statement.teeth_first and stance == "denied":
            stance = "present"  # "除36外未见龋坏"
        for tooth in sorted(teeth) or NO_TOOTH:
            yield NotedFinding(str(said.token.task), tooth, stance, said.token.answer, local)


def _calls_healthy(clauses: list[Clause]) -> bool:
    """Whether one statement says so of no particular place, or of the teeth and the gums."""
    places = kinds_of("regions") - {"everywhere"} | kinds_of("parts") - {"tooth"}
    for before, clause in pairwise([None, *clauses]):
        assert clause
        statement = clause.statement
        joined = before is not None and statement.link == "and"
        if before and joined and not before.statement.has(["tooth"]):
            continue
        if statement.teeth or statement.has(places - {"gums"} if joined else places):
            continue
        verdicts = {(said.token.kind, said.stance) for said in clause.said}
        if verdicts and verdicts <= {("healthy", "present"), ("abnormal", "denied")}:
            return True
        if clause.loose == ["deny"]:  # "none", "no findings"
            return True
    return False


def _faults(
    clause: Clause, notation: Notation, *, described: bool, any_seen: bool
) -> Iterator[tuple[str, list[Token]]]:
    """Why a statement is not fully understood, with the tokens at fault. The gravest comes first.

    Args:
        described: It names a condition, or goes on about one.
        any_seen: The note has a finding that is present or doubted.
    """
    statement = clause.statement

    def tokens(*kinds: str, stances: tuple[Stance, ...] = ("present", "doubted")) -> list[Token]:
        return [
            own.token for own in clause.said if own.token.kind in kinds and own.stance in stances
        ]

    if wrong := [token for token in statement.teeth if not token.teeth]:
        yield f"not_{notation}", wrong[:1]
    if unknown := [said.token for said in clause.said if said.token.kind == "unknown"]:
        yield "unknown", unknown
    if lacking := tokens("other"):
        yield "other", lacking
    if any("lost" in said.cues and "deny" not in said.cues for said in clause.said):
        yield "lost", []
    planned = any("plan" in own.cues and "deny" not in own.cues for own in clause.conditions)
    if (planned or tokens("care")) and not any_seen:
        yield "plan", []
    if clause.tangled and statement.has(["respectively"]):
        yield "respectively", []
    if has_doubtful_crown(statement):
        yield "crown", []
    if clause.conditions and statement.tasks <= _NEVER_DARK and (dark := tokens("dark")):
        yield "vague", dark
    if not described:
        if doubted := tokens("healthy", "fine", stances=("denied", "doubted")):
            yield "vague", doubted
        vague = tokens(
            "sign", "dark", "damage", "make", "abnormal", "midline", "overbite", "overjet"
        )
        if vague and not tokens("healthy", "fine") and not _sets_the_scene(statement):
            yield "vague", vague
    if not clause.said and _says_too_little(clause, described=described, any_seen=any_seen):
        yield "no_finding", []


def _sets_the_scene(statement: Statement) -> bool:
    """As in "metal retractor" or "dark photo", with no part of the mouth named."""
    mouth = kinds_of("parts") | {"teeth", "front", "back"}
    things = [token for token in statement.findings if token.kind != "make"]
    if statement.has(mouth) or not statement.has(["scene"]):
        return False
    return all(
        any(0 <= own.start - thing.end <= 1 for own in statement.tokens if own.kind == "scene")
        for thing in things
    )


def _says_too_little(clause: Clause, *, described: bool, any_seen: bool) -> bool:
    """For a statement without a finding: whether it hints at one, as "high upper canine" does."""
    statement = clause.statement
    if statement.teeth:
        return True
    if set(clause.loose) - {"deny", "plan"}:
        return not statement.has(["scene"])
    if described or (statement.link == "beside" and any_seen):
        return False
    of_teeth = statement.has(["tooth", "front", "back", "tissue", "root", "gums"])
    remarked_on = statement.link == "beside" or statement.has(["deny", "deny_after"])
    return of_teeth and (remarked_on or (statement.has(["grade"]) and not statement.has(["scene"])))
