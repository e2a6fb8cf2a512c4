"""Simulated studies, for planning a real one and for checking the analysis."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from cuspid.files import new_folder
from cuspid.studies.allocation import allocate
from cuspid.studies.answers import worded
from cuspid.studies.creating import check_size, readers_of
from cuspid.studies.design import BilingualText, Design
from cuspid.studies.population import DIMENSIONS, LEVELS, MODELS, RATING, TASKS, Effects, Population
from cuspid.studies.readings import Layout, Readings
from cuspid.studies.records import ModelResponse, ReaderResponse, StudyItem
from cuspid.studies.store import Study, add_responses, write_study

CASES_PER_ITEM = 1946 / 3105
"""As in the DentVLM study."""


class Simulation(BaseModel):
    juniors: int = 13
    seniors: int = 12
    items: int = 3105
    seed: int = 0
    effects: Effects = Effects()


def task_name(place: int) -> str:
    return f"task {place + 1:02}"


class Simulator:
    """One design and allocation, read by new dentists on new cases at each draw."""

    def __init__(self, simulation: Simulation) -> None:
        self.population = Population(simulation.effects, np.random.default_rng(simulation.seed))
        self.design = Design.model_validate(
            {
                "title": "Simulated reader study",
                "items": "",
                "models": dict.fromkeys(MODELS, ""),
                "readers": dict(zip(LEVELS, (simulation.juniors, simulation.seniors), strict=True)),
                "dimensions": DIMENSIONS,
                "seed": simulation.seed,
            }
        )
        self.readers = readers_of(self.design, Path())
        check_size(self.design, simulation.items, self.readers)
        options, rng = worded(("yes", "no")), self.population.rng
        cases = rng.permutation(simulation.items) % round(simulation.items * CASES_PER_ITEM)
        self.items = [
            StudyItem(
                id=f"simulated-{n + 1}",
                case=f"simulated-case-{case + 1}",
                task=task_name(n % TASKS),
                question=BilingualText.of("Simulated"),
                options=options,
                truth="yes" if rng.random() < 0.5 else "no",
                replies={model: ModelResponse() for model in MODELS},
            )
            for n, case in enumerate(cases)
        ]
        self.allocation = allocate(
            self.design, [item.task for item in self.items], [r.level for r in self.readers]
        )
        self._layout = Layout.of(self.design, self.items, self.readers)
        self._slots = np.array(
            [(r, self.design.arms.index(a), i, again) for r, a, i, again in self.allocation.slots]
        )

    def draw(self) -> Readings:
        layout, population = self._layout, self.population
        reader, arm, item, repeat = self._slots.T
        items = population.items(layout.task_of_item, layout.case_of_item)
        readers = population.readers(layout.level_of_reader)[reader]
        pair = np.unique(item * len(self.readers) + reader, return_inverse=True)[1]
        quirks = population.quirks(len(pair))[pair]
        outcome = population.answers(readers, items[item], quirks, arm)
        marks = population.marks(readers, items[item], quirks)
        marks[arm != RATING] = np.nan
        for column in (outcome.right, outcome.confidence, outcome.complexity):
            column[arm == RATING] = np.nan
        return Readings(
            replace(layout, model_right=items.traits["model_right"].astype(float)),
            reader=reader,
            arm=arm,
            item=item,
            repeat=repeat.astype(bool),
            answer=(outcome.right == 1).astype(int),
            right=outcome.right,
            hit_rate=np.full(len(arm), np.nan),
            first_right=np.full(len(arm), np.nan),
            confidence=outcome.confidence,
            complexity=outcome.complexity,
            seconds=outcome.seconds,
            marks=marks,
        )


def simulate_study(simulation: Simulation, folder: Path) -> Study:
    """A finished, closed study that is marked as simulated for good."""
    simulator = Simulator(simulation)
    readings, items = simulator.draw(), simulator.items
    for item, rights in zip(items, readings.layout.model_right, strict=True):
        item.replies = {
            model: ModelResponse(answer=_answer(item, right))
            for model, right in zip(MODELS, rights, strict=True)
        }
    responses = {
        slot: _response(readings, row, items[slot.item])
        for row, slot in enumerate(simulator.allocation.slots)
    }
    with new_folder(folder) as scratch:
        settings = simulation.model_dump_json()
        write_study(
            scratch, simulator.design, items, simulator.readers, simulator.allocation, settings
        )
        study = Study(scratch)
        study.close()
        with study.database(writing=True) as db:
            add_responses(db, responses)
    return Study(folder)


def _answer(item: StudyItem, right: float) -> str:
    return next(key for key in item.options if (key == item.truth) == bool(right))


def _response(readings: Readings, row: int, item: StudyItem) -> ReaderResponse:
    timed = ReaderResponse(seconds=float(readings.seconds[row]), source="simulated")
    if readings.arm[row] == RATING:
        marks = zip(MODELS, readings.marks[row].astype(int).tolist(), strict=True)
        return replace(
            timed, ratings={m: dict(zip(DIMENSIONS, own, strict=True)) for m, own in marks}
        )
    return replace(
        timed,
        answer=_answer(item, readings.right[row]),
        confidence=int(readings.confidence[row]),
        complexity=int(readings.complexity[row]),
    )
