"""Tables of cephalometric norms."""

from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from cuspid.dental.conditions import packaged


class Norm(BaseModel):
    """The usual range of a measure is its mean plus or minus `sd`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    mean: float
    sd: float = Field(gt=0)

    @property
    def low(self) -> float:
        return self.mean - self.sd

    @property
    def high(self) -> float:
        return self.mean + self.sd

    def side(self, value: float) -> Literal["low", "within", "high"]:
        return "low" if value < self.low else "high" if value > self.high else "within"


class Norms(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    norms: dict[str, Norm]


@cache
def default_norms() -> Norms:
    return Norms(**packaged("norms.yaml"))
