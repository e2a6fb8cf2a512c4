"""The dental words that the pages need, so that they have one source."""

from typing import get_args

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from cuspid.datasets.building.checks import ERRORS
from cuspid.dental.cephalometry import FURTHER_LANDMARKS, LANDMARKS
from cuspid.dental.conditions import conditions
from cuspid.dental.photo_classes import photo_classes
from cuspid.dental.teeth import PERMANENT, PRIMARY, REGIONS, Notation
from cuspid.dental.views import PHOTO_VIEWS, RADIOGRAPHS, VIEWS
from cuspid.reports.chart import PAST_TREATMENT, State
from cuspid.web.access import Worded, annotator
from cuspid.workspace.records import answers_to

router = APIRouter(tags=["vocabulary"], dependencies=[Depends(annotator)])

_PHRASES = (
    *REGIONS,
    *(f"view_{view}" for view in VIEWS),
    *(f"chart_{state}" for state in get_args(State)),
    *(f"notation_{notation}" for notation in get_args(Notation)),
    *(f"status_{status}" for status in ("low", "within", "high")),
    *("unit_deg", "unit_mm", "unit_%", "borderline", "experimental", "not_found", "not_assessed"),
    *("probability", "probability_yes", "problems", "measure", "value", "norm", "list_separator"),
    *("sex_female", "sex_male", "sex_other", "nothing_assessed", "nothing_found"),
    *("nothing_flagged", "referral_no", "side_in_doubt", "chart_letters"),
)


class Task(BaseModel):
    title: str
    """What a model sees, such as a caries-like lesion."""
    name: str
    """The diagnosis that a person makes."""
    answers: dict[str, str]
    """What a dentist may answer, each in words."""
    views: list[str]
    referral: bool
    """It bears on cancer, so a no is not an all-clear."""
    treatment: bool


class Vocabulary(BaseModel):
    tasks: dict[str, Task]
    teeth: list[tuple[str, str]]
    """FDI, and the chosen notation; permanent and then primary teeth, in chart order."""
    landmarks: dict[str, str]
    classes: dict[str, str]
    photo_views: list[str]
    label_views: list[str]
    errors: list[str]
    phrases: dict[str, str]


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


@router.get("/vocabulary")
def get_vocabulary(reader: Worded) -> Vocabulary:
    say = reader.say
    return Vocabulary(
        tasks={
            task: Task(
                title=say.title(task),
                name=_capitalised(known.name(say.lang)),
                answers={answer: say.verdict(task, answer) for answer in answers_to(task)},
                views=[view for view in VIEWS if known.suits(view)],
                referral=known.referral,
                treatment=task in PAST_TREATMENT,
            )
            for task, known in conditions().items()
        },
        teeth=[(fdi, say.tooth(fdi)) for fdi in PERMANENT + PRIMARY],
        landmarks=LANDMARKS | FURTHER_LANDMARKS,
        classes={
            key: known.name if say.lang == "en" else say.join(map(say.task, known.conditions[:3]))
            for key, known in photo_classes().items()
        },
        photo_views=list(PHOTO_VIEWS),
        label_views=[*PHOTO_VIEWS, *RADIOGRAPHS, "histology"],
        errors=list(ERRORS),
        phrases={key: say(key) for key in _PHRASES},
    )
