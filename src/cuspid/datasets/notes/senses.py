"""Settling words whose sense depends on the rest of their statement: "composite veneer"."""

from collections.abc import Iterator
from dataclasses import replace

from cuspid.datasets.notes.lexicon import Sense, conditions_that_are
from cuspid.datasets.notes.statements import Statement
from cuspid.datasets.notes.tokens import NoteToken

_CAN_COME_OFF = {"fillings", "prosthetic_crown", "prosthetic_bridge", "veneer_or_inlay"}
_CAN_COME_OFF |= {"orthodontic_brace", "invisible_orthodontic_attachment"}
_STATES_OF_WORK = {"tooth_fracture", "tooth_wear", "tooth_discoloration"}
"""In "fractured filling", it is the filling that is fractured."""


def settled(statement: Statement) -> Iterator[NoteToken]:
    """The tokens, each in the sense that the rest of the statement leaves to it."""
    for token in statement.tokens:
        yield replace(token, sense=_sense_in(statement, token))


def _sense_in(statement: Statement, token: NoteToken) -> Sense:
    sense, tasks = token.sense, statement.tasks
    other_work = tasks & conditions_that_are("treatments") - {"root_canal_therapy", "fillings"}
    of_a_part = statement.has(["gums", "soft_tissue", "tissue", "bone"])
    if sense.alone:
        others = tasks - {"root_canal_therapy"} if sense.alone == "prosthetic_crown" else tasks
        on_teeth = statement.teeth or statement.has(["tooth", "front", "back"])
        if others or (sense.needs_teeth and not on_teeth):
            return sense
        signs = [own for own in statement.findings if own.kind in ("sign", "dark", "damage")]
        if any(not own.sense.alone for own in signs):  # "yellow deposit", "牙冠破坏"
            return sense if sense.kind == "plain" else Sense("sign")
        if of_a_part and sense.alone != "tooth_fracture":
            return Sense("sign")
        return Sense("condition", sense.alone)
    if sense.kind in ("material", "filled") and other_work:
        return Sense("plain")
    praised = sense.kind == "crown" and statement.has(["healthy", "fine"])  # "intact crowns"
    if (praised or sense.kind == "the_crown") and not (statement.teeth or statement.has(["make"])):
        return Sense("plain")
    if sense.kind == "class" and (statement.teeth or tasks & {"caries", "fillings"}):
        return Sense("grade")
    if sense.task == "missing_tooth" and tasks & _CAN_COME_OFF - {"prosthetic_bridge"}:
        return Sense("lost")
    if sense.task == "missing_tooth" and of_a_part and not statement.teeth_first:
        return Sense("sign")
    if sense.task in _STATES_OF_WORK and tasks & (_CAN_COME_OFF | {"removable_denture"}):
        return sense if has_doubtful_crown(statement) else Sense("sign")
    return sense


def has_doubtful_crown(statement: Statement) -> bool:
    """Whether a damaged crown is named, with nothing to say that it is a prosthetic one."""
    damaged = statement.has(["damage"]) or statement.tasks & {*_STATES_OF_WORK, "residual_crown"}
    return (
        statement.has(["crown", "the_crown"])
        and bool(damaged)
        and not statement.has(["make", "gum_line"])
    )
