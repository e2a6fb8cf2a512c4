"""What a finding rests on, and what an image or a report warns of, as values.

`reports/prose.py` words them in any language and tooth notation. Reports and workspaces store
these records, so a `kind` or a `code` that was released keeps its meaning.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from cuspid.dental.cephalometry import Unit
from cuspid.dental.norms import Norm

Value = str | int | float | list[str]


class _EvidenceRecord(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Coded(_EvidenceRecord):
    """A sentence of `phrases.yaml` and the values that fill it: a warning, or plain evidence.

    The last word of a value's name says how it is worded: `tooth` and `teeth` are FDI numbers,
    `task` and `tasks` are conditions, and `view`, `answer` and `phrase` are what they say.
    `renumberings` are pairs of FDI numbers, such as `36>37`.
    """

    kind: Literal["coded"] = "coded"
    code: str
    values: dict[str, Value] = {}


class ImageScore(_EvidenceRecord):
    """A classifier's probability for the whole image."""

    kind: Literal["image_score"] = "image_score"
    probability: float
    low: float
    """From here up the answer is uncertain."""
    high: float
    """From here up it is yes."""


class ToothScores(_EvidenceRecord):
    """A classifier's probabilities, tooth by tooth."""

    kind: Literal["tooth_scores"] = "tooth_scores"
    scores: dict[str, float]
    """By FDI number: the teeth that were flagged, or else the one that came closest."""
    flagged: bool
    low: float
    high: float


class ToothStance(_EvidenceRecord):
    """How a tooth stands against the one in front of it. None is nothing remarkable."""

    kind: Literal["tooth_stance"] = "tooth_stance"
    tooth: str
    neighbour: str
    tilt: float | None = None
    """Degrees between the two long axes."""
    depth: float | None = None
    """How far its crown stops short of the line of the bite, in usual tooth lengths."""
    germ_length: float | None = None
    """Its length as a share of the usual one, if it may still be developing."""


class GapDoubts(_EvidenceRecord):
    """The numbers that no tooth took."""

    kind: Literal["gap_doubts"] = "gap_doubts"
    doubts: dict[str, str | None]
    """By FDI number, the main reason to think that a tooth is there after all, if there is one.
    Each reason is worded by the phrase `doubt_REASON`."""


class ClassShares(_EvidenceRecord):
    """The probabilities of classes that exclude each other."""

    kind: Literal["class_shares"] = "class_shares"
    shares: dict[str, float]


class Located(_EvidenceRecord):
    """How the finding was placed on the image."""

    kind: Literal["located"] = "located"
    by: Literal["boxes", "outlines", "heat_map", "incisors"]
    count: int = 0


class AgainstNorm(_EvidenceRecord):
    """A measurement, set against its usual range."""

    kind: Literal["against_norm"] = "against_norm"
    name: str
    value: float
    unit: Unit
    norm: Norm
    error: float | None = None
    borderline: bool = False
    """The value is within its error of the cut-off that decides the finding."""


class StoredText(_EvidenceRecord):
    """A rationale of a workspace that stored words without their evidence."""

    kind: Literal["stored_text"] = "stored_text"
    caption: str
    think: str


Evidence = Annotated[
    Coded
    | ImageScore
    | ToothScores
    | ToothStance
    | GapDoubts
    | ClassShares
    | Located
    | AgainstNorm
    | StoredText,
    Field(discriminator="kind"),
]


def coded(code: str, /, **values: Value) -> Coded:
    return Coded(code=code, values=values)
