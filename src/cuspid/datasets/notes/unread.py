"""What in a note was not understood, why, and what to write instead."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import zip_longest
from typing import NamedTuple

from cuspid.datasets.notes.cues import NoteClause, Stance
from cuspid.datasets.notes.lexicon import kinds_of, lexicon, packaged
from cuspid.datasets.notes.senses import has_doubtful_crown
from cuspid.datasets.notes.statements import Statement
from cuspid.datasets.notes.tokens import NoteToken
from cuspid.dental.conditions import Language
from cuspid.dental.teeth import Notation, to_notation

_VAGUE_KINDS = ("sign", "dark", "damage", "make", "abnormal", "midline", "overbite", "overjet")
_NEVER_DARK = {"tooth_fracture", "dental_spacing", "tooth_torsion", "tooth_misalignment"}
"""A dark colour beside these is something further, such as caries."""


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


def unread_parts(
    text: str, clauses: list[NoteClause], notation: Notation, *, any_seen: bool
) -> Iterator[Unread]:
    """`any_seen` says that the note has a finding that is present or doubted."""
    described = False
    for clause, following in zip_longest(clauses, clauses[1:]):
        statement = clause.statement
        explained = following and following.conditions and following.statement.borrowed
        goes_on = described and statement.link in ("comma", "with", "and")
        own_place = statement.has(["teeth", "soft_tissue", "gums"])
        described = bool(clause.conditions or explained or (goes_on and not own_place))
        if fault := next(_faults(clause, notation, described=described, any_seen=any_seen), None):
            reason, tokens = fault
            words = text[statement.tokens[0].start : statement.tokens[-1].end]
            yield Unread(words, reason, _quoted(text, tokens))


def _quoted(text: str, tokens: list[NoteToken]) -> str:
    """The first of the tokens, and those that follow it without another between them."""
    if not tokens:
        return ""
    end = tokens[0].end
    for token in tokens[1:]:
        if not text[end : token.start].strip(" -"):
            end = token.end
    return text[tokens[0].start : end]


def _faults(
    clause: NoteClause, notation: Notation, *, described: bool, any_seen: bool
) -> Iterator[tuple[str, list[NoteToken]]]:
    """Why a statement is not fully understood, with the tokens at fault. The gravest comes first.

    `described` says that it names a condition, or goes on about one.
    """
    statement = clause.statement

    def tokens(
        *kinds: str, stances: tuple[Stance, ...] = ("present", "doubted")
    ) -> list[NoteToken]:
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
        vague = tokens(*_VAGUE_KINDS)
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


def _says_too_little(clause: NoteClause, *, described: bool, any_seen: bool) -> bool:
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
