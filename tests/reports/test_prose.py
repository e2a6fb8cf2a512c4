from typing import get_args

import pytest

from cuspid.dental import evidence as e
from cuspid.dental.norms import Norm
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Performance, Report, Site
from cuspid.reports.prose import worded

EXAMPLES = [
    (e.coded("unsure_numbers", teeth=["18", "36"]), "unreliable: 1, 19."),
    (e.ImageScore(probability=0.7, low=0.2, high=0.6), "gives 70%"),
    (e.ToothScores(scores={"36": 0.8}, flagged=True, low=0.2, high=0.6), "19 (80%)"),
    (e.ToothScores(scores={"36": 0.1}, flagged=False, low=0.2, high=0.6), "that of 19, 10%"),
    (e.ToothStance(tooth="38", neighbour="37", tilt=43), "45° from that of 18"),
    (e.GapDoubts(doubts={"24": None, "25": "trace"}), "13: the model responds faintly"),
    (e.ClassShares(shares={"I": 0.1, "II": 0.9}), "Class II 90%"),
    (e.Located(by="outlines", count=2), "outlined: 2"),
    (
        e.AgainstNorm(name="Overjet", value=9.2, unit="mm", norm=Norm(mean=2, sd=2), error=1),
        "9.2 mm is above it",
    ),
    (e.StoredText(caption="Seen.", think="As it was."), "<Caption>Seen.</Caption>"),
]


def report_with(**fields):
    finding = Finding(task="caries", answer="yes", **fields)
    image = ImageReport(path="a", view="upper", width=9, height=9, findings=[finding])
    return Report(case="a", images=[image])


def rationale(report, say):
    return worded(report, say).images[0].findings[0].rationale


def test_the_examples_cover_every_kind_of_evidence():
    assert {type(own) for own, _ in EXAMPLES} == set(get_args(get_args(e.Evidence)[0]))


@pytest.mark.parametrize("evidence, words", EXAMPLES)
def test_stored_evidence_is_worded_in_any_language_and_notation(evidence, words):
    chinese = worded(report_with(evidence=[evidence]), Phrases("zh"))
    stored = Report.model_validate_json(chinese.model_dump_json())
    assert "疑似龋损" in stored.images[0].findings[0].rationale
    assert words in rationale(stored, Phrases("en", "universal"))


def test_text_without_evidence_stays():
    report = report_with(rationale="As written.")
    report.images[0].warnings = ["Old words."]
    (image,) = worded(report, Phrases("zh")).images
    assert (image.findings[0].rationale, image.warnings) == ("As written.", ["Old words."])


def test_a_tooth_whose_side_is_in_doubt_is_named_by_its_kind():
    sites = [Site(tooth_kind="16"), Site(tooth_kind="26"), Site(tooth_kind="75"), Site(tooth="11")]
    words = rationale(report_with(sites=sites, evidence=[EXAMPLES[1][0]]), Phrases())
    assert "lesion: an upper first molar, a lower primary second molar, 11." in words


@pytest.mark.parametrize("unseen", [False, True])
def test_a_figure_from_a_training_source_says_so(unseen):
    measured = Performance(
        sensitivity=0.9, specificity=0.9, positives=50, data="A", unseen_source=unseen
    )
    assert ("was trained on" in Phrases().performance(measured)) != unseen
