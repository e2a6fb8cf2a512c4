"""Invented dentists and cases, from which simulated studies draw."""

from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, ConfigDict

from cuspid.stats.multireader import Array

LEVELS = ("junior", "senior")
MODELS = ("simulated-a", "simulated-b")
DIMENSIONS = ("accuracy", "reasoning", "completeness")
TASKS = 36
RATING = 3
"""The place of that arm."""


class Effects(BaseModel):
    """An answer is right where skill exceeds difficulty; both are on a probit scale."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    skill: tuple[float, float] = (0.85, 1.2)
    """By level."""
    model_skill: tuple[float, float] = (1.15, 0.7)
    right_help: tuple[float, float, float] = (0, 0.45, 0.6)
    """By arm, what a right answer of the first model adds to a reader's skill."""
    wrong_help: tuple[float, float, float] = (0, -0.35, -0.3)
    seconds: tuple[float, float] = (24, 18)
    """By level, the median time alone."""
    time_factor: tuple[float, float, float, float] = (1, 0.8, 0.85, 2)
    mark: tuple[float, float] = (3.7, 3.2)
    """By model."""
    reader_spread: float = 1
    """Scales every difference between readers of one level."""
    case_spread: float = 1


@dataclass(frozen=True)
class Draw:
    """Traits of items, or of readers: one row each."""

    traits: dict[str, Array]

    def __getitem__(self, rows: Array) -> "Draw":
        return Draw({name: values[rows] for name, values in self.traits.items()})


@dataclass(frozen=True)
class SimulatedResponses:
    right: Array
    confidence: Array
    complexity: Array
    seconds: Array


@dataclass(frozen=True)
class Population:
    effects: Effects
    rng: np.random.Generator

    def _normal(self, spread: float, *shape: int) -> Array:
        return self.rng.normal(0, spread, shape)

    def items(self, task: Array, case: Array) -> Draw:
        """Items of one case are alike in difficulty, time and the models' quality."""
        count, cases, spread = len(task), int(case.max()) + 1, self.effects.case_spread
        difficulty = np.linspace(-0.5, 0.5, TASKS)[task]
        difficulty += self._normal(0.6 * spread, cases)[case] + self._normal(0.4 * spread, count)
        margin = (
            self.effects.model_skill - difficulty[:, None] + self._normal(1, count, len(MODELS))
        )
        quality = self._normal(0.4 * spread, cases, len(MODELS))[case] + 0.8 * (margin > 0) - 0.6
        pace = 0.15 * difficulty + self._normal(0.2 * spread, cases)[case]
        return Draw(
            {"difficulty": difficulty, "model_right": margin > 0, "quality": quality, "pace": pace}
        )

    def readers(self, level: Array) -> Draw:
        """Readers differ in skill, speed and strictness, and in what each arm does to them."""
        count, spread, effects = len(level), self.effects.reader_spread, self.effects
        skill = np.array(effects.skill)[level] + self._normal(0.2 * spread, count)
        pace = np.log(effects.seconds)[level] + self._normal(0.25 * spread, count)
        taste = self._normal(0.3 * spread, count, 1) + self._normal(
            0.15 * spread, count, len(MODELS)
        )
        return Draw(
            {
                "skill": skill[:, None] + self._normal(0.1 * spread, count, 4),
                "pace": pace[:, None] + self._normal(0.08 * spread, count, 4),
                "taste": taste,
            }
        )

    def quirks(self, count: int) -> Array:
        """How one reader takes one item, at every showing. It makes readers self-consistent."""
        return self._normal(0.8, count)

    def answers(self, readers: Draw, items: Draw, quirks: Array, arm: Array) -> SimulatedResponses:
        effects, count, who, what = self.effects, len(arm), readers.traits, items.traits
        rows = np.arange(count)
        helps = np.array([(*effects.wrong_help, 0), (*effects.right_help, 0)])
        margin = who["skill"][rows, arm] + helps[what["model_right"][:, 0].astype(int), arm]
        margin += quirks - what["difficulty"] + self._normal(0.5, count)
        pace = who["pace"][rows, arm] + what["pace"] + self._normal(0.35, count)
        return SimulatedResponses(
            right=(margin > 0).astype(float),
            confidence=_mark(2.2 + abs(margin) + self._normal(0.7, count)),
            complexity=_mark(3 + what["difficulty"] + self._normal(0.7, count)),
            seconds=np.round(np.exp(pace) * np.array(effects.time_factor)[arm], 3),
        )

    def marks(self, readers: Draw, items: Draw, quirks: Array) -> Array:
        """Rows x models x dimensions. Readers agree less on each later dimension."""
        liking = self.effects.mark + readers.traits["taste"] + items.traits["quality"]
        noise = self._normal(1, *liking.shape, len(DIMENSIONS)) * np.array([0.2, 0.35, 0.5])
        return _mark((liking + 0.3 * quirks[:, None])[:, :, None] + noise)


def _mark(values: Array) -> Array:
    return np.asarray(np.clip(np.round(values), 1, 5))
