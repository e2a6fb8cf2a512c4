"""What a note's statements claim, and what in them was not understood."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cuspid.datasets.notes.cues import NoteClause, Stance, clauses_of
from cuspid.datasets.notes.lexicon import kinds_of
from cuspid.datasets.notes.statements import statements_in
from cuspid.datasets.notes.tokens import tokens_in
from cuspid.datasets.notes.unread import Unread, unread_parts
from cuspid.dental.teeth import Notation

NO_TOOTH = (None,)


class NotedFinding(NamedTuple):
    condition: str
    tooth: str | None
    stance: Stance
    answer: str | None = None
    """The class, for a condition that has one."""
    local: bool = False
    """Whether it is said of some teeth or of a region, and not of the whole image."""


@dataclass
class NoteMeaning:
    findings: list[NotedFinding] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    healthy: bool = False
    """Whether it calls the whole image healthy."""


def read_note(text: str, notation: Notation = "fdi", *, overall: bool = False) -> NoteMeaning:
    """An `overall` description may name a place and no more. A finding must say what is there."""
    clauses = clauses_of(statements_in(tokens_in(text, notation)))
    meaning = NoteMeaning()
    meaning.findings = list(dict.fromkeys(own for clause in clauses for own in _findings(clause)))
    any_seen = any(finding.stance in ("present", "doubted") for finding in meaning.findings)
    meaning.unread = list(unread_parts(text, clauses, notation, any_seen=any_seen))
    meaning.healthy = not (any_seen or meaning.unread) and _calls_healthy(clauses)
    silent = not any(clause.said or clause.statement.has(["scene"]) for clause in clauses)
    if silent and not (overall or meaning.healthy or meaning.unread):
        meaning.unread.append(Unread(text, "no_finding" if text.strip() else "empty"))
    return meaning


def _findings(clause: NoteClause) -> Iterator[NotedFinding]:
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


def _calls_healthy(clauses: list[NoteClause]) -> bool:
    """Whether one statement says so of no particular place, or of the teeth and the gums."""
    places = kinds_of("regions") - {"everywhere"} | kinds_of("parts") - {"tooth"}
    for before, clause in zip([None, *clauses], clauses, strict=False):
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
