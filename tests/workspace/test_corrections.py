import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.dental.norms import default_norms
from cuspid.dental.report import Finding, ImageReport, Site, Tooth
from cuspid.errors import CuspidError
from cuspid.workspace.correcting import acceptance, corrected, renumbered
from cuspid.workspace.pictures import moved_corrections, moved_setup, shown_picture
from cuspid.workspace.records import Corrections, Review, Setup
from helpers import save_image


def reading(*findings):
    teeth = [
        Tooth(fdi=fdi, box=(10 * n, 0, 10 * n + 9, 9), outline=[], confidence=0.9)
        for n, fdi in enumerate(["14", "15", "17", "18"])
    ]
    return ImageReport(
        path="a", view="panoramic", width=99, height=50, teeth=teeth, findings=findings
    )


def found(task, tooth, **fields):
    return Finding(task=task, answer="yes", sites=[Site(tooth=tooth)], **fields)


def result(image, changes):
    return corrected(image, changes, default_norms())


def test_findings_follow_their_teeth_and_a_filled_gap_is_no_longer_missing():
    image = reading(found("caries", "15"), found("missing_tooth", "16"))
    changes = renumbered(image, Corrections(), "14", "15", shift=True)
    caries, missing = (report := result(image, changes).report).findings
    assert [tooth.fdi for tooth in report.teeth] == ["15", "16", "17", "18"]
    assert caries.sites[0].tooth == "16"
    assert (missing.answer, [site.tooth for site in missing.sites]) == ("uncertain", ["14"])
    assert image.teeth[0].fdi == "14"
    with pytest.raises(CuspidError, match="no gap"):
        renumbered(image, Corrections(), "17", "18", shift=True)


def test_an_acceptance_lapses_when_the_model_says_something_else():
    changes = Corrections(reviews={"caries": acceptance(found("caries", "15"))})
    assert not result(reading(found("caries", "15")), changes).awaiting
    assert result(reading(found("caries", "17")), changes).awaiting


def test_an_experimental_finding_counts_only_once_accepted():
    image = reading(weak := found("caries", "15", experimental=True))
    assert not result(image, Corrections()).awaiting
    (accepted,) = result(image, Corrections(reviews={"caries": acceptance(weak)})).report.findings
    assert (accepted.source, accepted.experimental) == ("dentist", False)


@given(st.lists(st.sampled_from(["flip", "rotate"]), max_size=6))
def test_masks_and_landmarks_move_with_the_pixels(tmp_path, motions):
    pixels = np.zeros((20, 40), np.uint8)
    pixels[5:10, 4:12] = 255
    path, setup = save_image(tmp_path / "a.png", pixels), Setup()
    changes = Corrections(masks=[(0.1, 0.25, 0.3, 0.5)], landmarks={"Sella": (4.5, 5.5)})
    for motion in motions:
        changes = moved_corrections(changes, motion, shown_picture(path, setup).size_wh)
        setup = moved_setup(setup, motion)
    x, y = changes.landmarks["Sella"]
    assert shown_picture(path, setup).pixels[int(y), int(x)] == 255
    assert not shown_picture(path, setup, changes.masks).pixels.any()


def test_a_tooth_that_the_dentist_calls_missing_is_not_outlined():
    image = reading(found("prosthetic_crown", "15"), found("implant", "15"))
    missing = Review(verdict="edited", answer="yes", places=[{"tooth": "15"}])
    changes = Corrections(reviews={"missing_tooth": missing})
    report = result(image, changes).report
    assert [tooth.fdi for tooth in report.teeth] == ["14", "17", "18"]
    assert [own.answer for own in report.findings] == ["no", "yes", "yes"]
    assert not renumbered(image, changes, "14", "15", shift=False).reviews


def test_an_edit_keeps_the_outline_and_an_acceptance_its_note():
    site = Site(tooth_kind="16", box=(1, 1, 5, 5), outline=[(1, 1), (5, 1), (3, 5)])
    image = reading(Finding(task="caries", answer="uncertain", sites=[site]))
    for verdict, answer in (("edited", "yes"), ("accepted", "uncertain")):
        review = Review(verdict=verdict, answer=answer, places=[{"box": site.box}], note="Deep")
        (own,) = result(image, Corrections(reviews={"caries": review})).report.findings
        assert (own.sites, own.note, own.is_diagnosis) == ([site], "Deep", verdict == "edited")
