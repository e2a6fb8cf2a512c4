"""Reports built by hand, so that tests do not depend on what the models say."""

from hypothesis import strategies as st

from cuspid.dental.conditions import conditions
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Site, Tooth
from cuspid.dental.teeth import PERMANENT
from cuspid.reading.assembly import assemble_report
from cuspid.reports.prose import worded

say = Phrases()


def found(task, answer="yes", *teeth, **fields):
    return Finding(task=task, answer=answer, sites=[Site(tooth=n) for n in teeth], **fields)


def image(view, *findings, teeth=(), **fields):
    boxes = {
        fdi: (12 * PERMANENT.index(fdi), 10, 12 * PERMANENT.index(fdi) + 10, 40) for fdi in teeth
    }
    outlined = [Tooth(fdi=fdi, box=box, outline=[], confidence=0.9) for fdi, box in boxes.items()]
    fields = {"path": f"{view}.png", "width": 400, "height": 200, "view_source": "name"} | fields
    return ImageReport(view=view, findings=list(findings), teeth=outlined, **fields)


def report_of(*images, **fields):
    return worded(assemble_report("case", list(images), **fields), say)


TASKS = ("caries", "missing_tooth", "fillings", "oral_cancer", "angles_classification")
_TEETH = st.lists(st.sampled_from(["11", "24", "36", "46"]), unique=True, max_size=3)


@st.composite
def findings(draw, task, source):
    answers = [*conditions()[task].choices, "uncertain"]
    answer = draw(st.sampled_from(answers if source == "dentist" else [*answers, "failed"]))
    teeth = draw(_TEETH) if answer in ("yes", "uncertain") and task in TASKS[:3] else []
    return found(
        task,
        answer,
        *teeth,
        source=source,
        validated=source != "hf:x",
        experimental=source == "builtin" and draw(st.booleans()),
    )


@st.composite
def images(draw):
    view = draw(st.sampled_from(["panoramic", "front", "left", "right", "upper", "photo"]))
    subjects = st.tuples(st.sampled_from(TASKS), st.sampled_from(["builtin", "dentist", "hf:x"]))
    own = [draw(findings(*pair)) for pair in draw(st.lists(subjects, unique=True, max_size=5))]
    source = draw(st.sampled_from(["name", "pixels"]))
    return image(view, *own, teeth=draw(_TEETH), view_source=source)


visits = st.lists(images(), min_size=1, max_size=4)
