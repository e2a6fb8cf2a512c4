"""A dentist's verdicts, from the stored case to the note and the comparison."""

import numpy as np
import pytest

from built_reports import found, image
from cuspid.dental.norms import default_norms
from cuspid.reading.reader import CaseReader
from cuspid.workspace.case_changes import changes_between
from cuspid.workspace.case_edits import CaseEdit
from cuspid.workspace.case_reading import open_case
from cuspid.workspace.case_search import images_of
from cuspid.workspace.case_text import chart_note
from cuspid.workspace.cases import add_cases
from cuspid.workspace.pictures import Upload
from cuspid.workspace.records import Corrections, Review
from cuspid.workspace.store import Workspace
from cuspid.workspace.wording import WorkspacePhrases
from helpers import save_image

say = WorkspacePhrases()


@pytest.fixture
def signed_case(tmp_path):
    """From readings, each with the dentist's review of caries or None. A view has one file."""
    workspace = Workspace(tmp_path / "workspace")

    def add(*pairs):
        by_name = {f"{reading.view}.png": (reading, review) for reading, review in pairs}
        pixels = {name: np.full((20, 20), len(name), np.uint8) for name in by_name}
        uploads = [Upload(n, save_image(tmp_path / n, own)) for n, own in pixels.items()]
        (case_id,) = add_cases(workspace, uploads)
        with workspace.writing() as session:
            for row in images_of(session, case_id):
                reading, review = by_name[row.name]
                row.reading = reading.model_dump(mode="json")
                reviews = {"caries": review} if review else {}
                row.corrections = Corrections(reviews=reviews).model_dump(mode="json")
        CaseEdit(workspace, case_id, 1, "Dr Li").sign(default_norms())
        return open_case(workspace, CaseReader(say=say), case_id)

    yield add
    workspace.close()


def test_rejecting_caries_on_a_photo_leaves_only_its_note(signed_case):
    film = image("panoramic", found("caries", "yes", "17", "22", experimental=True))
    rejection = Review(verdict="rejected", answer="no", note="Stain.")
    case = signed_case((film, None), (image("upper", found("caries")), rejection))
    assert case.report.summary == []
    assert [line for line in chart_note(case, say).splitlines() if "aries" in line] == [
        "Dentist, on the upper occlusal photo: no caries. Stain."
    ]


def test_confirming_an_uncertain_finding_disputes_no_other_photo(signed_case):
    confirmed = image("upper", found("caries", "uncertain")), Review(verdict="edited", answer="yes")
    case = signed_case(confirmed, (image("front", found("caries", "no")), None))
    assert "- Caries: Yes · upper occlusal photo\n" in chart_note(case, say)


@pytest.mark.parametrize("experimental", [False, True])
def test_two_visits_with_the_same_panoramic_do_not_differ(signed_case, experimental):
    film = image("panoramic", found("caries", "no", experimental=experimental))
    entered = Review(verdict="edited", answer="yes", places=[{"tooth": "46"}])
    photo = image("lower", found("caries", "no"))
    before, after = signed_case((film, entered)), signed_case((film, None), (photo, None))
    (change,) = changes_between(before, after, say).findings
    assert (change.before, change.after, change.changed) == ("Yes · 46", "Yes · 46", False)
