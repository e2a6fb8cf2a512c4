"""The MMOral kits' option extraction and category totals."""

import random
from collections import defaultdict
from statistics import fmean

from cuspid.datasets.questions import Question
from cuspid.evaluation.suites.mmoral.files import MODALITIES
from cuspid.evaluation.suites.published import Published
from cuspid.tables import column_key

SEED = 0
_OPG_KEYS = ("Teeth", "Patho", "HisT", "Jaw", "SumRec", "Report")
_UNI_KEYS = (
    *MODALITIES,
    "Endodontics", "Implant Dentistry", "Periodontics", "Orthodontics", "Cancer", "Gingivitis",
    "Defective Dentition", "Normality", "Tooth Discoloration", "Ulcer", "Caries", "Calculus",
    "Fenestration and Dehiscence", "Malocclusion Issues Assessment", "Impacted Tooth", "Pulpitis",
    "Periodontitis", "Apical Periodontitis", "Mixed Dentition", "Bone Loss", "Root Canal Treatment",
    "Crown", "Restoration", "Leukoplakia with Dysplasia", "Leukoplakia without Dysplasia",
    "Oral Squamous Cell Carcinoma", "Oral Submucous Fibrosis",
)  # fmt: skip


def chosen_letter(reply: str, options: dict[str, str], rng: random.Random) -> str:
    for grade in ",.!?;:'":
        reply = reply.strip(grade)
    text = f" {reply} "
    candidates = (
        [x for x in options if f"({x})" in text]
        or [x for x in options if any(f" {x}{after}" in text for after in " .,")]
        or [x for x, option in options.items() if option and option in text]
    )
    places = {}
    for x in candidates:
        forms = (f" {x} ", f"({x})", options[x])
        if found := [text.find(form) for form in forms if form and form in text]:
            places[x] = found[0]
    return min(places, key=places.__getitem__) if places else rng.choice(sorted(options))


def score(
    questions: list[Question], replies: dict[str, str], judged: dict[str, float]
) -> Published:
    """Only rows with a reply count. A failed verdict is 0."""
    grades: dict[str, list[float]] = defaultdict(list)
    keys, full_names = [], []
    for question in (question for question in questions if question.id in replies):
        grade = judged.get(question.id, 0.0)
        category = next((v for k, v in question.row.items() if column_key(k) == "category"), "")
        own, full_name = (
            [k for k in _OPG_KEYS + _UNI_KEYS if k in category],
            category.replace(",", "_"),
        )
        # The authors keep one tally for keys and full names, so a bare key counts once as each.
        counted = ["Overall", *own, full_name]
        if question.options:
            rng = random.Random(f"{SEED} {question.id}")
            grade = chosen_letter(replies[question.id], question.options, rng) == question.truth
            counted.append(category)  # their closed scorer counts it again, as it is written
        for name in counted:
            grades[name].append(grade)
        keys += ["Overall", *own]
        full_names.append(full_name)
    summary, detailed = (
        {
            name: {"tot": len(grades[name]), "acc": 100 * fmean(grades[name])}
            for name in dict.fromkeys(names)
        }
        for names in (keys, full_names)
    )
    closed = all(question.options for question in questions)
    names = ("acc", "detailed_acc") if closed else ("score", "score_fine")
    files = {
        f"predictions_{name}.csv": [
            ["Category", "tot", "acc"],
            *([k, *v.values()] for k, v in own.items()),
        ]
        for name, own in zip(names, (summary, detailed), strict=True)
    }
    return Published(summary, files)
