"""MetaDent's choice and true-or-false questions."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from cuspid.datasets.building.checks import (
    ERRORS,
    RejectedError,
    check_claims,
    check_plain,
    require,
)
from cuspid.datasets.building.unit import Asking, Unit
from cuspid.datasets.building.words import listed, name_of, sentence, teeth_words, templates
from cuspid.datasets.format import Sample
from cuspid.dental.conditions import conditions
from cuspid.dental.photo_classes import class_of
from cuspid.dental.related import akin
from cuspid.dental.teeth import PERMANENT, arch_of
from cuspid.dental.views import PHOTO_VIEWS
from cuspid.vlm.parsing.mentions import mentions_in
from cuspid.vlm.parsing.places import teeth_in

NONE = "None of these"
TRUE_FALSE = ["True", "False"]


@dataclass(frozen=True)
class DraftQuestion:
    question: str
    options: list[str]
    answer: str
    reason: str = "It follows from the findings."


def vqa(unit: Unit) -> Asking:
    """As in the paper: 3 choices and 2 statements for up to two findings, else 6 and 4."""
    truth = unit.truth
    if truth.item.view not in PHOTO_VIEWS:
        return
    choices, statements = (3, 2) if len(truth.item.notes or truth.present) <= 2 else (6, 4)
    if not (unit.has_model and truth.item.notes is not None):
        drafts = list(_choices(unit))
        drafts = unit.rng.sample(drafts, min(choices, len(drafts))) + _statements(unit, statements)
        for draft in drafts:
            _add(unit, draft)
        return
    facts = truth.facts()
    rows = yield from unit.ask_json(
        "vqa", list, facts=facts, choices=choices, statements=statements
    )
    for row in rows[: choices + statements]:
        with unit.trying():
            draft = _checked(unit, row)
            shown = f"{draft.question}\nOptions: {' | '.join(draft.options)}\nKey: {draft.answer}"
            verdict = yield from unit.ask_json(
                "check", dict, facts=facts, question=shown, errors=", ".join(ERRORS)
            )
            error = verdict.get("error")
            require(verdict.get("valid") is True, error if error in ERRORS else "other")
            _add(unit, draft)


def _add(unit: Unit, draft: DraftQuestion) -> None:
    category = "II_Dx-I"
    unit.add(
        draft.question, draft.reason, options=draft.options, answer=draft.answer, category=category
    )


def _title(task: str) -> str:
    return sentence(conditions()[task].en).rstrip(".")


def _unlike(unit: Unit, tasks: list[str]) -> list[str]:
    """Shuffled distractors, no two alike. Harder ones, which some image has, come first."""
    chosen: list[str] = []
    shuffled = unit.rng.sample(tasks, len(tasks))
    for task in sorted(shuffled, key=lambda task: not unit.context.tally(unit.truth, task)[0]):
        if not any(task in akin(other) for other in chosen):
            chosen.append(task)
    return chosen


def _absent(unit: Unit) -> list[str]:
    """A bite cannot be ruled out from a photo that may not show it."""
    truth = unit.truth
    visible = (t for t in truth.absent if conditions()[t].family == "dis" or class_of(t) == "C13")
    return _unlike(unit, list(visible))


def _choices(unit: Unit) -> Iterator[DraftQuestion]:
    truth, rng = unit.truth, unit.rng
    present = _unlike(unit, truth.present)
    for task in present:
        reason, name = f"The photo shows {truth.located(task)}.", name_of(task)
        if len(wrong := list(map(_title, _absent(unit)))) >= 3:
            wrong = [*wrong[:2], NONE if rng.random() < 0.5 else wrong[2]]
            yield DraftQuestion(
                unit.wording("present"), [_title(task), *wrong], _title(task), reason
            )
        teeth = truth.teeth_with(task)
        if teeth and truth.is_complete(task) and (right := rng.choice(teeth)) in PERMANENT:
            # The nearest teeth are the likeliest to be in view.
            arch = arch_of(right)
            near = sorted(arch, key=lambda n: abs(arch.index(n) - arch.index(right)))
            if len(others := [n for n in near if n not in teeth][:6]) >= 3:
                options = [f"Tooth {n}" for n in (right, *rng.sample(others, 3))]
                yield DraftQuestion(
                    unit.wording("choose_tooth", name=name), options, options[0], reason
                )
            if task != "missing_tooth" and conditions()[task].family == "dis":
                lowest = max(len(teeth) - rng.randrange(4), 0)
                counts = [str(n) for n in range(lowest, lowest + 4)]
                yield DraftQuestion(
                    unit.wording("how_many", name=name), counts, str(len(teeth)), reason
                )
    absent = _absent(unit)
    if len(present) >= 3 and absent:
        options = [_title(task) for task in (absent[0], *present[:3])]
        yield DraftQuestion(
            unit.wording("lacking"), options, options[0], "The other three are visible."
        )
    if truth.item.notes is not None and len(absent) >= 3:
        reason = f"The photo shows no {listed((conditions()[t].en for t in absent[:3]), 'or')}."
        yield DraftQuestion(unit.wording("present"), [*map(_title, absent[:3]), NONE], NONE, reason)
    if view := templates()["view_options"].get(truth.item.view):
        views = list(dict.fromkeys(templates()["view_options"].values()))
        yield DraftQuestion(unit.wording("view"), views, view, truth.opening)


def _statements(unit: Unit, count: int) -> list[DraftQuestion]:
    """Without meta-labels, a condition is asked of as many images that have it as lack it.

    Otherwise a source that rules little out would make questions that need no photo.
    """
    truth, half = unit.truth, count // 2

    def asked(task: str, is_there: bool) -> bool:
        other, own = unit.context.tally(truth, task)[:: -1 if is_there else 1]
        return truth.item.notes is not None or unit.rng.random() * own < other

    present = [task for task in _unlike(unit, truth.present) if asked(task, True)]
    absent = [task for task in _absent(unit) if asked(task, False)]
    facts = [(t, True) for t in present[:half]]
    facts += [(t, False) for t in absent[: count - len(facts)]]
    keys = unit.rng.sample([True, False] * half, len(facts))
    drafts = []
    for (task, is_there), key in zip(facts, keys, strict=True):
        teeth = truth.teeth_with(task)
        place = f" at {teeth_words(teeth[:1])}" if teeth else ""
        has = f"The photo shows {name_of(task)}{place}."
        lacks = f"The photo shows no {conditions()[task].en}."
        text = f"True or false: {has if is_there == key else lacks}"
        drafts.append(DraftQuestion(text, TRUE_FALSE, str(key), has if is_there else lacks))
    return drafts


def _checked(unit: Unit, row: Any) -> DraftQuestion:
    try:
        draft = TypeAdapter(DraftQuestion).validate_python(row)
    except ValidationError:
        raise RejectedError("malformed") from None
    truth, whole = unit.truth, " ; ".join([draft.question, *draft.options])
    check_plain(f"{whole} {draft.reason}")
    require(len(draft.options) == 4 or sorted(draft.options) == sorted(TRUE_FALSE), "malformed")
    sure = {label.tooth for label in truth.item.labels if not label.uncertain}
    doubted = {label.tooth for label in truth.item.labels} - sure
    require(not truth.unsure & {m.task for m in mentions_in(whole)}, "uncertain_source")
    require(not doubted.intersection(teeth_in(whole.replace("?", "."))), "uncertain_source")
    if draft.answer == "True":
        check_claims(draft.question.rstrip("?"), [truth])
    elif draft.answer == "False" and not teeth_in(draft.question.rstrip("?")):
        said = {(m.task, m.polarity) for m in mentions_in(draft.question.rstrip("?"))}
        require(not said or not said <= {(task, "absent") for task in truth.absent}, "wrong_answer")
    elif len(draft.options) == 4 and " not " not in draft.question.lower():
        named = {m.task for m in mentions_in(draft.answer) if m.polarity == "present"}
        require(not named.intersection(truth.absent), "wrong_answer")
    return DraftQuestion(
        draft.question,
        TRUE_FALSE if len(draft.options) == 2 else draft.options,
        draft.answer,
        draft.reason,
    )


def balance_keys(samples: list[Sample], seed: int) -> list[Sample]:
    """Spread the right options evenly over A to D, and even out true and false, in each split.

    Returns the statements that had to go.
    """
    rng, groups = random.Random(seed), defaultdict(list)
    for sample in samples:
        if sample.options and sample.kind == "vqa":
            groups[sample.split, sample.answer if sample.options == TRUE_FALSE else None].append(
                sample
            )
    surplus = []
    for (split, answer), own in list(groups.items()):
        rng.shuffle(own)
        if answer is not None:
            surplus += own[len(groups[split, str(answer != "True")]) + 1 :]
            continue
        for n, sample in enumerate(own):
            wrong = [option for option in sample.options if option != sample.answer]
            rng.shuffle(wrong)
            sample.options = [*wrong[: n % 4], str(sample.answer), *wrong[n % 4 :]]
    return surplus
