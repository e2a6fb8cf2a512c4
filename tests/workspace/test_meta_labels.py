import pytest

from cuspid.workspace.meta_labels import agreed_content, claims_in, gist, labelled_item, read_as
from meta_labels import SQUARE


def label(*findings, **keys):
    items = [own if isinstance(own, dict) else {"description": own} for own in findings]
    return {"items": items, **keys}


def agree(*contents):
    return len({gist("done", claims_in(content)) for content in contents}) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("open bite", "deep bite"),
        ("plaque", "calculus"),
        ("crown on 21", "veneer on 21"),
        ("Class II", "Class III"),
        ("caries 36", "r/o caries 36"),
        ("odd thing", "healthy"),
    ],
)
def test_different_findings_do_not_agree(first, second):
    assert not agree(label(first), label(second))


def test_different_words_for_one_finding_agree():
    assert agree(
        label("36O caries", "braces"),
        label("#19 decay", "fixed appliance", notation="universal"),
        label("36龋坏", overallDescription="Brackets. My nephew's selfie"),
    )
    assert agree(label(), label("healthy"), label("caries free"))


def test_agreement_loses_no_crop_description_or_outline():
    outlined = {"description": "caries 36", "contours": [SQUARE]}
    agreed = agreed_content(
        [
            label(
                {"description": "deep distal caries on #19", "contours": [SQUARE]},
                {"description": "#30 missing", "contours": [SQUARE]},
                notation="universal",
                overallDescription="Lower arch",
                crop=[0.1, 0.1, 0.8, 0.8],
                view="lower",
            ),
            label(outlined | {"contours": [SQUARE] * 3}, "missing 46", crop=None),
            label("46 missing", "36 caries", overallDescription="A child", crop=[0.2, 0, 0.8, 0.5]),
        ]
    )
    item = labelled_item(agreed, "a", (100, 100))
    assert (item.description, item.view) == ("Lower arch\nA child", "lower")
    assert item.crop == (20, 10, 90, 50)
    assert "deep distal caries on #36" in [note.text for note in item.notes]
    sites = [(a.condition, a.tooth, bool(a.outline)) for a in item.labels]
    assert sites == [("caries", "36", True)] * 3 + [("missing_tooth", "46", True)]


def test_each_text_is_shown_as_it_was_read():
    content = label("no calculus, caries #14", "", "caires #3", notation="universal")
    reading = read_as(content | {"overallDescription": "healthy"})
    first, blank, misspelt = reading.items
    assert (first.claims, first.absent) == ([("caries", "26", False)], [("calculus", None)])
    assert not blank.unread and "Did you mean “caries”?" in misspelt.unread[0].hint
    assert reading.overall.healthy and not reading.rest_absent


def test_only_what_the_view_can_show_is_absent():
    def absent(content, detected):
        return set(labelled_item(content, "a", (9, 9), detected).absent) & {"caries", "gingivitis"}

    assert absent(label(), "panoramic") == {"caries"}
    assert absent(label(view="photo"), "panoramic") == {"caries", "gingivitis"}
    assert absent(label(overallDescription="OPG"), "unknown") == {"caries"}
