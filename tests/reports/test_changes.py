import pytest
from hypothesis import given

from built_reports import found, image, say, visits
from cuspid.reports.changes import finding_changes


def compared(before, after):
    return [(c.before, c.after, c.changed) for c in finding_changes(before, after, say)]


@given(visits)
def test_a_visit_does_not_differ_from_itself_or_from_an_empty_one(images):
    assert all(was == now and not changed for was, now, changed in compared(images, images))
    assert all(own[1:] == ("Not assessed", False) for own in compared(images, []))


@given(visits, visits)
def test_the_order_of_the_visits_only_swaps_the_columns(first, second):
    swapped = [(now, was, changed) for was, now, changed in compared(second, first)]
    assert sorted(compared(first, second)) == sorted(swapped)


@pytest.mark.parametrize(
    "task, earlier, later, after, changed",
    [
        ("missing_tooth", "panoramic", "front", "Not assessed", False),
        ("missing_tooth", "upper", "front", "Not assessed", False),
        ("caries", "panoramic", "upper", "Not assessed", False),
        ("caries", "upper", "right", "Not assessed", False),
        ("caries", "upper", "left", "No", True),
        ("caries", "panoramic", "panoramic", "No", True),
    ],
)
def test_a_no_speaks_only_for_what_its_image_shows(task, earlier, later, after, changed):
    before = [image(earlier, found(task, "yes", "24"))]
    assert compared(before, [image(later, found(task, "no"))]) == [("Yes · 24", after, changed)]


def test_teeth_out_of_view_are_named():
    before = [image("upper", found("caries", "yes", "11", "26"))]
    assert compared(before, [image("front", found("caries", "no"))]) == [
        ("Yes · 11, 26", "No · 11; not assessed: 26", True)
    ]
    assert compared(before, [image("front", found("caries", "yes", "11"))]) == [
        ("Yes · 11, 26", "Yes · 11; not assessed: 26", False)
    ]


def test_classes_are_compared_side_by_side():
    def visit(left, right):
        pairs = (("left", left), ("right", right))
        return [image(v, found("angles_classification", a), view_source="pixels") for v, a in pairs]

    changes = compared(visit("II", "I"), visit("I", "I"))
    assert [(was, changed) for was, _, changed in changes] == [
        ("Class II · left buccal photo", True),
        ("Class I · right buccal photo", False),
    ]
