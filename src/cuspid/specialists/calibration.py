"""From a network's score to a probability and an answer."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict

from cuspid.dental.report import Performance
from cuspid.specialists.frames import Array
from cuspid.specialists.logits import sigmoid, softmax

Verdict = Literal["yes", "no", "uncertain"]


class Calibration(BaseModel):
    """Fitted and measured for one task, on images that the network was not trained on."""

    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)

    slope: float = 1.0
    intercept: float = 0.0
    """The logit is a straight line in the score."""
    low: float = 0.3
    """From this probability up, the answer is uncertain."""
    high: float = 0.5
    """From this up it is yes, or the likeliest class."""
    performance: Performance | None = None
    """None if the task was never measured."""

    @property
    def is_experimental(self) -> bool:
        return self.performance is None or self.performance.is_experimental

    def probability(self, score: ArrayLike) -> Array:
        return sigmoid(self.slope * np.asarray(score, float) + self.intercept).clip(0.001, 0.99)

    def shares(self, scores: Array) -> Array:
        """The probabilities of classes that exclude each other."""
        return softmax(self.slope * scores)

    def verdict(self, probability: float) -> Verdict:
        return (
            "yes" if probability >= self.high else "uncertain" if probability >= self.low else "no"
        )
